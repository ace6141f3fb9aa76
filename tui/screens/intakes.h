/* How many rows each entity has been getting, day by day. */
#pragma once

#include "core/warehouse.h"
#include "tui/widgets/sheet.h"

typedef struct Intakes Intakes;

/* The result lives as long as the sheet. */
Intakes *intakes_read(Warehouse *warehouse, Sheet *sheet, GError **error);
/* Takes the rows that it uses off the top of `area`: more and taller charts where there is room. */
void intakes_draw(const Intakes *intakes, Canvas *canvas, Rect *area);
