/* Everything that a database holds, as text that can be compared. */
#pragma once

#include "db/db.h"
#include "tests/support/test.h"

/* A line for the columns of each table and view, and one for each of its rows; sorted. */
char *contents_of(Db *db);

/* Fails with the place where they differ. */
void assert_same_contents(const char *contents, const char *wanted);
