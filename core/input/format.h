/* Inside an input: a spool of bytes, and the format that finds the rows in them. */
#pragma once

#include "core/input/input.h"
#include "core/limits.h"
#include "core/spool.h"

#include <sys/stat.h>

typedef struct {
    uint64_t offset;
    int64_t line;
} Position;

/* Whole rows, in a cursor's own buffer. BLOCK_SLACK bytes after them may be read and written. */
typedef struct {
    char *bytes;
    size_t length;
    size_t at;    /* where the next row starts */
    int64_t line; /* of the next row */
} Block;

constexpr int BLOCK_SLACK = 128;

typedef struct {
    /* Shortens the block to its whole rows, perhaps to none, and returns how many lines they take.
     * One cursor does this at a time. `last` is set if the input ends with the block. */
    int64_t (*cut)(const Input *input, Block *block, bool last);
    /* Readies a cut block for `split`. May be nullptr. */
    bool (*prepare)(const Input *input, Block *block, GError **error);
    /* Takes the block's next row. `fields` has room for one more than LIMIT_COLUMNS; `row` gets
     * count and line.
     */
    bool (*split)(const Input *input, Block *block, Field *fields, RawRow *row, GError **error);
} Format;

/* Starts the name of a field that has values, but no name in the header. */
#define PLACE_NAME_PREFIX "column_"

struct Input {
    char *label;
    Spool *spool;
    const Format *format;
    char separator;
    bool tidy;   /* it was laid out for people: blank rows and repeats of the header are skipped */
    bool sparse; /* a field's place is certain, so no row has the wrong number of them */

    GStrv header; /* nullptr while it is sought */
    size_t width;
    /* A row may be this short, as no later field has a name, or this long with blanks at its end.
     */
    size_t least_width, most_width;
    int64_t estimated_rows;

    Position first; /* of the rows */
    GMutex lock;    /* guards `next` */
    Position next;

    int file; /* to notice writes; -1 if it isn't a regular file */
    struct stat opened;
};

/* Takes over the spool. */
Input *input_new(const char *label, Spool *spool, const Format *format);
/* Takes over the names. */
void input_set_header(Input *input, GStrv header);
/* Where the row after the cursor's last one starts. */
Position input_cursor_position(const InputCursor *cursor);

/* The `prepare` of text: checks it, and puts a line end behind it for scans to stop at. */
bool block_prepare_text(const Input *input, Block *block, GError **error);

/* These set the error that names the limit, and are false. */
bool fail_row_too_long(const char *label, int64_t line, GError **error);
bool fail_too_deep(const char *label, int64_t line, GError **error);
bool fail_too_many_columns(const char *label, int64_t line, GError **error);
