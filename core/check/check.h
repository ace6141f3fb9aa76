/* Validating what is loaded. It changes nothing, and sees one state of the warehouse. */
#pragma once

#include "core/warehouse.h"

/* It holds only during the call that receives it. */
typedef struct {
    const Entity *entity;
    const Value *key;     /* the member's natural key; nullptr where the fault is no member's */
    const char *key_text; /* as member_key_to_text spells it, or nullptr */
    int64_t surrogate;    /* of the row at fault */
    const char *fault;
} Finding;

typedef struct {
    const Entity *entity;
    int64_t rows, faults;
    /* These are no faults. */
    int64_t not_arrived; /* a fact's rows with a look-up at -99 */
    int64_t open_rejects;
} CheckSummary;

/* The callbacks must not use the warehouse's connection. All but `found` may be nullptr. */
typedef struct {
    const char *const *entities; /* ending in nullptr; nullptr or empty: all */
    void (*found)(void *context, const Finding *finding);
    void (*checked)(void *context, const CheckSummary *summary);
    /* `fraction` is of the whole check. False cancels it, as cancel_request does. */
    bool (*progress)(void *context, const Entity *entity, double fraction);
    void *context;
    /* So many of a job's rows or files wait for a run, and weren't compared with the warehouse. */
    void (*pending)(void *context, const Job *job, int64_t count, const char *unit);
} CheckRequest;

/* False only if the check couldn't be finished. Takes its own read transaction. */
bool check_warehouse(Warehouse *warehouse, const CheckRequest *request, GError **error);
