#include "tui/forms/sql_dialog.h"

#include "db/error.h"
#include "tui/console/dialogs.h"
#include "tui/console/frame.h"
#include "tui/widgets/text_area.h"

#include <glib/gstdio.h>
#include <unistd.h>

constexpr int WIDEST = 110;
constexpr int LEAST_ROWS = 12;
constexpr int FOOT_ROWS = 2;

typedef struct {
    View view;
    TextArea *area;
    const char *help;
    SqlTaker take;
} SqlDialog;

static bool run_editor(const char *path, GError **error)
{
    const char *arguments[] = {"/bin/sh", "-c", "eval \"exec ${VISUAL:-${EDITOR:-vi}}\" '\"$0\"'",
                               path, nullptr};
    int status;
    return g_spawn_sync(nullptr, (char **)arguments, nullptr, G_SPAWN_CHILD_INHERITS_STDIN, nullptr,
                        nullptr, nullptr, nullptr, &status, error) &&
           (g_spawn_check_wait_status(status, nullptr) ||
            FAIL(error, "The editor failed, so the text is as it was. $EDITOR says which to use."));
}

char *sql_edit_outside(const char *text, GError **error)
{
    g_autofree char *path = nullptr, *edited = nullptr;
    int file = g_file_open_tmp("starkeep-XXXXXX.sql", &path, error);
    if (file < 0) {
        return nullptr;
    }
    close(file);
    size_t length = 0;
    g_autofree char *lines = g_strconcat(text, *text ? "\n" : "", nullptr);
    bool ok = g_file_set_contents_full(path, lines, -1, G_FILE_SET_CONTENTS_NONE, 0600, error) &&
              run_editor(path, error) && g_file_get_contents(path, &edited, &length, error);
    g_unlink(path);
    return ok ? g_strchomp(g_utf8_make_valid(edited, (gssize)length)) : nullptr;
}

static Outcome edit_outside(View *view)
{
    SqlDialog *dialog = (SqlDialog *)view;
    g_autoptr(GError) error = nullptr;
    g_autofree char *text = text_area_text(dialog->area);
    g_autofree char *edited = sql_edit_outside(text, &error);
    if (!edited) {
        return outcome_error(error);
    }
    text_area_free(dialog->area);
    dialog->area = text_area_new(edited);
    return OUTCOME_NONE;
}

static Outcome open_editor([[maybe_unused]] View *view)
{
    return (Outcome){.outside = edit_outside};
}

static Outcome done(View *view)
{
    SqlDialog *dialog = (SqlDialog *)view;
    g_autofree char *text = text_area_text(dialog->area);
    return dialog_answer(dialog->take(view->below, text));
}

static Outcome press(View *view, const Press *input)
{
    if (action_has_key(ACTION_SAVE, input->code)) {
        return done(view);
    }
    return text_area_press(((SqlDialog *)view)->area, input) ? OUTCOME_NONE : OUTCOME_UNHANDLED;
}

static void measure(View *view, int *width, int *height)
{
    int lines = (int)((SqlDialog *)view)->area->lines->len;
    *width = MIN(*width, WIDEST);
    *height = MIN(*height, MAX(lines, LEAST_ROWS) + FOOT_ROWS);
}

static void draw(View *view, Canvas *canvas, Rect area)
{
    SqlDialog *dialog = (SqlDialog *)view;
    Rect foot = rect_take_bottom(&area, area.height > FOOT_ROWS ? FOOT_ROWS : 0);
    if (foot.height) {
        frame_rule(canvas, foot, nullptr);
        canvas_text(canvas, foot.x, foot.y + 1, foot.width, ROLE_MUTED, dialog->help);
    }
    text_area_draw(dialog->area, canvas, area);
}

static void clear(View *view)
{
    text_area_free(((SqlDialog *)view)->area);
}

View *sql_dialog_new(const char *title, const char *help, const char *text, const Press *first,
                     SqlTaker take)
{
    static const Binding bindings[] = {
        {.action = ACTION_DISMISS, .run = done, .label = "keep it and go back"},
        {.action = ACTION_EDITOR, .run = open_editor},
        {},
    };
    static const ViewClass class = {.shape = VIEW_DIALOG,
                                    .modal = true,
                                    .bindings = bindings,
                                    .draw = draw,
                                    .measure = measure,
                                    .press = press,
                                    .clear = clear};
    SqlDialog *dialog = view_new(&class, sizeof *dialog, title);
    dialog->area = text_area_new(text);
    dialog->help = help;
    dialog->take = take;
    if (first) {
        text_area_press(dialog->area, first);
    }
    return &dialog->view;
}
