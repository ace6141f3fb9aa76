/* The checks that concern jobs. They change nothing. Their findings have no surrogate key (0), and
 * they don't call `checked`. */
#pragma once

#include "core/check/check.h"

/* A finding for each overdue job of the request's entities. */
bool jobs_check_overdue(Warehouse *warehouse, const CheckRequest *request, GError **error);

/* Reads the source of each enabled job of the request's entities again, and finds the members that
 * are missing, extra or different, as far as the job has come. A source that can't be read is a
 * finding too. Not inside a transaction. */
bool jobs_check_sources(Warehouse *warehouse, const CheckRequest *request, GError **error);
