/* A calendar's file of holidays. */
#pragma once

#include "db/error.h"

/* Names, by GINT_TO_POINTER of the day_id; those of one day are joined. No path gives none. */
GHashTable *holidays_read(const char *path, const char *spill_folder, GError **error);
