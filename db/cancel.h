/* The process-wide request to stop, which long work and waits for a lock poll. */
#pragma once

#include "db/error.h"

/* Safe to call from a signal handler. */
void cancel_request(void);
void cancel_reset(void);
bool cancel_requested(void);

/* False, with ERROR_CANCELLED, once a stop has been requested. */
bool cancel_check(GError **error);
