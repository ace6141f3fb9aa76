/* A member's versions along a line, with the dates at which they start and end. */
#pragma once

#include "core/model/model.h"
#include "tui/widgets/canvas.h"

/* A version, or the gap between two. Each period starts where the one before ends. */
typedef struct {
    Instant from, to;
    int number; /* of the version, from 1; 0 for a gap */
} Period;

constexpr int TIMELINE_HEIGHT = 2;

/* Longer periods are drawn longer, but none is too short to see. Where they don't all fit, those
 * around `selected` are drawn. */
void timeline_draw(Canvas *canvas, Rect area, const Period *periods, int count, int selected,
                   const Model *model);
