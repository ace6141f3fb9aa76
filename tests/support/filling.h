/* Filling in the console's forms, by keys. */
#pragma once

#include "tests/support/driver.h"

/* Moves down, and round, to the next row with that label. */
void filling_go_to(const char *label);
/* Goes there, types the text and presses Enter. A picker narrows to the text, and picks. */
void filling_set(const char *label, const char *text);
/* Saves, and agrees to the changes. */
void filling_save(void);

/* What is stored at a path of the model's outline, as it would be typed. */
const char *filling_stored(const char *path);
#define assert_stored(path, text) assert_string_equal(filling_stored(path), text)
