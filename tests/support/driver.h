/* Drives the console in this process: keys go in, and the screen is compared as text. After each
 * key it waits until the console's reads, writes and processes have ended. */
#pragma once

#include "tests/support/fixture.h"
#include "tui/console/app.h"

extern App *driven;

int driver_teardown(void **state);
/* A test with a fixture, which may call driver_open. */
#define driver_test(test) cmocka_unit_test_setup_teardown(test, fixture_setup, driver_teardown)

/* At 80×24. `target` nullptr is the fixture's warehouse. Closes a console that is open. */
void driver_open(const char *target, bool read_only);
void driver_close(void);
void driver_resize(int width, int height);

/* Keys as press_code names them, with spaces between: "2 Enter G". */
void driver_press(const char *keys);
/* The same without waiting, for work that is meant to be held up. */
void driver_press_only(const char *keys);
void driver_type(const char *text);
void driver_paste(const char *text);
/* Moves down to the first row that has these words. */
void driver_select(const char *words);
/* Has the console look at the warehouse now, and waits for what follows. */
void driver_settle(void);
/* Lets the console run until the screen has these words. */
void driver_await(const char *words);

/* These hold until the test ends. */
const char *driver_screen(void);
/* The first line that has these words, with each run of spaces as one. */
const char *driver_line(const char *words);
/* The line of the selected row, likewise. */
const char *driver_selected(void);

#define assert_shows(words) assert_contains(driver_screen(), words)
#define assert_hides(words) driver_check_hides(words, __FILE__, __LINE__)
void driver_check_hides(const char *words, const char *file, int line);
