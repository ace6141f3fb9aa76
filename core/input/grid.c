#include "core/input/grid.h"

#include "core/input/header.h"
#include "core/input/tape.h"
#include "core/input/text.h"

struct Grid {
    char *label;
    const GPtrArray *wanted;
    Tape *tape;
    GArray *row; /* of Field */
    size_t row_bytes;
    Arena arena;
    int64_t cell_count;
};

Grid *grid_new(const Content *content, const char *label)
{
    Grid *grid = g_new(Grid, 1);
    *grid = (Grid){.label = g_strdup(label),
                   .wanted = content->options->wanted,
                   .tape = tape_new_for(content),
                   .row = g_array_new(FALSE, TRUE, sizeof(Field))};
    return grid;
}

void grid_free(Grid *grid)
{
    if (grid) {
        tape_free(grid->tape);
        g_array_unref(grid->row);
        arena_clear(&grid->arena);
        g_free(grid->label);
        g_free(grid);
    }
}

bool grid_set(Grid *grid, size_t column, Field cell, int64_t line, GError **error)
{
    if (cell.length == 0) {
        return true;
    }
    if (column >= LIMIT_COLUMNS) {
        return fail_too_many_columns(grid->label, line, error);
    }
    grid->row_bytes += cell.length;
    if (grid->row_bytes > LIMIT_ROW_BYTES) {
        return fail_row_too_long(grid->label, line, error);
    }
    g_array_set_size(grid->row, MAX(grid->row->len, (guint)column + 1));
    cell.text = arena_copy(&grid->arena, cell.text, cell.length);
    g_array_index(grid->row, Field, column) = cell;
    grid->cell_count++;
    return true;
}

bool grid_end_row(Grid *grid, int64_t line, GError **error)
{
    bool ok = grid->row->len == 0 ||
              tape_add(grid->tape, (const Field *)grid->row->data, grid->row->len, line, error);
    g_array_set_size(grid->row, 0);
    arena_reset(&grid->arena);
    grid->row_bytes = 0;
    return ok;
}

int64_t grid_cell_count(const Grid *grid)
{
    return grid->cell_count;
}

Input *grid_finish(Grid *grid, GError **error)
{
    g_autoptr(Input) input = tape_finish(g_steal_pointer(&grid->tape), grid->label, nullptr);
    input->sparse = true;
    return header_find(input, grid->wanted, nullptr, error) ? g_steal_pointer(&input) : nullptr;
}
