/* Writes rows as a table, CSV or JSON, in bounded memory.
 *
 * A table is for people: see tui/text.h. CSV and JSON give values as they are stored, with times in
 * UTC. In JSON, a value of a VALUE_BLOB column is taken as JSON that is already written. */
#pragma once

#include "core/model/model.h"
#include "db/db.h"

#include <stdio.h>

typedef enum { OUTPUT_TABLE, OUTPUT_CSV, OUTPUT_JSON } OutputFormat;

typedef struct {
    OutputFormat format;
    bool raw;           /* CSV: leave text that a spreadsheet would run as it is */
    const Model *model; /* a table's zone and high date; may be nullptr */
} OutputOptions;

typedef struct Output Output;

/* In the order of OutputFormat, ending in nullptr. */
extern const char *const output_format_names[];
/* Fails with ERROR_USAGE. */
bool output_format_parse(const char *name, OutputFormat *format, GError **error);

/* `file`, `shape` and the model outlive the output. */
Output *output_new(FILE *file, const DbTable *shape, const OutputOptions *options);
void output_free(Output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)

bool output_row(Output *output, const Value *row, GError **error);
DbSink output_sink(Output *output);
/* Writes the rest, and flushes the file. */
bool output_finish(Output *output, GError **error);
int64_t output_count(const Output *output);
