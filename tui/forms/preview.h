/* What a form shows of the data that it is about. It is made on a task's thread. */
#pragma once

#include "core/input/input.h"
#include "core/store/amend.h"
#include "tui/widgets/sheet.h"

constexpr int PREVIEW_ROWS = 100;

/* Where rows come from: a source's file or table, or without a source, a file's absolute path. */
typedef struct {
    char *source, *item;
} Origin;

void origin_clear(Origin *origin);

typedef struct {
    const char *title; /* lives as long as the sheet */
    Sheet *sheet;      /* a lead, and the first rows */
    GStrv fields;      /* the header of those rows; may be nullptr */
    char *fault;       /* why it is incomplete; may be nullptr */
    GStrv items;       /* the source's files or tables; may be nullptr */
} Preview;

void preview_clear(Preview *preview);

/* Adds the input's first rows. */
bool preview_input(Preview *preview, Input *input, GError **error);
/* The same for an origin. `layers` are the input settings that say how a file is read. */
bool preview_origin(Preview *preview, const Model *model, Warehouse *warehouse,
                    const Origin *origin, const Doc *const *layers, size_t count, GError **error);
/* The same for a source's table, or else its query. */
bool preview_view(Preview *preview, Warehouse *warehouse, const Source *source, const char *table,
                  const char *query, GError **error);
/* The absolute path of an origin that is a file, or else nullptr. */
char *origin_path(const Origin *origin, const Model *model);
/* The first different values of the field that matches this name, or nullptr. */
char *preview_values(const Preview *preview, const char *field);
