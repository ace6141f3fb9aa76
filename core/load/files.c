#include "core/load/files.h"

#include "core/calendar/calendar.h"
#include "core/input/parse.h"
#include "core/model/names.h"
#include "core/zone.h"
#include "db/cancel.h"

static int compare_files(const void *left, const void *right)
{
    const DatedFile *a = left, *b = right;
    return COMPARE(a->as_of == INSTANT_NONE ? INSTANT_NEVER : a->as_of,
                   b->as_of == INSTANT_NONE ? INSTANT_NEVER : b->as_of);
}

void files_sort(GArray *files)
{
    g_array_sort(files, compare_files);
}

bool files_check_whole(const GArray *files, size_t index, GError **error)
{
    const DatedFile *file = &g_array_index(files, DatedFile, index), *twin = nullptr;
    if (index > 0 && file[-1].as_of == file->as_of) {
        twin = file - 1;
    } else if (index + 1 < files->len && file[1].as_of == file->as_of) {
        twin = file + 1;
    }
    return !twin ||
           FAIL(error,
                "%s and %s %s, so they may be parts of one snapshot, and each would close the "
                "other's members: join them, load them as `changes`, or use --force",
                file->path, twin->path,
                file->as_of == INSTANT_NONE ? "have no date in their names"
                                            : "have the same as-of time");
}

typedef struct {
    const FilesRequest *request;
    const GArray *files;
    size_t index;
} FileLoad;

static bool open_file(void *context, const InputOptions *options, GArray *parts, GError **error)
{
    const FileLoad *load = context;
    if (options->settings->feed == FEED_SNAPSHOT && !load->request->force &&
        !files_check_whole(load->files, load->index, error)) {
        return false;
    }
    LoadPart part = {.input = input_open(g_array_index(load->files, DatedFile, load->index).path,
                                         options, error)};
    if (part.input) {
        g_array_append_val(parts, part);
    }
    return part.input != nullptr;
}

static RunRequest run_request(const FilesRequest *request, const char *from_repository)
{
    return (RunRequest){.entity = request->entity,
                        .from_repository = from_repository,
                        .slice_start = INSTANT_NONE,
                        .slice_end = INSTANT_NONE,
                        .dry_run = request->dry_run,
                        .progress = request->progress,
                        .context = request->context};
}

static Doc *describe_call(const FilesRequest *request, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, nullptr);
    if (strcmp(path, "-") == 0 || !g_utf8_validate(absolute, -1, nullptr)) {
        return nullptr;
    }
    Doc *call = doc_map();
    doc_set(call, "file", doc_text(absolute));
    if (request->as_of != INSTANT_NONE) {
        char time[INSTANT_TEXT_SIZE];
        instant_format(request->as_of, time);
        doc_set(call, "as_of", doc_text(time));
    }
    if (request->source) {
        doc_set(call, "source", doc_text(request->source));
    }
    if (request->key) {
        g_autofree char *key = g_strjoinv(",", (GStrv)request->key);
        doc_set(call, "key", doc_text(key));
    }
    if (doc_count(request->overrides)) {
        doc_set(call, "input", doc_copy(request->overrides));
    }
    return call;
}

static void report(const FilesRequest *request, const char *input, const RunResult *result,
                   const GError *failure)
{
    if (request->finished) {
        request->finished(request->context, input, result, failure);
    }
}

static void load_file(Warehouse *warehouse, FileLoad *load)
{
    const FilesRequest *files = load->request;
    const DatedFile *file = &g_array_index(load->files, DatedFile, load->index);
    g_autoptr(Doc) call = describe_call(files, file->path);
    LoadRequest request = {
        .run =
            run_request(files, input_path_is_html(file->path) ? "EXTERNAL_HTML" : "EXTERNAL FILE"),
        .overrides = files->overrides,
        .source = files->source,
        .as_of = file->as_of,
        .key = files->key,
        .force = files->force,
        .open = open_file,
        .context = load,
    };
    request.run.input = file->path;
    request.run.call = call;
    request.run.slice_start = file->as_of;
    g_auto(RunResult) result = {};
    g_autoptr(GError) failure = nullptr;
    load_run(warehouse, &request, &result, &failure);
    report(files, file->path, &result, failure);
}

