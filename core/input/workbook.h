/* An .xlsx workbook: its sheets, and the styles and strings that their cells refer to. */
#pragma once

#include "core/input/cell_style.h"
#include "core/input/package.h"

typedef struct {
    char *name, *part;
    bool hidden;
} Sheet;

typedef struct {
    Package *package;
    GArray *sheets; /* of Sheet; without those that hold only a chart */
    GArray *styles; /* of CellStyle */
    bool from_1904;
    Spool *strings, *string_ends; /* the shared strings, and a uint64_t for each */
} Workbook;

/* The spool and the label outlive the workbook. */
Workbook *workbook_open(const Spool *spool, const char *label, const char *spill_folder,
                        GError **error);
void workbook_free(Workbook *workbook);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workbook, workbook_free)

bool workbook_append_string(const Workbook *workbook, uint64_t index, GString *out, GError **error);

/* Collects a string from its runs. Call these for each element, inside a string or not. */
typedef struct {
    GString *text;
    bool in_reading_aid;
} RichText;

void rich_text_start(RichText *rich, const char *name);
void rich_text_end(RichText *rich, const char *name, const GString *text);
/* Appends the text with escapes such as `_x000D_` undone. */
void workbook_append_text(GString *out, const char *text);
