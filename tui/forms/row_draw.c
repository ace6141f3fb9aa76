/* One row of a form: marks in the gutter, the label, and the value. */
#include "tui/forms/form.h"

#include "core/model/entity_edit.h"

constexpr int GUTTER = 4;
constexpr int INDENT = 2;
constexpr int GAP = 2;
constexpr int TYPE_WIDTH = 15;
constexpr int BEHAVIOUR_WIDTH = 20;
constexpr int HELP_OFFSET = 24;
constexpr int HELP_WIDTH = 66; /* where there is room, each row has its help */

/* Text drawn from left to right, up to an end. */
typedef struct {
    Canvas *canvas;
    int x, y, end;
} Pen;

static void write_text(Pen *pen, Role role, const char *text)
{
    pen->x = canvas_text(pen->canvas, pen->x, pen->y, pen->end - pen->x, role, text);
}

static void write_column(Pen *pen, int width, Role role, const char *text)
{
    canvas_text(pen->canvas, pen->x, pen->y, MIN(width - 1, pen->end - pen->x), role, text);
    pen->x += width;
}

/* Several lines of SQL read as one. */
static void write_value(Pen *pen, Role role, const char *text)
{
    g_autoptr(GString) line = g_string_new(nullptr);
    for (const char *at = text; *at; at++) {
        bool breaks = *at == '\n';
        g_string_append_c(line, breaks ? ' ' : *at);
        at += breaks ? strspn(at + 1, " \t\n") : 0;
    }
    write_text(pen, role, line->str);
}

int form_label_width(const FormRow *row, int most)
{
    int width = GUTTER + INDENT * row->depth + canvas_measure(row->label, most) + GAP;
    return MIN(width, most);
}

bool form_row_has_fault(const Form *form, const FormRow *row)
{
    if (!form->fault || !*row->path || row->kind == ROW_NAME || row->kind == ROW_ADD) {
        return false;
    }
    return strcmp(form->fault_path, row->path) == 0 ||
           (form_path_is_in(form->fault_path, row->path) && !form_is_unfolded(form, row));
}

/* All of them where they fit, else the chosen one between arrows. */
static void write_choices(Pen *pen, const Setting *setting, const char *chosen)
{
    int width = 0;
    for (const char *const *choice = offers_fixed(setting); *choice; choice++) {
        width += (int)strlen(*choice) + 2 + GAP;
    }
    if (pen->x + width - GAP > pen->end) {
        write_text(pen, ROLE_HEADING, "‹ ");
        write_text(pen, chosen ? ROLE_STRONG : ROLE_MUTED, chosen ? chosen : "not set");
        write_text(pen, ROLE_HEADING, " ›");
        return;
    }
    for (const char *const *choice = offers_fixed(setting); *choice; choice++) {
        bool is_chosen = g_strcmp0(*choice, chosen) == 0;
        write_text(pen, is_chosen ? ROLE_HEADING : ROLE_MUTED, is_chosen ? "● " : "○ ");
        write_text(pen, is_chosen ? ROLE_STRONG : ROLE_PLAIN, *choice);
        pen->x += GAP;
    }
}

static void write_field(const Form *form, const FormRow *row, bool is_selected, Pen *pen)
{
    g_autofree char *text = is_selected ? g_strdup(form->editor->text->str) : field_text(form, row);
    const char *fallback = row->kind == ROW_VALUE ? row->setting->fallback : nullptr;
    if (is_selected && field_way(row) == WAY_CYCLED) {
        write_choices(pen, row->setting, *text ? text : fallback);
        return;
    }
    if (is_selected && field_way(row) == WAY_TYPED && !(*text && strchr(text, '\n'))) {
        editor_draw(form->editor, pen->canvas, pen->x, pen->y, pen->end - pen->x);
    } else {
        write_value(pen, ROLE_STRONG, text);
    }
    if (!*text && (row->kind == ROW_NAME || row->setting->required)) {
        write_text(pen, ROLE_WARNING, "(required)");
    } else if (!*text) {
        write_text(pen, ROLE_MUTED, fallback ? fallback : is_selected ? "" : "·");
    }
}

