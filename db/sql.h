/* Writing names and text into SQL so that they stay names and text. */
#pragma once

#include "db/db.h"

/* Like printf, with only these: %N a name, %Q a string literal, %s SQL, %d an int64_t, %%. */
char *sql_format(const char *format, ...);
void sql_append(GString *sql, const char *format, ...);
/* The table's columns, separated by commas; `alias` (or nullptr) qualifies them. */
void sql_append_columns(GString *sql, const DbTable *table, const char *alias);
/* Formats a statement as sql_format does, and runs it. */
bool sql_run(Db *db, GError **error, const char *format, ...);
