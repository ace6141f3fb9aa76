/* A cheap look at a warehouse, for taking often: what is running, and whether anything changed. */
#pragma once

#include "core/warehouse.h"

typedef struct {
    Model *model;
    char *label;       /* the warehouse's name, as it may be shown */
    char *stamp;       /* differs after every run, undo, reset and change to the model */
    GArray *live;      /* of DbProgress: the runs that a process is at work on */
    int64_t abandoned; /* Starkeep's own runs that are `running` with no process */
} Pulse;

Pulse *pulse_read(Warehouse *warehouse, GError **error);
void pulse_free(Pulse *pulse);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pulse, pulse_free)

/* These cost a scan of the rejects. */
bool pulse_open_rejects(Warehouse *warehouse, const Entity *entity, int64_t *count, GError **error);
bool pulse_all_open_rejects(Warehouse *warehouse, int64_t *count, GError **error);
