/* The loading view's rows for the members that a key view picks. The view is read once, however
 * many slices then ask for rows. */
#pragma once

#include "core/jobs/source_view.h"

typedef struct PickedRows PickedRows;

/* `keys` reads the key view; it outlives the result, as the reader does. */
PickedRows *picked_rows_new(const JobReader *reader, KeyReader *keys);
void picked_rows_free(PickedRows *picked);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PickedRows, picked_rows_free)

/* Takes note of a row of the key view. Its member's rows are read only if it `is_wanted`. */
void picked_rows_expect(PickedRows *picked, const RawRow *row, const RowKey *key, bool is_wanted);
/* The newest slice time of the member with this hash; INSTANT_NONE if it has none. */
Instant picked_rows_newest(const PickedRows *picked, uint64_t hash);
/* Reads the loading view, once every pick has been noted. */
bool picked_rows_read(PickedRows *picked, SourceView *loading, GError **error);

/* Adds two LoadParts: the rows of the members that `picks`, a part of the key view, names; and
 * those picks. A member that has no rows is picked only at its newest time, from which it is
 * absent. */
bool picked_rows_add_parts(PickedRows *picked, Input *picks, GArray *parts, GError **error);
