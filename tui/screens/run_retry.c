/* Trying a run again, with the command that would start it. */
#include "tui/screens/runs.h"

#include "tui/console/app.h"
#include "tui/console/dialogs.h"
#include "tui/console/launch.h"

#include <inttypes.h>

static void add_flag(GStrvBuilder *words, const char *flag, const char *value, const char *ending)
{
    if (value) {
        g_autofree char *word = g_strconcat(flag, "=", value, ending, nullptr);
        g_strv_builder_add(words, word);
    }
}

/* A list goes as YAML on one line. */
static char *setting_text(const Doc *setting)
{
    GString *text = g_string_new(setting->key);
    g_string_append_c(text, '=');
    if (setting->kind == DOC_TEXT) {
        return g_string_free(g_string_append(text, setting->text ? setting->text : ""), false);
    }
    g_string_append_c(text, '[');
    for (size_t i = 0; i < doc_count(setting); i++) {
        g_autoptr(GString) item = g_string_new(doc_item(setting, i)->text);
        g_string_replace(item, "'", "''", 0);
        g_string_append_printf(text, "%s'%s'", i ? ", " : "", item->str);
    }
    return g_string_free(g_string_append_c(text, ']'), false);
}

static bool add_load(GStrvBuilder *words, const LoggedRun *run)
{
    g_autoptr(Doc) call = doc_parse(run->call, strlen(run->call), nullptr, nullptr);
    if (!doc_get_text(call, "file")) {
        return false;
    }
    g_strv_builder_add_many(words, "load", run->entity, doc_get_text(call, "file"), nullptr);
    add_flag(words, "--as-of", doc_get_text(call, "as_of"), "Z");
    add_flag(words, "--source", doc_get_text(call, "source"), "");
    add_flag(words, "--key", doc_get_text(call, "key"), "");
    const Doc *input = doc_get(call, "input");
    for (size_t i = 0; i < doc_count(input); i++) {
        g_autofree char *setting = setting_text(doc_item(input, i));
        add_flag(words, "--input", setting, "");
    }
    return true;
}

/* nullptr where its input can't be read again, as that of a pipe can't. */
static GStrv command_of(View *view, bool force)
{
    const LoggedRun *run = run_of(view);
    const Entity *entity =
        run->entity ? model_entity(app_model(view->app), run->entity, nullptr) : nullptr;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    if (run->job) {
        g_strv_builder_add_many(words, "run", run->job, nullptr);
    } else if (entity && entity->kind == ENTITY_CALENDAR) {
        g_strv_builder_add_many(words, "load", entity->name, nullptr);
    } else if (!run->call || !add_load(words, run)) {
        return nullptr;
    }
    if (force) {
        g_strv_builder_add(words, "--force");
    }
    return g_strv_builder_end(words);
}

const char *run_why_not_retry(View *view)
{
    const char *reason = run_needs_own(view);
    if (reason) {
        return reason;
    }
    RunStatus status = run_of(view)->status;
    if (status == RUN_RUNNING || status == RUN_DONE) {
        return status == RUN_DONE ? "it is done" : "it is still running";
    }
    g_auto(GStrv) command = command_of(view, false);
    return command ? nullptr : "its input can't be read again";
}

Outcome run_retry(View *view)
{
    g_autofree char *label = g_strdup_printf("Retry of run %" PRId64, run_of(view)->run_no);
    g_auto(GStrv) command = command_of(view, false);
    return launch_start(view->app, &(Launch){label, (const char *const *)command, false});
}

static Outcome force_confirmed(View *view, void *command)
{
    return launch_start(view->app, &(Launch){"Forced run", command, false});
}

Outcome run_ask_to_force(const char *name, GStrv command)
{
    return OUTCOME_PUSH(dialog_confirm(
        &(Confirm){"Force", "run", force_confirmed, command, (GDestroyNotify)g_strfreev},
        "Run %s without its guards?\n\nIt then loads even an input that closes most members, or "
        "that is mostly rejected.",
        name));
}

Outcome run_force(View *view)
{
    return run_ask_to_force(run_of(view)->mapping, command_of(view, true));
}
