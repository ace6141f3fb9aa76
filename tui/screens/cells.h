/* What several screens put into their sheets. */
#pragma once

#include "core/browse/pulse.h"
#include "core/browse/run_log.h"
#include "core/store/layout.h"
#include "tui/widgets/sheet.h"

/* A count; zero is muted. */
void cells_add_count(Sheet *sheet, Role role, int64_t count);
/* A value as people read it; nullptr for NULL. It lives as long as the sheet. */
const char *cells_value(Sheet *sheet, const Value *value, Type type, const Model *zoned_by);

/* The columns of an entity's table, in the order in which they are shown: the key first. */
typedef struct {
    const Layout *layout;
    size_t *places;
    size_t count, key_count;
} Shown;

typedef enum {
    SHOW_KEY = 1,
    SHOW_PERIOD_FIRST = 2, /* before the declared columns, instead of after them */
} ShowFlags;

/* Adds the columns to the sheet. `layout` must live as long. */
Shown cells_add_columns(Sheet *sheet, const Layout *layout, unsigned flags);
const char *cells_text(Sheet *sheet, const Layout *layout, const Value *row, size_t place);
/* The system's columns are muted, and a look-up at -99 stands out. */
Role cells_role(const Layout *layout, const Value *row, size_t place);
/* Whether it is a declared column or a look-up. */
bool cells_is_content(const Layout *layout, size_t place);

/* Sets the summary to the number of rows, those outside the excerpt included. */
void cells_count_rows(Sheet *sheet, const char *noun);
/* A line for each of the row's cells that is marked as changed. */
void cells_write_changed(Prose *prose, const Sheet *sheet, const SheetRow *row);

Role cells_status_role(const LoggedRun *run);
const char *cells_status_glyph(const LoggedRun *run);
/* The glyph and the word. `live` may be nullptr. */
const char *cells_status(Sheet *sheet, const LoggedRun *run, const GArray *live);
/* The first line of a message, which may be nullptr. */
const char *cells_first_line(Sheet *sheet, const char *message);

/* A line with its phase, a bar, its speed and the time left. */
void cells_write_live_run(Prose *prose, const LiveRun *run);
/* A line for each; `live` may be nullptr. */
void cells_write_live_runs(Prose *prose, const GArray *live);
