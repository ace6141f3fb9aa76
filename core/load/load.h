/* Loading inputs into a dimension or a fact, as one run. */
#pragma once

#include "core/input/input.h"
#include "core/load/run.h"

/* One input of a run. */
typedef struct {
    Input *input;
    /* A key view's rows: only the members that they pick are loaded, and one that has no rows in
     * the other parts is absent from its newest slice time on. */
    bool picks;
} LoadPart;

typedef enum { MEMBER_NEW, MEMBER_GONE, MEMBER_DIFFERENT } MemberChange;

typedef struct {
    RunRequest run;
    const Doc *overrides;   /* input settings for this call, or nullptr */
    const char *source;     /* a source's name, where there is no job; nullptr: source id 1 */
    Instant as_of;          /* INSTANT_NONE: the start of the run */
    const char *const *key; /* creates the entity if it doesn't exist; may be nullptr */
    bool force;
    bool rereads; /* a look-back: rows that were rejected before aren't counted again */

    /* Adds LoadParts to `parts`, which takes over their inputs. It is called inside the run, so
     * that a failure is recorded. */
    bool (*open)(void *context, const InputOptions *options, GArray *parts, GError **error);
    /* These may be nullptr. `loaded` follows the writing of the rows, in the same transaction. */
    bool (*loaded)(void *context, Run *run, const GArray *parts, GError **error);
    /* Hears of each member whose versions change; `key` has the key's values. */
    void (*changed)(void *context, const Value *key, MemberChange change);
    void *context;
} LoadRequest;

/* `result` is filled also when the run fails. */
bool load_run(Warehouse *warehouse, const LoadRequest *request, RunResult *result, GError **error);
