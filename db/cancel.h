/* The process-wide request to stop, which long work and waits for a lock poll. */
#pragma once

#include "db/error.h"

#include <stdatomic.h>

/* Safe to call from a signal handler. */
void cancel_request(void);
void cancel_reset(void);
bool cancel_requested(void);
/* For the calling thread alone, this flag counts as a request too. nullptr ends that. */
void cancel_heed(const atomic_bool *flag);

/* False, with ERROR_CANCELLED, once a stop has been requested. */
bool cancel_check(GError **error);
