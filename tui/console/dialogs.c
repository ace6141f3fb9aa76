#include "tui/console/dialogs.h"

#include "tui/console/general.h"
#include "tui/widgets/editor.h"

constexpr int QUESTION_WIDTH = 60;

Outcome dialog_answer(Outcome outcome)
{
    outcome.close_below = outcome.close;
    outcome.close = true;
    return outcome;
}

typedef struct {
    View view;
    Confirm confirm;
    Prose *question;
    Binding bindings[3];
} ConfirmView;

static void confirm_measure(View *view, int *width, int *height)
{
    *width = MIN(*width, QUESTION_WIDTH);
    int wanted = prose_height(((ConfirmView *)view)->question, *width);
    *height = MIN(*height, wanted);
}

static void confirm_draw(View *view, Canvas *canvas, Rect area)
{
    prose_draw(((ConfirmView *)view)->question, canvas, area, 0);
}

static Outcome confirm_yes(View *view)
{
    const Confirm *confirm = &((ConfirmView *)view)->confirm;
    return dialog_answer(confirm->yes(view->below, confirm->data));
}

static void confirm_clear(View *view)
{
    ConfirmView *dialog = (ConfirmView *)view;
    prose_free(dialog->question);
    if (dialog->confirm.free) {
        dialog->confirm.free(dialog->confirm.data);
    }
}

View *dialog_confirm(const Confirm *confirm, const char *format, ...)
{
    static const ViewClass class = {.shape = VIEW_DIALOG,
                                    .modal = true,
                                    .draw = confirm_draw,
                                    .measure = confirm_measure,
                                    .clear = confirm_clear};
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *question = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    ConfirmView *dialog = view_new(&class, sizeof *dialog, confirm->title);
    dialog->confirm = *confirm;
    dialog->bindings[0] = (Binding){ACTION_YES, confirm_yes, confirm->verb, nullptr};
    dialog->bindings[1] = (Binding){ACTION_NO, general_close, nullptr, nullptr};
    dialog->view.bindings = dialog->bindings;
    dialog->question = prose_new();
    prose_add(dialog->question, ROLE_PLAIN, "%s\n\n", question);
    prose_add(dialog->question, ROLE_HEADING, "y");
    prose_add(dialog->question, ROLE_BAD, " %s", confirm->verb);
    prose_add(dialog->question, ROLE_HEADING, "    n");
    prose_add(dialog->question, ROLE_PLAIN, " no");
    return &dialog->view;
}

typedef struct {
    View view;
    Prompt prompt;
    char *first_text, *hint;
    Editor *editor;
} PromptView;

static void prompt_draw(View *view, Canvas *canvas, Rect area)
{
    PromptView *dialog = (PromptView *)view;
    int x = canvas_text(canvas, area.x, area.y, area.width / 2, ROLE_HEADING, view->title) + 1;
    int width = area.x + area.width - x;
    if (!dialog->editor->text->len && dialog->hint) {
        canvas_text(canvas, x, area.y, width, ROLE_MUTED, dialog->hint);
    }
    editor_draw(dialog->editor, canvas, x, area.y, width);
}

static void prompt_tell(PromptView *dialog)
{
    if (dialog->prompt.changed) {
        dialog->prompt.changed(dialog->view.below, dialog->editor->text->str);
    }
}

static Outcome prompt_press(View *view, const Press *press)
{
    PromptView *dialog = (PromptView *)view;
    size_t length = dialog->editor->text->len;
    if (!editor_press(dialog->editor, press)) {
        return OUTCOME_UNHANDLED;
    }
    if (dialog->editor->text->len != length) {
        prompt_tell(dialog);
    }
    return OUTCOME_NONE;
}

static Outcome prompt_accept(View *view)
{
    PromptView *dialog = (PromptView *)view;
    if (!dialog->prompt.accept) {
        return OUTCOME_CLOSE;
    }
    Outcome outcome =
        dialog->prompt.accept(view->below, dialog->editor->text->str, dialog->prompt.data);
    return outcome.message && outcome.role == ROLE_BAD ? outcome : dialog_answer(outcome);
}

static Outcome prompt_dismiss(View *view)
{
    PromptView *dialog = (PromptView *)view;
    editor_set(dialog->editor, dialog->first_text);
    prompt_tell(dialog);
    return OUTCOME_CLOSE;
}

static void prompt_clear(View *view)
{
    PromptView *dialog = (PromptView *)view;
    editor_free(dialog->editor);
    g_free(dialog->first_text);
    g_free(dialog->hint);
    if (dialog->prompt.free) {
        dialog->prompt.free(dialog->prompt.data);
    }
}

View *dialog_prompt(const Prompt *prompt)
{
    static const Binding bindings[] = {
        {.action = ACTION_ACCEPT, .run = prompt_accept},
        {.action = ACTION_DISMISS, .run = prompt_dismiss, .label = "cancel"},
        {},
    };
    static const ViewClass class = {.shape = VIEW_LINE,
                                    .modal = true,
                                    .bindings = bindings,
                                    .draw = prompt_draw,
                                    .press = prompt_press,
                                    .clear = prompt_clear};
    PromptView *dialog = view_new(&class, sizeof *dialog, prompt->label);
    dialog->prompt = *prompt;
    dialog->first_text = g_strdup(prompt->text);
    dialog->hint = g_strdup(prompt->hint);
    dialog->editor = editor_new(prompt->text);
    return &dialog->view;
}
