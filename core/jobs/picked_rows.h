/* The loading view's rows for the members that a key view picks. The view is read once, however
 * many slices then ask for rows. */
#pragma once

#include "core/jobs/reader.h"

typedef struct PickedRows PickedRows;

/* `keys` reads the key view; it outlives the result, as the reader does. */
PickedRows *picked_rows_new(const JobReader *reader, KeyReader *keys);
void picked_rows_free(PickedRows *picked);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PickedRows, picked_rows_free)

/* Takes note of a row of the key view. All of them come before the first picked_rows_for. */
void picked_rows_expect(PickedRows *picked, const RawRow *row, const RowKey *key);
/* The rows of the members that `picks`, a part of the key view, names. */
Input *picked_rows_for(PickedRows *picked, Input *picks, GError **error);
