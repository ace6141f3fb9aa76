#include "tui/forms/picker.h"

#include "tui/console/dialogs.h"
#include "tui/console/frame.h"
#include "tui/console/general.h"
#include "tui/forms/paths.h"
#include "tui/widgets/editor.h"
#include "tui/widgets/figures.h"

constexpr int NARROWEST = 44;
constexpr int BROWSER_WIDTH = 64;
constexpr int MOST_ROWS = 18;
constexpr int HEAD_ROWS = 2;
constexpr int GUTTER = 2;
constexpr int GAP = 3;

typedef struct {
    View view;
    Picker picker;
    Editor *editor;
    char *folder;      /* whose entries the choices are, as typed; nullptr unless it browses */
    GPtrArray *shown;  /* of Choice */
    GPtrArray *marked; /* of owned values */
    bool has_marked;   /* until then, Enter on another choice picks just that one */
    int selected, top;
    Rect rows; /* where they were drawn */
} PickerView;

static void choice_clear(void *element)
{
    Choice *choice = element;
    g_free(choice->value);
    g_free(choice->note);
}

GArray *choices_new(void)
{
    GArray *choices = g_array_new(false, false, sizeof(Choice));
    g_array_set_clear_func(choices, choice_clear);
    return choices;
}

void choices_add(GArray *choices, const char *value, const char *note)
{
    Choice choice = {g_strdup(value), g_strdup(note)};
    g_array_append_val(choices, choice);
}

static bool browses(const PickerView *dialog)
{
    return dialog->picker.mode >= PICK_FILE;
}

/* Its files aren't listed, which would make it look empty. */
static char *folder_note(const char *path)
{
    g_autoptr(GArray) entries = paths_list(path, true, false);
    int64_t files = 0;
    for (guint i = 0; i < entries->len; i++) {
        files += g_array_index(entries, Choice, i).note != nullptr;
    }
    return g_strconcat("take this folder, with ", figure_counted(files, "file").text, nullptr);
}

/* Lists the folder that is typed, and returns the rest of what is typed. */
static const char *browse(PickerView *dialog)
{
    const char *typed = dialog->editor->text->str, *slash = strrchr(typed, '/');
    const char *rest = slash ? slash + 1 : typed;
    g_autofree char *folder = g_strndup(typed, (size_t)(rest - typed));
    if (g_strcmp0(folder, dialog->folder) != 0 || strlen(rest) <= 1) {
        g_autofree char *path = paths_absolute(folder);
        g_clear_pointer(&dialog->picker.choices, g_array_unref);
        dialog->picker.choices = paths_list(path, dialog->picker.mode == PICK_FILE, *rest == '.');
        if (dialog->picker.mode == PICK_FOLDER && dialog->picker.choices->len) {
            Choice here = {g_strdup("."), folder_note(path)};
            g_array_prepend_val(dialog->picker.choices, here);
        }
        g_free(dialog->folder);
        dialog->folder = g_steal_pointer(&folder);
    }
    return rest;
}

/* Selects the choice that is typed in full, or else the first that starts with it. */
static void narrow(PickerView *dialog)
{
    g_autofree char *wanted =
        g_utf8_casefold(browses(dialog) ? browse(dialog) : dialog->editor->text->str, -1);
    g_ptr_array_set_size(dialog->shown, 0);
    dialog->selected = 0;
    int best = 0;
    for (guint i = 0; i < dialog->picker.choices->len; i++) {
        Choice *choice = &g_array_index(dialog->picker.choices, Choice, i);
        g_autofree char *value = g_utf8_casefold(choice->value, -1);
        int fit = g_str_has_prefix(value, wanted) + (strcmp(value, wanted) == 0);
        if (fit > best) {
            best = fit;
            dialog->selected = (int)dialog->shown->len;
        }
        if (strstr(value, wanted)) {
            g_ptr_array_add(dialog->shown, choice);
        }
    }
}

static const Choice *selected_choice(const PickerView *dialog)
{
    return dialog->shown->len ? g_ptr_array_index(dialog->shown, dialog->selected) : nullptr;
}

static Outcome move_by(View *view, int rows)
{
    PickerView *dialog = (PickerView *)view;
    dialog->selected = MAX(MIN(dialog->selected + rows, (int)dialog->shown->len - 1), 0);
    return OUTCOME_NONE;
}

static Outcome next(View *view)
{
    return move_by(view, 1);
}

static Outcome previous(View *view)
{
    return move_by(view, -1);
}

static Outcome next_page(View *view)
{
    return move_by(view, ((PickerView *)view)->rows.height);
}

static Outcome previous_page(View *view)
{
    return move_by(view, -((PickerView *)view)->rows.height);
}

static Outcome mark(View *view)
{
    PickerView *dialog = (PickerView *)view;
    const Choice *choice = selected_choice(dialog);
    guint place;
    if (choice &&
        g_ptr_array_find_with_equal_func(dialog->marked, choice->value, g_str_equal, &place)) {
        g_ptr_array_remove_index(dialog->marked, place);
    } else if (choice) {
        g_ptr_array_add(dialog->marked, g_strdup(choice->value));
    }
    dialog->has_marked = true;
    return OUTCOME_NONE;
}

