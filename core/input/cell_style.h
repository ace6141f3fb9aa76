/* A sheet keeps dates and numbers alike as binary numbers. A cell's style tells which it is. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    bool has_date, has_time;
    uint8_t least_digits; /* of a style such as `00000` */
} CellStyle;

CellStyle cell_style_built_in(int64_t id);
CellStyle cell_style_of_code(const char *code);

/* Appends what the stored number stands for, in the spelling of a native field. */
void cell_append_number(GString *out, const char *stored, CellStyle style, bool from_1904);