static void write_column_entry(const Form *form, const FormRow *row, bool is_selected, Pen *pen)
{
    g_autoptr(Doc) rest = doc_copy(outline_get(form->values, row->path));
    const char *behaviour = entry_behaviour(form, row);
    write_column(pen, TYPE_WIDTH, ROLE_PLAIN, setting_text(rest, SCOPE_COLUMN, "type"));
    if (behaviour) {
        Pen arrows = {pen->canvas, pen->x - 2, pen->y, pen->end};
        write_text(&arrows, ROLE_HEADING, is_selected ? "‹ " : "  ");
        write_text(&arrows, doc_get(rest, "on_change") ? ROLE_STRONG : ROLE_PLAIN, behaviour);
        write_text(&arrows, ROLE_HEADING, is_selected ? " ›" : "");
    }
    write_column(pen, BEHAVIOUR_WIDTH, ROLE_HEADING,
                 entity_edit_is_key(form->values, row->label) ? "◆ key" : "");
    doc_remove(rest, "type");
    doc_remove(rest, "on_change");
    g_autofree char *detail =
        doc_count(rest) ? outline_format(rest) : preview_values(&form->preview, row->label);
    write_value(pen, doc_count(rest) ? ROLE_PLAIN : ROLE_MUTED, detail ? detail : "");
}

static void write_summary(const Form *form, const FormRow *row, Pen *pen)
{
    const Doc *value = outline_get(form->values, row->path);
    bool is_unfolded = form_is_unfolded(form, row);
    if (row->kind == ROW_GROUP && row->setting->kind == SETTING_DEFINITIONS) {
        if (!is_unfolded) {
            g_autofree char *count = g_strdup_printf("%zu", doc_count(value));
            write_text(pen, ROLE_MUTED, count);
        } else if (value && row->setting->inner == SCOPE_COLUMN) {
            write_column(pen, TYPE_WIDTH, ROLE_MUTED, "TYPE");
            write_column(pen, BEHAVIOUR_WIDTH, ROLE_MUTED, "ON CHANGE");
        }
    } else if (!is_unfolded) {
        g_autofree char *text = outline_format(value);
        write_value(pen, ROLE_PLAIN, text);
    }
}

static void write_label(const Form *form, const FormRow *row, Pen *pen, int value_x)
{
    if (row->kind == ROW_SUBMIT) {
        g_autofree char *button =
            g_strdup_printf("[ %s ]", form->class->verb ? form->class->verb : "save");
        write_text(pen, ROLE_HEADING, button);
    } else if (row->kind == ROW_ADD) {
        write_text(pen, ROLE_ACCENT,
                   row->setting->inner == SCOPE_COLUMN ? "add a column" : "add a look-up");
    } else {
        write_column(pen, value_x - pen->x, row->kind == ROW_GROUP ? ROLE_ACCENT : ROLE_PLAIN,
                     row->label);
    }
}

void form_draw_row(const Form *form, Canvas *canvas, Rect line, int index, int value_x)
{
    const FormRow *row = form_row(form, index);
    bool is_selected = index == form->selected && form->view.class->modal;
    Pen pen = {canvas, line.x + GUTTER + INDENT * row->depth, line.y, line.x + line.width - 2};
    if (row->kind == ROW_GROUP || row->kind == ROW_ENTRY) {
        canvas_text(canvas, pen.x - 2, line.y, 1, ROLE_ACCENT,
                    form_is_unfolded(form, row) ? "▼" : "▶");
    }
    if (row->kind == ROW_ADD) {
        canvas_text(canvas, pen.x - 2, line.y, 1, ROLE_ACCENT, "+");
    }
    write_label(form, row, &pen, value_x);
    if (row_is_column(row)) {
        write_column_entry(form, row, is_selected, &pen);
    } else if (row->kind == ROW_GROUP || row->kind == ROW_ENTRY) {
        write_summary(form, row, &pen);
    } else if (field_way(row) != WAY_NONE) {
        write_field(form, row, is_selected, &pen);
    }
    bool has_help = (row->kind == ROW_VALUE || row->kind == ROW_GROUP) && !is_selected &&
                    pen.x < value_x + HELP_OFFSET;
    if (has_help && pen.end - value_x - HELP_OFFSET >= HELP_WIDTH) {
        pen.x = value_x + HELP_OFFSET;
        write_text(&pen, ROLE_MUTED, row->setting->help);
    }
    if (form_row_has_fault(form, row) || (is_selected && form->typing_fault)) {
        canvas_text(canvas, line.x + 1, line.y, 1, ROLE_BAD, "✗");
    }
    if (is_selected) {
        canvas_text(canvas, line.x, line.y, 1, ROLE_HEADING, "▸");
        canvas_shade(canvas, line, SHADE_SELECTED);
        int typed = canvas_measure(form->editor->text->str, pen.end - value_x);
        canvas_shade(canvas, (Rect){value_x, line.y, form->typing_replaces ? typed : 0, 1},
                     SHADE_CURSOR);
    }
}
