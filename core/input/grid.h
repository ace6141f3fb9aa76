/* Writes the rows of a sheet or an HTML table to a tape, cell by cell. */
#pragma once

#include "core/input/transcribe.h"

typedef struct Grid Grid;

/* `label` names the input that it makes. */
Grid *grid_new(const Content *content, const char *label);
void grid_free(Grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

/* Copies a cell into the row that is being made. Cells that aren't set are empty. */
bool grid_set(Grid *grid, size_t column, Field cell, int64_t line, GError **error);
bool grid_end_row(Grid *grid, int64_t line, GError **error);
int64_t grid_cell_count(const Grid *grid);
/* Finds the header. The grid can then only be freed. */
Input *grid_finish(Grid *grid, GError **error);
