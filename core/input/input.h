/* An input: a header and rows of text fields, whatever format they came from. */
#pragma once

#include "core/model/input_settings.h"
#include "db/arena.h"

typedef struct Input Input;
typedef struct InputCursor InputCursor;

/* A field as read: untrimmed UTF-8, not terminated. No value is the empty field. */
typedef struct {
    const char *text;
    uint32_t length;
    /* A typed value of a database, a sheet or JSON, spelled as value_append does. The settings for
     * marks, date order and format don't apply to it. */
    bool native;
    /* It held a NUL or wasn't UTF-8, and has U+FFFD in those places. A tape finds this out. */
    bool damaged;
} Field;

/* Where a row lies in its input. */
typedef struct {
    uint64_t offset;
    uint32_t length;
} RowPlace;

typedef struct {
    const Field *fields;
    size_t count; /* differs from the header's only for a row with the wrong number of fields */
    int64_t line;
    RowPlace place;
} RawRow;

/* What marks the header row: for each field that it must hold, the names it may have. */
typedef struct {
    GPtrArray *wanted; /* of GStrv; nullptr or empty takes the likeliest row */
    const InputSettings *settings;
    const char *spill_folder;
} InputOptions;

/* `path` may be `-`. */
Input *input_open(const char *path, const InputOptions *options, GError **error);
void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

/* Whether the name is that of an HTML page. */
bool input_path_is_html(const char *path);

const char *input_label(const Input *input);
/* The fields' names as the header spells them, ending in nullptr. An unnamed one's is empty. */
const char *const *input_header(const Input *input);
size_t input_width(const Input *input);
int64_t input_estimated_rows(const Input *input);
/* How much has been handed to cursors, from 0 to 1. */
double input_fraction(const Input *input);
/* Fails if the file has been written to since it was opened. */
bool input_check_unchanged(const Input *input, GError **error);
/* Starts again at the first row. No cursor may be in use. */
void input_rewind(Input *input);

/* The cursors of one input, a thread each, share its rows out between them in blocks. A single
 * cursor gets them in order. A row holds until the cursor's next call. */
InputCursor *input_cursor_new(Input *input);
void input_cursor_free(InputCursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InputCursor, input_cursor_free)

/* False at the end, and on an error. A file's blank rows are skipped. */
bool input_cursor_next(InputCursor *cursor, RawRow *row, GError **error);
/* Reads one row's fields again, on a cursor that isn't used for input_cursor_next. */
bool input_cursor_recall(InputCursor *cursor, RowPlace place, RawRow *row, GError **error);

/* The name under which a field is matched: `GICS Sub-Industry` gives `gics_sub_industry`. */
char *field_name_normal(const char *name);
