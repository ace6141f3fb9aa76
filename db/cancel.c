#include "db/cancel.h"

#include <stdatomic.h>

static atomic_bool requested;

void cancel_request(void)
{
    atomic_store(&requested, true);
}

void cancel_reset(void)
{
    atomic_store(&requested, false);
}

bool cancel_requested(void)
{
    return atomic_load_explicit(&requested, memory_order_relaxed);
}

bool cancel_check(GError **error)
{
    return !cancel_requested() || FAIL_AS(error, ERROR_CANCELLED, "cancelled");
}
