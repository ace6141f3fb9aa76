/* What in a warehouse needs an operator, the most urgent first. */
#pragma once

#include "core/warehouse.h"

typedef enum {
    ATTENTION_FAILED_RUN,
    ATTENTION_FAILED_JOB, /* before it could start a run */
    ATTENTION_OVERDUE,
    ATTENTION_NO_AGENT, /* jobs are due, and nothing would start them */
    ATTENTION_REJECTS,
    ATTENTION_NOT_ARRIVED,
    ATTENTION_CALENDAR,
} AttentionKind;

typedef struct {
    AttentionKind kind;
    char *name;     /* the mapping's, the job's or the entity's */
    int64_t number; /* the run's, or how many rows or jobs */
    Instant time;   /* of the failure, of the last good run, or the calendar's last day */
    char *message;  /* of a failure */
} Attention;

GArray *attention_read(Warehouse *warehouse, GError **error);
