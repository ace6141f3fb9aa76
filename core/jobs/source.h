/* Looking into a source. It is only ever read, and need not be one of the stored model. */
#pragma once

#include "core/input/input.h"
#include "core/warehouse.h"

/* Fails, with the cause, unless the folder or the database can be read. */
bool source_test(Warehouse *warehouse, const Source *source, GError **error);

/* The names of the files in its folder, or of its tables and views, sorted. */
GStrv source_names(Warehouse *warehouse, const Source *source, GError **error);

/* The first `most_rows` rows of a file or a table, or of a query. */
Input *source_sample(Warehouse *warehouse, const Source *source, const char *name,
                     int64_t most_rows, GError **error);
Input *source_sample_query(Warehouse *warehouse, const Source *source, const char *query,
                           int64_t most_rows, GError **error);