static Outcome answer(PickerView *dialog, const char *const *values)
{
    return dialog_answer(dialog->picker.picked(dialog->view.below, values, dialog->picker.data));
}

static Outcome accept_path(PickerView *dialog, const Choice *choice)
{
    g_autofree char *typed = choice ? g_strconcat(dialog->folder, choice->value, nullptr)
                                    : g_strdup(dialog->editor->text->str);
    g_autofree char *path = paths_absolute(typed);
    if (!choice || !g_str_has_suffix(typed, "/")) {
        return answer(dialog, (const char *[]){path, nullptr});
    }
    g_autofree char *shown = paths_short(path);
    g_autofree char *folder = g_strconcat(shown, strcmp(shown, "/") ? "/" : "", nullptr);
    editor_set(dialog->editor, strcmp(shown, ".") ? folder : "");
    narrow(dialog);
    return OUTCOME_NONE;
}

static Outcome accept(View *view)
{
    PickerView *dialog = (PickerView *)view;
    const Choice *choice = selected_choice(dialog);
    const char *typed = dialog->editor->text->str;
    if (browses(dialog)) {
        return accept_path(dialog, choice);
    }
    bool stays = choice && g_ptr_array_find_with_equal_func(dialog->marked, choice->value,
                                                            g_str_equal, nullptr);
    if (dialog->picker.mode == PICK_SEVERAL && dialog->marked->len &&
        (dialog->has_marked || stays)) {
        return answer(dialog, (const char *const *)dialog->marked->pdata);
    }
    if (choice || (dialog->picker.mode == PICK_ONE_OR_TEXT && *typed)) {
        return answer(dialog, (const char *[]){choice ? choice->value : typed, nullptr});
    }
    return OUTCOME_NONE;
}

static Outcome press(View *view, const Press *input)
{
    PickerView *dialog = (PickerView *)view;
    if (input->code == PRESS_WHEEL_UP || input->code == PRESS_WHEEL_DOWN) {
        return move_by(view, input->code == PRESS_WHEEL_UP ? -1 : 1);
    }
    if (input->code == PRESS_CLICK) {
        int row = input->y - dialog->rows.y, steps = dialog->top + row - dialog->selected;
        if (row < 0 || row >= dialog->rows.height) {
            return OUTCOME_NONE;
        }
        return steps ? move_by(view, steps) : accept(view);
    }
    size_t length = dialog->editor->text->len;
    if ((input->code == ' ' && dialog->picker.mode == PICK_SEVERAL) ||
        !editor_press(dialog->editor, input)) {
        return OUTCOME_UNHANDLED;
    }
    if (dialog->editor->text->len != length) {
        narrow(dialog);
    }
    return OUTCOME_NONE;
}

static int widest(const GArray *choices, bool of_notes, int most)
{
    int width = 0;
    for (guint i = 0; i < choices->len; i++) {
        const Choice *choice = &g_array_index(choices, Choice, i);
        const char *text = of_notes ? choice->note : choice->value;
        int cells = text ? canvas_measure(text, most) : 0;
        width = MAX(width, cells);
    }
    return width;
}

static int gutter_of(const PickerView *dialog)
{
    return dialog->picker.mode == PICK_SEVERAL ? GUTTER + (int)strlen("[1] ") : GUTTER;
}

static void measure(View *view, int *width, int *height)
{
    PickerView *dialog = (PickerView *)view;
    const GArray *choices = dialog->picker.choices;
    int wanted =
        gutter_of(dialog) + widest(choices, false, *width) + GAP + widest(choices, true, *width);
    *width = MIN(*width, browses(dialog) || !choices->len ? BROWSER_WIDTH : MAX(wanted, NARROWEST));
    int rows = browses(dialog) ? MOST_ROWS : CLAMP((int)choices->len, 1, MOST_ROWS);
    *height = MIN(*height, HEAD_ROWS + rows);
}

static void draw_choice(const PickerView *dialog, Canvas *canvas, Rect line, int index, int width)
{
    const Choice *choice = g_ptr_array_index(dialog->shown, index);
    guint place;
    bool is_marked =
        g_ptr_array_find_with_equal_func(dialog->marked, choice->value, g_str_equal, &place);
    if (dialog->picker.mode == PICK_SEVERAL) {
        g_autofree char *box = is_marked ? g_strdup_printf("[%u]", place + 1) : g_strdup("[ ]");
        canvas_text(canvas, line.x + GUTTER, line.y, line.width,
                    is_marked ? ROLE_CHANGED : ROLE_MUTED, box);
    }
    int x = line.x + gutter_of(dialog), end = line.x + line.width;
    Role role = is_marked ? ROLE_STRONG : ROLE_PLAIN;
    canvas_text(canvas, x, line.y, choice->note ? width : end - x,
                browses(dialog) && !choice->note ? ROLE_ACCENT : role, choice->value);
    x += width + GAP;
    canvas_text(canvas, x, line.y, end - x, ROLE_MUTED, choice->note ? choice->note : "");
    if (index == dialog->selected) {
        canvas_text(canvas, line.x, line.y, 1, ROLE_HEADING, "▸");
        canvas_shade(canvas, line, SHADE_SELECTED);
    }
}

