/* The check of one entity, as its parts share it. */
#pragma once

#include "core/check/check.h"
#include "core/store/layout.h"

typedef struct {
    Warehouse *warehouse;
    const CheckRequest *request;
    const Layout *layout;
    CheckSummary summary;
    int64_t *steps; /* rows visited so far in the whole check, out of about `all_steps` */
    int64_t all_steps;
} Inspection;

/* `key` may be nullptr. */
void inspection_fault(Inspection *inspection, const Value *key, int64_t surrogate,
                      const char *format, ...) G_GNUC_PRINTF(4, 5);
/* Counts a visited row. False if the check has been cancelled. */
bool inspection_step(Inspection *inspection, GError **error);

/* Periods, `is_current` and `durable_key`, member by member. */
bool inspect_members(Inspection *inspection, GError **error);
/* Types and rules, row by row. Counts the rows, and the facts at -99. */
bool inspect_values(Inspection *inspection, GError **error);
/* Rows 0 and -99. */
bool inspect_default_rows(Inspection *inspection, GError **error);
bool inspect_calendar_days(Inspection *inspection, GError **error);
bool inspect_lookups(Inspection *inspection, GError **error);
