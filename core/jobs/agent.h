/* Running jobs on their schedules, and knowing which agents are alive. */
#pragma once

#include "core/jobs/runner.h"

/* Returns once the listener's `stopping` says so, or after agents_dismiss. A failure of the
 * warehouse is noted under the name `agent`, once, and tried again. */
void agent_run(Warehouse *warehouse, const JobsListener *listener);

/* Makes every agent that is running, on any host, stop once it has finished its round. */
bool agents_dismiss(Warehouse *warehouse, GError **error);

/* `*since` is the start of the oldest, or INSTANT_NONE. An agent gives no sign of life while a run
 * keeps it busy or waiting, which `any_run_is_live` allows for. */
bool agents_alive(Db *db, bool any_run_is_live, int *count, Instant *since, GError **error);
