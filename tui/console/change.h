/* A change to the warehouse that takes one call into core, and may need the operator's word. */
#pragma once

#include "tui/console/subject.h"
#include "tui/console/tasks.h"

typedef struct {
    const char *title; /* of the dialog: "Reset" */
    const char *verb;  /* what `y` does: "reset" */
    /* On a task's thread: the question to confirm, with the name and the number of rows, or nullptr
     * with the reason why it can't be done. Without this function, nothing is asked. */
    char *(*ask)(Warehouse *warehouse, const Subject *subject, GError **error);
    /* It is refused if, once it has the lock, the question would be another. */
    bool must_hold;
    /* On the writing thread. Returns what to tell the operator, or nullptr with an error. */
    char *(*perform)(Warehouse *warehouse, const Subject *subject, GError **error);
} Change;

Outcome change_propose(View *view, const Change *change, const Subject *subject);
