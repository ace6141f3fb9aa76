/* A form's layout: its rows, the line that explains the selected one, and the preview. */
#include "tui/forms/form.h"

#include "tui/console/frame.h"

constexpr int SIDE_BY_SIDE_FROM = 150; /* cells */
constexpr int FORM_WIDTH = 88;
constexpr int NARROWEST_LABELS = 20;
constexpr int WIDEST_LABELS = 34;
constexpr int ROWS_KEPT = 10; /* from the preview */
constexpr int SMALLEST_PREVIEW = 3;
constexpr int LONGEST_EXPLANATION = 4;

bool form_has_preview(const Form *form)
{
    const Sheet *sheet = form->preview.sheet;
    return sheet && (sheet->columns->len || prose_height(sheet->lead, FORM_WIDTH));
}

static void draw_preview(Form *form, Canvas *canvas, Rect area)
{
    Sheet *sheet = form->preview.sheet;
    int lead = prose_height(sheet->lead, area.width - 4);
    Rect above = rect_take_top(&area, sheet->rows->len ? MIN(lead, MAX(area.height - 2, 1)) : lead);
    prose_draw(sheet->lead, canvas, rect_inset(above, 2, 0), 0);
    rect_take_top(&area, lead && area.height > ROWS_KEPT);
    table_draw(form->preview_table, canvas, area);
}

static void explain_row(const Form *form, const FormRow *row, Prose *prose)
{
    const char *choice = field_way(row) == WAY_CYCLED ? outline_get_text(form->values, row->path)
                                                      : entry_behaviour(form, row);
    const char *note = choice ? offers_note(choice) : nullptr;
    if (note) {
        prose_add(prose, ROLE_STRONG, "%s", choice);
        prose_add(prose, ROLE_PLAIN, ": %s", note);
    } else if (row->kind == ROW_NAME) {
        prose_add(prose, ROLE_PLAIN, "Letters, digits and _%s",
                  *row->path ? "" : "; the name can't be changed once it is saved");
    } else if (row->kind == ROW_SUBMIT) {
        prose_add(prose, ROLE_PLAIN, "%s",
                  form->class->section ? "Shows what will change before anything is stored"
                                       : "It goes on even if the console is closed");
    } else if (row_is_column(row)) {
        prose_add(prose, ROLE_PLAIN, "Enter shows its type, its field and its rules");
    } else {
        prose_add(prose, ROLE_PLAIN, "%s", row->setting->help);
    }
}

static void explain(const Form *form, Prose *prose)
{
    const FormRow *row = form_selected(form);
    const char *fault = form->typing_fault;
    if (!fault && form->fault && (!*form->fault_path || form_row_has_fault(form, row))) {
        fault = form->fault;
    }
    if (!form->view.class->modal) {
        prose_add(prose, ROLE_ACCENT, "Saving. The digits go to other screens meanwhile.");
    } else if (fault) {
        prose_label(prose, ROLE_BAD, 2, "✗");
        prose_add(prose, ROLE_BAD, "%s", fault);
    } else {
        explain_row(form, row, prose);
    }
}

/* Right under the rows, which keep what is left of `area`. Returns the room below it. */
static Rect draw_explanation(const Form *form, Canvas *canvas, Rect *area, int most_rows)
{
    g_autoptr(Prose) prose = prose_new();
    explain(form, prose);
    int lines = prose_height(prose, area->width - 2);
    int height = MIN(lines, LONGEST_EXPLANATION) + 1;
    Rect below = *area;
    *area = rect_take_top(&below, MAX(MIN(most_rows, area->height - height), 1));
    Rect place = rect_take_top(&below, height);
    frame_rule(canvas, rect_take_top(&place, 1), nullptr);
    prose_draw(prose, canvas, rect_inset(place, 1, 0), 0);
    return below;
}

/* One more row than the selected one stays in sight on either side. */
static void scroll(Form *form, int height)
{
    int count = (int)form->rows->len, last = form->selected + 1;
    while (form->reveals_inside && last < count &&
           form_row(form, last)->depth > form_selected(form)->depth) {
        last++;
    }
    form->reveals_inside = false;
    int top = MAX(form->top, last - height + 1);
    top = MIN(top, form->selected - (height > 2));
    form->top = MAX(MIN(top, count - height), 0);
}

static void draw_rows(Form *form, Canvas *canvas, Rect area)
{
    int count = (int)form->rows->len, labels = NARROWEST_LABELS;
    for (int i = 0; i < count; i++) {
        int width = form_label_width(form_row(form, i), MIN(WIDEST_LABELS, area.width / 2));
        labels = MAX(labels, width);
    }
    form->place = area;
    scroll(form, area.height);
    for (int i = form->top; i < count && area.height; i++) {
        form_draw_row(form, canvas, rect_take_top(&area, 1), i, area.x + labels);
    }
    Rect marks = form->place;
    marks.width--;
    frame_scroll_marks(canvas, marks, form->top > 0, form->top + marks.height < count);
}

void form_draw(View *view, Canvas *canvas, Rect area)
{
    Form *form = (Form *)view;
    bool has_preview = form_has_preview(form), is_wide = area.width >= SIDE_BY_SIDE_FROM;
    if (form->shows_only_preview) {
        draw_preview(form, canvas, area);
        return;
    }
    if (is_wide && form->class->preview) {
        int width = MAX(FORM_WIDTH, area.width * 3 / 5);
        Rect side = {area.x + width + 1, area.y, area.width - width - 1, area.height};
        area.width = width;
        canvas_fill(canvas, (Rect){side.x - 1, side.y, 1, side.height}, ROLE_MUTED, "│");
        Rect title = rect_take_top(&side, 2);
        if (has_preview) {
            canvas_text(canvas, title.x + 2, title.y, title.width - 2, ROLE_HEADING,
                        form->preview.title);
            draw_preview(form, canvas, side);
        }
    }
    bool is_below = has_preview && !is_wide;
    int rows = (int)form->rows->len;
    Rect below = draw_explanation(
        form, canvas, &area, is_below ? MIN(rows, MAX(ROWS_KEPT, area.height * 11 / 20)) : rows);
    if (is_below && below.height >= SMALLEST_PREVIEW) {
        frame_rule(canvas, rect_take_top(&below, 1), form->preview.title);
        draw_preview(form, canvas, below);
    }
    draw_rows(form, canvas, area);
}
