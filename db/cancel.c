#include "db/cancel.h"

static atomic_bool requested;
static thread_local const atomic_bool *heeded;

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
    return atomic_load_explicit(&requested, memory_order_relaxed) || (heeded && *heeded);
}

void cancel_heed(const atomic_bool *flag)
{
    heeded = flag;
}

bool cancel_check(GError **error)
{
    return !cancel_requested() || FAIL_AS(error, ERROR_CANCELLED, "cancelled");
}
