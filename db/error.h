/* Errors are GError values whose message names the place and the remedy. */
#pragma once

#include <glib.h>

#define STARKEEP_ERROR (starkeep_error_quark())

typedef enum {
    ERROR_FAILED,    /* a run failed or a request was refused */
    ERROR_USAGE,     /* the request itself is malformed */
    ERROR_CANCELLED, /* the operator stopped it */
    ERROR_BUSY,      /* a lock is held, and the caller chose not to wait */
    ERROR_MISSING,   /* there is no warehouse at that place */
    ERROR_IN_DOUBT,  /* a commit failed in such a way that it may have taken effect */
} ErrorCode;

GQuark starkeep_error_quark(void);

void error_set(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* These set `error` and are false, so that a function can `return FAIL(error, …)`. */
#define FAIL(error, ...) FAIL_AS(error, ERROR_FAILED, __VA_ARGS__)
#define FAIL_AS(error, code, ...) (error_set(error, code, __VA_ARGS__), error_false())

static inline bool error_false(void)
{
    return false;
}

static inline bool error_is(const GError *error, ErrorCode code)
{
    return g_error_matches(error, STARKEEP_ERROR, (int)code);
}
