/* The keys of a form. Which of them there are depends on the selected row. */
#include "tui/forms/form.h"

#include "tui/console/app.h"
#include "tui/console/dialogs.h"
#include "tui/console/general.h"

static Outcome move_to(View *view, int index)
{
    Form *form = (Form *)view;
    int steps = index - form->selected;
    if (field_commit(form)) {
        form_select(form, form->selected + steps);
    }
    return OUTCOME_NONE;
}

/* Past the alternatives to a value that is there. */
void form_go_on(Form *form)
{
    const FormRow *row = form_selected(form);
    bool is_answered = row->kind == ROW_VALUE && row->setting->is_alternative &&
                       outline_get(form->values, row->path);
    int next = form->selected + 1;
    while (is_answered && form_row(form, next)->kind == ROW_VALUE &&
           form_row(form, next)->setting->is_alternative) {
        next++;
    }
    form_select(form, next);
}

static Outcome next(View *view)
{
    const Form *form = (Form *)view;
    return move_to(view, (form->selected + 1) % (int)form->rows->len);
}

static Outcome previous(View *view)
{
    const Form *form = (Form *)view;
    return move_to(view, (form->selected ? form->selected : (int)form->rows->len) - 1);
}

static Outcome next_page(View *view)
{
    const Form *form = (Form *)view;
    return move_to(view, form->selected + form->place.height);
}

static Outcome previous_page(View *view)
{
    const Form *form = (Form *)view;
    return move_to(view, form->selected - form->place.height);
}

static bool finds_a_choice(const Form *form)
{
    const FormRow *row = form_selected(form);
    g_autoptr(GArray) choices =
        row->kind == ROW_VALUE ? offers_for(form, row->setting, row->path) : choices_new();
    for (guint i = 0; i < choices->len; i++) {
        if (strcasestr(g_array_index(choices, Choice, i).value, form->editor->text->str)) {
            return true;
        }
    }
    return false;
}

/* `syd` is no zone, but it finds one. */
static Outcome accept(View *view)
{
    Form *form = (Form *)view;
    if (field_commit(form)) {
        form_go_on(form);
    } else if (finds_a_choice(form)) {
        g_clear_pointer(&form->typing_fault, g_free);
        form_bind(form);
        return field_open(form, &(Press){.code = PRESS_PASTE, .text = form->editor->text->str});
    }
    return OUTCOME_NONE;
}

static Outcome open_field(View *view)
{
    return field_open((Form *)view, nullptr);
}

static Outcome fold(View *view)
{
    Form *form = (Form *)view;
    form_fold(form, form_selected(form), !form_is_unfolded(form, form_selected(form)));
    form_list_rows(form);
    form->reveals_inside = true;
    return OUTCOME_NONE;
}

static bool select_missing(Form *form)
{
    for (int i = 0; i < (int)form->rows->len; i++) {
        const FormRow *row = form_row(form, i);
        g_autofree char *text = field_text(form, row);
        bool is_needed = row->kind == ROW_NAME ||
                         (row->kind == ROW_VALUE && !row->depth && row->setting->required);
        if (is_needed && !*text) {
            form_select(form, i);
            return true;
        }
    }
    return false;
}

static Outcome submit(View *view)
{
    Form *form = (Form *)view;
    if (!field_commit(form)) {
        return OUTCOME_NONE;
    }
    if (select_missing(form)) {
        return outcome_say(ROLE_BAD, "Give the %s first", form_selected(form)->label);
    }
    if (form->class->section) {
        return form_save(form);
    }
    g_autoptr(Doc) values = form_shown_values(form);
    return form->class->submit(form, values);
}

static Outcome leave_now([[maybe_unused]] View *view, [[maybe_unused]] void *data)
{
    return OUTCOME_CLOSE;
}

static Outcome leave(View *view)
{
    Form *form = (Form *)view;
    if (form->typing_fault) {
        return form_take_back(view);
    }
    if (tasks_cancel(view->app->tasks, view)) {
        return OUTCOME_NONE;
    }
    if (!field_is_edited(form) && !form->is_named_by_hand &&
        doc_equal(form->values, form->untouched)) {
        return OUTCOME_CLOSE;
    }
    return OUTCOME_PUSH(
        dialog_confirm(&(Confirm){.title = "Leave", .verb = "discard", .yes = leave_now},
                       "Leave the form, and discard your changes?"));
}

static Outcome switch_preview(View *view)
{
    Form *form = (Form *)view;
    form->shows_only_preview = !form->shows_only_preview && field_commit(form);
    Table *table = form->preview_table;
    table->is_still = !form->shows_only_preview;
    table->selected = table->left = 0;
    form_bind(form);
    return OUTCOME_NONE;
}

static void offer_key(Binding **next_free, ActionId action, Handler run, const char *label)
{
    *(*next_free)++ = (Binding){action, run, label, nullptr};
}

static void bind_field(const Form *form, const FormRow *row, Binding **to)
{
    FieldWay way = field_way(row);
    if (way == WAY_CYCLED) {
        offer_key(to, ACTION_NEXT_CHOICE, field_next_choice, nullptr);
        offer_key(to, ACTION_PREVIOUS_CHOICE, field_previous_choice, nullptr);
    }
    if (way == WAY_CYCLED || field_is_edited(form) || !field_can_open(form)) {
        offer_key(to, ACTION_ACCEPT, accept, "next");
    } else {
        offer_key(to, ACTION_OPEN, open_field, field_is_sql(row) ? "write" : "pick");
    }
    if (field_is_sql(row)) {
        offer_key(to, ACTION_EDITOR, field_edit_outside, nullptr);
    }
    if (way != WAY_TYPED && !row->setting->required && outline_get(form->values, row->path)) {
        offer_key(to, ACTION_REMOVE, field_clear, "clear");
    }
}

