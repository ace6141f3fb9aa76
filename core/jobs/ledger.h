/* What repairs mean for jobs. All of these work inside the caller's lock and transaction. */
#pragma once

#include "core/warehouse.h"

/* Called newest first. The `named` run is the one that the operator named: its file is skipped
 * until it changes, or its query job is rewound and disabled, which replaces `warehouse->model`.
 * The inputs of the others become pending. Does nothing for a run without a job. */
bool jobs_note_undone(Warehouse *warehouse, int64_t run_no, bool named, GError **error);
/* Tells the operator what that does to the named run's job, if any; nullptr if nothing. */
char *jobs_undo_effect(const Model *model, const char *job_name);
/* Makes everything that the entity's jobs have loaded pending again. Skipped files stay so. */
bool jobs_rewind_entity(Warehouse *warehouse, const Entity *entity, GError **error);
/* Removes the member's rows from kept staging tables. */
bool jobs_forget_member(Warehouse *warehouse, const Entity *entity, const Value *key,
                        GError **error);
/* Removes all that is known of a job or a flow, staging tables included. */
bool jobs_forget_job(Warehouse *warehouse, const char *job, GError **error);
