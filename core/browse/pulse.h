/* A cheap look at a warehouse, for taking often: what is running, and whether anything changed. */
#pragma once

#include "core/warehouse.h"

typedef struct {
    DbProgress progress;
    char mapping[64];
    Instant start;
    /* When it was first seen in this phase, and how many rows it had handled by then. */
    Instant phase_seen;
    int64_t phase_rows;
    double rows_per_second; /* 0 if it isn't known yet */
    Instant left;           /* an estimate, or INSTANT_NONE */
} LiveRun;

typedef struct {
    Model *model;
    char *label;       /* the warehouse's name, as it may be shown */
    char *stamp;       /* differs after every run and change to the model */
    GArray *live;      /* of LiveRun: the runs that a process is at work on */
    int64_t abandoned; /* Starkeep's own runs that are `running` with no process */
} Pulse;

Pulse *pulse_read(Warehouse *warehouse, GError **error);
void pulse_free(Pulse *pulse);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pulse, pulse_free)

/* Works out the speed of the runs that `earlier` (or nullptr) saw too. */
void pulse_follow(Pulse *pulse, const Pulse *earlier);
/* `live` may be nullptr. */
const LiveRun *pulse_find_run(const GArray *live, int64_t run_no);

/* Changes that leave the stamp as it is, such as a discard, show in these. They cost a scan. */
typedef struct {
    int64_t open_rejects, undone_runs;
} PulseCounts;

bool pulse_count(Warehouse *warehouse, PulseCounts *counts, GError **error);
bool pulse_open_rejects(Warehouse *warehouse, const Entity *entity, int64_t *count, GError **error);
