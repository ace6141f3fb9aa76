/* What a list or a change is about, in a form that a task can take with it. Each use sets the
 * members that it needs. */
#pragma once

#include "core/model/doc.h"
#include "db/batch.h"

typedef struct {
    const char *entity;
    const char *name, *file;
    int64_t number;
    Batch *key;  /* one row: a member's natural key */
    GArray *ids; /* of int64_t; shared, and so never changed */
    Doc *edits;

    GArray *live; /* a list sets this to the Pulse's; shared */
} Subject;

Subject subject_copy(const Subject *subject);
void subject_clear(Subject *subject);

/* A copy on the heap, as the data of a task or a dialog. */
Subject *subject_new(const Subject *subject);
void subject_free(void *subject);
