/* The guards that stop a cut or wrong input, unless the run is forced. */
#pragma once

#include "core/load/pipeline.h"

/* Before anything is read. */
bool guards_check_time(const Pipeline *pipeline, GError **error);
/* Once the pipeline has loaded. */
bool guards_check_rows(const Pipeline *pipeline, GError **error);
