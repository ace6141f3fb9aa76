/* The tables stg_<run_no>, which keep a run's rows as they were read. Callers that write hold the
 * lock and the transaction. */
#pragma once

#include "core/jobs/reader.h"
#include "core/load/run.h"

/* Rows of erased members are left out. */
bool staging_keep(const JobReader *reader, const Run *run, Input *input, GError **error);

/* Drops the job's tables that have outlived its `keep_staging`. Takes the lock if there are any. */
bool staging_expire(Warehouse *warehouse, const Job *job, GError **error);

bool staging_forget_member(Warehouse *warehouse, const Entity *entity, const Value *key,
                           GError **error);
bool staging_forget_job(Db *db, const char *job, GError **error);
