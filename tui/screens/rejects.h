/* What the views of rejects share with their actions. */
#pragma once

#include "core/report/rejects.h"
#include "tui/console/view.h"

/* The item of a row that stands for rejects. */
typedef struct {
    const char *entity;
    const int64_t *ids;
    size_t count;
    const char *kind; /* where it is a group */
    Reject reject;    /* where it is one */
} Rejected;

/* These act on the rejects of the sheet's data, or else on those of the marked or selected rows. */
const char *rejects_why_not(View *view);
/* With the list's subject's edits. */
Outcome rejects_recycle(View *view);
/* Asks for a new value of the field at which the selected reject is at fault, and recycles. */
Outcome rejects_correct(View *view);
Outcome rejects_discard(View *view);
