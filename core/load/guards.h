/* The guards that stop a cut or wrong input, unless the run is forced. */
#pragma once

#include "core/load/pipeline.h"

/* Before anything is read. */
bool guards_check_time(const Pipeline *pipeline, GError **error);
/* As soon as the rows are read, so that a wrong file fails before anything is written. */
bool guards_check_rejects(const Pipeline *pipeline, const Tally *tally, GError **error);
/* Once the pipeline has loaded. */
bool guards_check_rows(const Pipeline *pipeline, GError **error);
