/* On a cluster, the nodes pass over the rows that are plainly sound, and only the others travel to
 * be judged. Suspecting too many costs time, never a wrong finding.
 *
 * Both give nullptr where every row is to be read. */
#pragma once

#include "core/store/layout.h"

/* A condition for the rows that may break their types or rules. */
char *suspects_by_values(const Db *db, const Layout *layout);
/* A subquery with all versions of the members whose periods may be at fault. */
char *suspects_by_periods(const Db *db, const Layout *layout);