static bool load_calendar(Warehouse *warehouse, const FilesRequest *request, GError **error)
{
    if (request->paths && request->paths[0]) {
        return FAIL_AS(error, ERROR_USAGE, "%s is a calendar, and is loaded without a file",
                       request->entity);
    }
    RunRequest run = run_request(request, "WAREHOUSE");
    g_auto(RunResult) result = {};
    g_autoptr(GError) failure = nullptr;
    calendar_load(warehouse, &run, &result, &failure);
    report(request, request->entity, &result, failure);
    return true;
}

static bool names_key_part(const Column *column, const char *name)
{
    g_autofree char *given = field_name_normal(name), *own = field_name_normal(column->name);
    bool same = strcmp(given, own) == 0;
    for (size_t i = 0; column->from && column->from[i]; i++) {
        g_autofree char *field = field_name_normal(column->from[i]);
        same |= strcmp(given, field) == 0;
    }
    return same;
}

static bool check_key(const Entity *entity, const char *const *key, GError **error)
{
    size_t matched = 0;
    for (size_t part = 0; part < entity->key_count; part++) {
        for (size_t i = 0; key[i]; i++) {
            matched += names_key_part(&entity->columns[entity->key[part]], key[i]);
        }
    }
    return (matched == entity->key_count && matched == g_strv_length((GStrv)key)) ||
           FAIL(error, "%s exists with another key: leave out --key, or load into a new entity",
                entity->name);
}

static bool check_request(const Model *model, const Entity *entity, const FilesRequest *request,
                          GError **error)
{
    if (!entity && !request->key) {
        return FAIL(error, "there is no entity '%s': to create it from the file, add --key FIELD",
                    request->entity);
    }
    if (!request->paths || !request->paths[0]) {
        return FAIL_AS(error, ERROR_USAGE, "name a file to load, or `-` for standard input");
    }
    return (entity ? !request->key || check_key(entity, request->key, error)
                   : name_check(request->entity, error)) &&
           (!request->source || model_source(model, request->source, error));
}

static GArray *date_files(const Model *model, const Entity *entity, const FilesRequest *request,
                          GError **error)
{
    g_autoptr(InputSettings) settings =
        entity_input_settings(entity, nullptr, request->overrides, error);
    g_autoptr(GTimeZone) zone = nullptr;
    if (!settings || (settings->timezone && !zone_open(settings->timezone, &zone, error))) {
        return nullptr;
    }
    GArray *files = g_array_new(FALSE, FALSE, sizeof(DatedFile));
    for (const char *const *path = request->paths; *path; path++) {
        DatedFile file = {*path, request->as_of};
        if (file.as_of == INSTANT_NONE) {
            file.as_of = parse_file_time(*path, settings->timezone ? zone : model->zone);
        }
        g_array_append_val(files, file);
    }
    files_sort(files);
    return files;
}

bool load_files(Warehouse *warehouse, const FilesRequest *request, GError **error)
{
    if (!warehouse_refresh(warehouse, error)) {
        return false;
    }
    const Model *model = warehouse->model;
    const Entity *entity = model_entity(model, request->entity, nullptr);
    if (entity && entity->kind == ENTITY_CALENDAR) {
        return load_calendar(warehouse, request, error);
    }
    g_autoptr(GArray) files = check_request(model, entity, request, error)
                                  ? date_files(model, entity, request, error)
                                  : nullptr;
    for (size_t i = 0; files && i < files->len; i++) {
        if (!cancel_check(error)) {
            return false;
        }
        load_file(warehouse, &(FileLoad){request, files, i});
    }
    return files != nullptr;
}
