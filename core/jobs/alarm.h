/* Jobs that need attention: those that are overdue, and their `on_failure` command. */
#pragma once

#include "core/jobs/runner.h"

typedef struct {
    Instant done_at; /* the end of its newest done run, or INSTANT_NONE */
    Instant since;   /* that, or else the job's creation */
    bool is_overdue;
} Freshness;

bool job_freshness(Warehouse *warehouse, const Job *job, Freshness *freshness, GError **error);
/* Why an overdue job is so. */
char *job_overdue_text(const Model *model, const Job *job, const Freshness *freshness);

/* Runs the job's `on_failure`, if it has one. `event` is `failed` or `overdue`. */
void alarm_raise(const Warehouse *warehouse, const JobsRequest *request, const Job *job,
                 const char *event, int64_t run_no, const char *message);
/* Notes it if the job is overdue, and raises the alarm the first time. */
bool alarm_if_overdue(Warehouse *warehouse, const JobsRequest *request, const Job *job,
                      GError **error);