static void bind_row(const Form *form, const FormRow *row, Binding **to)
{
    if (entry_behaviour(form, row)) {
        offer_key(to, ACTION_NEXT_CHOICE, field_next_choice, "behaviour");
        offer_key(to, ACTION_PREVIOUS_CHOICE, field_previous_choice, nullptr);
    }
    switch (row->kind) {
    case ROW_GROUP:
    case ROW_ENTRY:
        offer_key(to, ACTION_OPEN, fold, form_is_unfolded(form, row) ? "fold" : "unfold");
        if (row->kind == ROW_ENTRY) {
            offer_key(to, ACTION_REMOVE, entry_remove, nullptr);
        } else if (row->setting->kind != SETTING_DEFINITIONS &&
                   outline_get(form->values, row->path)) {
            offer_key(to, ACTION_REMOVE, field_clear, "clear");
        }
        break;
    case ROW_ADD:
        offer_key(to, ACTION_OPEN, entry_add, "add");
        break;
    case ROW_SUBMIT:
        offer_key(to, ACTION_ACCEPT, submit, form->class->verb ? form->class->verb : "save");
        break;
    default:
        bind_field(form, row, to);
    }
}

void form_bind(Form *form)
{
    Binding *to = form->bindings;
    if (form->shows_only_preview) {
        offer_key(&to, ACTION_DISMISS, switch_preview, "back to the form");
        offer_key(&to, ACTION_PREVIEW, switch_preview, "back");
    } else {
        offer_key(&to, ACTION_SAVE, submit, form->class->verb);
        offer_key(&to, ACTION_LEAVE, leave, form->typing_fault ? "take back" : nullptr);
        bind_row(form, form_selected(form), &to);
        offer_key(&to, ACTION_FORM_HELP, general_help, nullptr);
        const Binding *action = &form->class->action;
        if (action->run && !(action->why_not && action->why_not(&form->view))) {
            *to++ = *action;
        }
        if (form_has_preview(form)) {
            offer_key(&to, ACTION_PREVIEW, switch_preview, nullptr);
        }
        offer_key(&to, ACTION_TAKE_BACK, form_take_back, nullptr);
        offer_key(&to, ACTION_NEXT_FIELD, next, nullptr);
        offer_key(&to, ACTION_PREVIOUS_FIELD, previous, nullptr);
        offer_key(&to, ACTION_PAGE_DOWN, next_page, nullptr);
        offer_key(&to, ACTION_PAGE_UP, previous_page, nullptr);
    }
    *to = (Binding){};
}

static Outcome scroll_preview(Table *table, gunichar code)
{
    int rows = action_has_key(ACTION_DOWN, code) - action_has_key(ACTION_UP, code);
    int pages = action_has_key(ACTION_PAGE_DOWN, code) - action_has_key(ACTION_PAGE_UP, code);
    int ends = action_has_key(ACTION_LAST, code) - action_has_key(ACTION_FIRST, code);
    table_move(table, rows + pages * table->page + ends * table_count(table));
    table_move_sideways(table,
                        action_has_key(ACTION_RIGHT, code) - action_has_key(ACTION_LEFT, code));
    return OUTCOME_UNHANDLED;
}

static Outcome click(Form *form, const Press *press)
{
    Rect place = form->place;
    int index = form->top + press->y - place.y;
    if (press->x >= place.x + place.width || press->y < place.y ||
        press->y >= place.y + place.height || index >= (int)form->rows->len) {
        return OUTCOME_NONE;
    }
    if (index != form->selected) {
        return move_to(&form->view, index);
    }
    form->view.app->press.code = PRESS_ENTER;
    return OUTCOME_UNHANDLED;
}

static Outcome type_in(Form *form, const Press *press)
{
    const FormRow *row = form_selected(form);
    FieldWay way = field_way(row);
    bool is_paste = press->code == PRESS_PASTE;
    bool is_text = is_paste || (press_is_character(press) && press->code != ' ');
    bool has_lines =
        strchr(form->editor->text->str, '\n') || (is_paste && strchr(press->text, '\n'));
    if (way == WAY_TYPED && !(is_text && has_lines && field_is_sql(row))) {
        if (form->typing_replaces && (is_text || press->code == PRESS_DELETE)) {
            editor_set(form->editor, nullptr);
        }
        if (!editor_press(form->editor, press)) {
            return OUTCOME_UNHANDLED;
        }
        form->typing_replaces = false;
        g_clear_pointer(&form->typing_fault, g_free);
        form_bind(form);
        return OUTCOME_NONE;
    }
    return way != WAY_NONE && is_text ? field_open(form, press) : OUTCOME_UNHANDLED;
}

Outcome form_press(View *view, const Press *press)
{
    Form *form = (Form *)view;
    if (form->shows_only_preview) {
        return scroll_preview(form->preview_table, press->code);
    }
    switch (press->code) {
    case PRESS_WHEEL_UP:
    case PRESS_WHEEL_DOWN:
        return move_to(view, form->selected + (press->code == PRESS_WHEEL_UP ? -1 : 1));
    case PRESS_CLICK:
        return click(form, press);
    default:
        return type_in(form, press);
    }
}
