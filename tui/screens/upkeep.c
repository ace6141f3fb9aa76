#include "tui/screens/upkeep.h"

#include "core/copy/copy.h"
#include "core/repair/reset.h"
#include "core/store/apply.h"
#include "core/store/layout.h"
#include "tui/console/app.h"
#include "tui/console/change.h"
#include "tui/console/dialogs.h"
#include "tui/console/launch.h"
#include "tui/screens/files.h"
#include "tui/widgets/figures.h"

constexpr int MOST_CHANGES_LISTED = 8;

static char *ask_reset(Warehouse *warehouse, const Subject *subject, GError **error)
{
    const Entity *entity = model_entity(warehouse->model, subject->entity, error);
    g_autoptr(Layout) layout =
        entity ? layout_read(warehouse->db, warehouse->model, entity, error) : nullptr;
    if (!layout) {
        return nullptr;
    }
    return g_strdup_printf("Empty %s, which has %s?\n\nIts jobs start over, and facts that look it "
                           "up fall back to -99 until it is loaded again. This can't be undone.",
                           entity->name, figure_counted(layout->versions, "row").text);
}

static char *perform_reset(Warehouse *warehouse, const Subject *subject, GError **error)
{
    int64_t removed;
    if (!reset_entity(warehouse, subject->entity, &removed, error)) {
        return nullptr;
    }
    return g_strdup_printf("Emptied %s of %s", subject->entity,
                           figure_counted(removed, "row").text);
}

Outcome upkeep_reset(View *view, const char *entity)
{
    static const Change change = {"Reset", "reset", ask_reset, false, perform_reset};
    return change_propose(view, &change, &(Subject){.entity = entity});
}

static char *ask_drop(Warehouse *warehouse, const Subject *subject, GError **error)
{
    g_auto(Dropped) dropped = {};
    if (!drop_plan(warehouse, (DropKind)subject->number, subject->name, &dropped, error)) {
        return nullptr;
    }
    if (dropped.kind != DROP_ENTITY && dropped.kind != DROP_COLUMN) {
        return g_strdup_printf("Drop the %s?\n\nLoaded rows stay as they are.", dropped.what);
    }
    return g_strdup_printf("Drop the %s, with %s%s?\n\nThis can't be undone.", dropped.what,
                           dropped.kind == DROP_COLUMN ? "its values in " : "",
                           figure_counted(dropped.rows, "row").text);
}

static char *perform_drop(Warehouse *warehouse, const Subject *subject, GError **error)
{
    g_auto(Dropped) dropped = {};
    bool ok = drop_definition(warehouse, (DropKind)subject->number, subject->name, &dropped, error);
    return ok ? g_strconcat("Dropped the ", dropped.what, nullptr) : nullptr;
}

Outcome upkeep_drop(View *view, DropKind kind, const char *name)
{
    static const Change change = {"Drop", "drop", ask_drop, false, perform_drop};
    return change_propose(view, &change, &(Subject){.name = name, .number = kind});
}

static Outcome ask_for_file(const char *label, const char *text,
                            Outcome (*accept)(View *view, const char *text, void *data))
{
    return OUTCOME_PUSH(
        dialog_prompt(&(Prompt){.label = label, .text = text, .hint = "a file", .accept = accept}));
}

static Outcome backup_to(View *view, const char *text, [[maybe_unused]] void *data)
{
    g_autofree char *path = files_expand(text);
    return launch_start(
        view->app, &(Launch){"Backup", (const char *[]){"backup", "--", path, nullptr}, false});
}

Outcome upkeep_backup(View *view)
{
    Figure now = figure_time(instant_now(), app_model(view->app));
    g_autofree char *name = g_strdup_printf("backup_%.10s.db", now.text);
    return ask_for_file("back up to", name, backup_to);
}

static char *perform_copy(Warehouse *warehouse, const Subject *subject, GError **error)
{
    g_auto(Copy) copy = {};
    if (!copy_warehouse(warehouse, subject->file, &copy, error)) {
        return nullptr;
    }
    guint left = copy.left ? copy.left->len : 0;
    return g_strdup_printf("Copied and verified %s to %s%s", figure_counted(copy.rows, "row").text,
                           copy.label,
                           left ? "; tables and views that aren't Starkeep's were left out" : "");
}

/* Not a process of its own, whose arguments other users could read: a URL may hold a password. */
static Outcome copy_to(View *view, const char *text, [[maybe_unused]] void *data)
{
    static const Change change = {.perform = perform_copy};
    g_autofree char *target = files_expand(text);
    return change_propose(view, &change, &(Subject){.file = target});
}

Outcome upkeep_copy([[maybe_unused]] View *view)
{
    return OUTCOME_PUSH(
        dialog_prompt(&(Prompt){.label = "copy to",
                                .hint = "postgresql://user@host/database, or a new file",
                                .accept = copy_to}));
}

static bool write_model(Task *task, Warehouse *warehouse, void *path, GError **error)
{
    FILE *file = files_create(path, error);
    if (!file) {
        return false;
    }
    g_autofree char *yaml = doc_to_yaml(warehouse->model->doc);
    fputs(yaml, file);
    task_report(task, "Wrote the model to %s", (const char *)path);
    return files_finish(file, path, true, error);
}

static Outcome export_to(View *view, const char *text, [[maybe_unused]] void *data)
{
    static const TaskClass class = {.queue = TASK_LONG, .work = write_model, .free = g_free};
    task_start(view, &class, files_expand(text));
    return OUTCOME_NONE;
}

Outcome upkeep_export_model([[maybe_unused]] View *view)
{
    return ask_for_file("write the model to", "model.yml", export_to);
}

static char *apply_file(Warehouse *warehouse, const char *path, GError **error)
{
    g_autoptr(Doc) doc = doc_read_file(path, error);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func(g_free);
    if (!doc ||
        !apply_model(warehouse, doc, &(ApplyOptions){path, folder, false}, changes, error)) {
        return nullptr;
    }
    GString *text = g_string_new(nullptr);
    g_string_printf(text, "%s: %s", path, figure_counted(changes->len, "change").text);
    for (guint i = 0; i < MIN(changes->len, MOST_CHANGES_LISTED); i++) {
        g_string_append_printf(text, "%s%s", i ? "; " : ": ",
                               (char *)g_ptr_array_index(changes, i));
    }
    return g_string_free(g_string_append(text, changes->len > MOST_CHANGES_LISTED ? "; …" : ""),
                         false);
}

static char *perform_apply(Warehouse *warehouse, const Subject *subject, GError **error)
{
    return apply_file(warehouse, subject->file, error);
}

static Outcome apply_from(View *view, const char *text, [[maybe_unused]] void *data)
{
    static const Change change = {.perform = perform_apply};
    g_autofree char *path = files_expand(text);
    return change_propose(view, &change, &(Subject){.file = path});
}

Outcome upkeep_apply_model([[maybe_unused]] View *view)
{
    return ask_for_file("apply", nullptr, apply_from);
}
