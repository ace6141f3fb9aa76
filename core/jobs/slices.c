#include "core/jobs/slices.h"

const char *slice_state_name(SliceState state)
{
    static const char *const names[] = {"pending", "running", "done",
                                        "rejects", "failed",  "skipped"};
    return names[state];
}
