/* An entity's rows, and the views that open from them. */
#pragma once

#include "core/browse/page.h"
#include "tui/console/subject.h"
#include "tui/console/tasks.h"

/* Copies the query. `first_id` is the surrogate key of the row to select, or 0. */
View *rows_new(const char *title, const BrowseQuery *query, int64_t first_id);
/* A member's versions; the one with that surrogate key is selected. */
View *history_new(const Entity *entity, const Value *key, int64_t selected_id);
/* How often each value of a column occurs among the query's rows. */
View *value_counts_new(const BrowseQuery *query, const char *column);

/* Asks for a file, and writes the query's rows to it. */
Outcome rows_export(const BrowseQuery *query);
/* Opens the row that the fact's row leads to, by the look-up at `place`, or else by choice. */
Outcome rows_follow_key(const Layout *layout, const Value *row, size_t place);
/* nullptr if some fact looks the entity up. */
const char *rows_why_no_facts(const Layout *layout);
/* Opens the facts of a member, or only of its version `id` if that isn't 0. */
Outcome rows_follow_to_facts(View *view, const Entity *entity, Batch *key, int64_t id);
Outcome rows_erase_member(View *view, const Entity *entity, Batch *key);

/* For a task: starts a read transaction and opens the query, with the task's progress. */
Browse *rows_begin(Task *task, Warehouse *warehouse, const BrowseQuery *query, GError **error);