static const char *nothing_text(const PickerView *dialog)
{
    if (dialog->editor->text->len && (browses(dialog) || dialog->picker.mode == PICK_ONE_OR_TEXT)) {
        return "Enter takes it as typed";
    }
    if (dialog->picker.choices->len) {
        return "Nothing matches";
    }
    return dialog->picker.empty ? dialog->picker.empty : "There is nothing to pick yet";
}

static void draw(View *view, Canvas *canvas, Rect area)
{
    PickerView *dialog = (PickerView *)view;
    Rect line = rect_take_top(&area, 1);
    if (!dialog->editor->text->len) {
        canvas_text(canvas, line.x + GUTTER, line.y, line.width - GUTTER, ROLE_MUTED,
                    browses(dialog) ? "type a name or a path" : "type to narrow the list");
    }
    canvas_text(canvas, line.x, line.y, 1, ROLE_HEADING, "›");
    editor_draw(dialog->editor, canvas, line.x + GUTTER, line.y, line.width - GUTTER);
    frame_rule(canvas, rect_take_top(&area, 1), nullptr);

    int count = (int)dialog->shown->len;
    dialog->rows = area;
    dialog->top = CLAMP(MIN(dialog->top, count - area.height),
                        MAX(dialog->selected - MAX(area.height, 1) + 1, 0), dialog->selected);
    frame_scroll_marks(canvas, area, dialog->top > 0, dialog->top + area.height < count);
    int width = widest(dialog->picker.choices, false, area.width * 3 / 4);
    for (int i = dialog->top; i < count && area.height; i++) {
        draw_choice(dialog, canvas, rect_take_top(&area, 1), i, width);
    }
    if (!count) {
        canvas_text(canvas, area.x + GUTTER, area.y, area.width - GUTTER, ROLE_MUTED,
                    nothing_text(dialog));
    }
}

static void clear(View *view)
{
    PickerView *dialog = (PickerView *)view;
    g_array_unref(dialog->picker.choices);
    g_ptr_array_unref(dialog->shown);
    g_ptr_array_unref(dialog->marked);
    editor_free(dialog->editor);
    g_free(dialog->folder);
    if (dialog->picker.free) {
        dialog->picker.free(dialog->picker.data);
    }
}

static void start_at_current(PickerView *dialog, const char *const *current)
{
    if (browses(dialog) && *current) {
        g_autofree char *parent = g_path_get_dirname(*current);
        g_autofree char *shown = paths_short(dialog->picker.mode == PICK_FILE ? parent : *current);
        g_autofree char *folder = g_strconcat(shown, "/", nullptr);
        editor_set(dialog->editor, strcmp(shown, ".") ? folder : "");
    }
    narrow(dialog);
    for (size_t i = 0; current[i]; i++) {
        g_ptr_array_add(dialog->marked, g_strdup(current[i]));
    }
    for (guint i = 0; *current && i < dialog->shown->len; i++) {
        if (strcmp(((Choice *)g_ptr_array_index(dialog->shown, i))->value, *current) == 0) {
            dialog->selected = (int)i;
        }
    }
}

View *picker_new(const Picker *picker, const Press *first)
{
    static const Binding marking[] = {
        {.action = ACTION_MARK, .run = mark, .label = "mark several, in order"}, {}};
    static const Binding bindings[] = {
        {.action = ACTION_ACCEPT, .run = accept, .label = "pick"},
        {.action = ACTION_NEXT_FIELD, .run = next},
        {.action = ACTION_PREVIOUS_FIELD, .run = previous},
        {.action = ACTION_PAGE_DOWN, .run = next_page},
        {.action = ACTION_PAGE_UP, .run = previous_page},
        {.action = ACTION_DISMISS, .run = general_close, .label = "cancel"},
        {},
    };
    static const ViewClass class = {.shape = VIEW_DIALOG,
                                    .modal = true,
                                    .bindings = bindings,
                                    .draw = draw,
                                    .measure = measure,
                                    .press = press,
                                    .clear = clear};
    PickerView *dialog = view_new(&class, sizeof *dialog, picker->title);
    dialog->view.bindings = picker->mode == PICK_SEVERAL ? marking : nullptr;
    dialog->picker = *picker;
    dialog->editor = editor_new(nullptr);
    dialog->shown = g_ptr_array_new();
    dialog->marked = g_ptr_array_new_null_terminated(0, g_free, true);
    start_at_current(dialog, picker->current ? picker->current : (const char *[]){nullptr});
    if (first) {
        press(&dialog->view, first);
    }
    return &dialog->view;
}
