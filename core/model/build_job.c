/* Sources, jobs and flows. */
#include "core/input/parse.h"
#include "core/model/builder.h"

#include <inttypes.h>

bool build_source(Builder *builder, Source *source, const Doc *definition)
{
    static const char *const kinds[] = {"files", "sqlite", "postgres"};
    *source =
        (Source){.name = definition->key, .id = setting_number(definition, SCOPE_SOURCE, "id")};
    size_t stated = 0;
    for (SourceKind kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        if (setting_stated(definition, SCOPE_SOURCE, kinds[kind])) {
            source->kind = kind;
            source->location = build_text(definition, SCOPE_SOURCE, kinds[kind]);
            stated++;
        }
    }
    return stated == 1 || DOC_FAIL(&builder->check, definition,
                                   "a source takes exactly one of files, sqlite and postgres");
}

static Schedule read_schedule(const Doc *definition, SettingScope scope)
{
    const char *text = setting_text(definition, scope, "schedule");
    Schedule schedule;
    return text && schedule_parse(text, &schedule, nullptr) ? schedule : (Schedule){};
}

/* Refuses the first of those settings that is stated. `names` ends in nullptr. */
static bool refuse_stated(const Builder *builder, const Doc *definition, const char *const *names,
                          const char *reason)
{
    for (; *names; names++) {
        const Doc *value = setting_stated(definition, SCOPE_JOB, *names);
        if (value) {
            return DOC_FAIL(&builder->check, value, "%s: remove this setting", reason);
        }
    }
    return true;
}

static bool check_reading(const Builder *builder, const Job *job, const Doc *definition)
{
    const DocCheck *check = &builder->check;
    if (job->entity->kind == ENTITY_CALENDAR) {
        return refuse_stated(
            builder, definition,
            (const char *[]){"files", "table", "query", "keys", "slice", "map", "input", nullptr},
            "a calendar is generated, not read");
    }
    if (!job->source) {
        return DOC_FAIL(check, definition, "the setting 'source' is missing (where it reads)");
    }
    if (job->source->kind == SOURCE_FILES) {
        return refuse_stated(builder, definition,
                             (const char *[]){"table", "query", "keys", "slice", nullptr},
                             "the job's source holds files, not tables") &&
               (job->files ||
                DOC_FAIL(check, definition, "the setting 'files' is missing (such as \"*.csv\")"));
    }
    if (!refuse_stated(builder, definition, (const char *[]){"files", nullptr},
                       "the job's source is a database, which is read by table or query")) {
        return false;
    }
    if (!job->table == !job->query) {
        return DOC_FAIL(check, definition, "a job on a database takes either table or query");
    }
    return !job->keys || job->slice.column ||
           DOC_FAIL(check, doc_get(definition, "keys"),
                    "a key view picks members slice by slice: add a slice");
}

static bool check_map(const Builder *builder, const Job *job)
{
    for (size_t i = 0; i < doc_count(job->map); i++) {
        const Doc *entry = doc_item(job->map, i);
        const Column *column = entity_column(job->entity, entry->key, builder->check.error);
        if (!column) {
            return DOC_BLAME(&builder->check, entry);
        }
        if (column->previous_of) {
            return DOC_FAIL(&builder->check, entry, "Starkeep fills this column: it has no field");
        }
    }
    return true;
}

static bool build_slice(const Builder *builder, Slice *slice, const Doc *definition)
{
    *slice = (Slice){.column = build_text(definition, SCOPE_SLICE, "column"),
                     .every = setting_duration(definition, SCOPE_SLICE, "every"),
                     .lookback = setting_duration(definition, SCOPE_SLICE, "lookback")};
    const Doc *start = doc_get(definition, "start");
    return parse_time(start->text, builder->model->zone, &slice->start, builder->check.error) ||
           DOC_BLAME(&builder->check, start);
}

bool build_job(Builder *builder, Job *job, const Doc *definition)
{
    const DocCheck *check = &builder->check;
    const Doc *entity = doc_get(definition, "entity");
    *job = (Job){
        .name = definition->key,
        .entity = model_entity(builder->model, entity->text, check->error),
        .files = build_text(definition, SCOPE_JOB, "files"),
        .table = build_text(definition, SCOPE_JOB, "table"),
        .query = build_text(definition, SCOPE_JOB, "query"),
        .keys = build_text(definition, SCOPE_JOB, "keys"),
        .map = setting_stated(definition, SCOPE_JOB, "map"),
        .input = setting_stated(definition, SCOPE_JOB, "input"),
        .schedule = read_schedule(definition, SCOPE_JOB),
        .retries = (int)setting_number(definition, SCOPE_JOB, "retries"),
        .retry_after = setting_duration(definition, SCOPE_JOB, "retry_after"),
        .expect_every = setting_duration(definition, SCOPE_JOB, "expect_every"),
        .keep_staging = setting_duration(definition, SCOPE_JOB, "keep_staging"),
        .enabled = setting_flag(definition, SCOPE_JOB, "enabled"),
        .on_failure = build_text(definition, SCOPE_JOB, "on_failure"),
        .before = build_text(definition, SCOPE_JOB, "before"),
        .after = build_text(definition, SCOPE_JOB, "after"),
    };
    if (!job->entity) {
        return DOC_BLAME(check, entity);
    }
    const Doc *source_name = setting_stated(definition, SCOPE_JOB, "source");
    if (source_name) {
        const Source *source = model_source(builder->model, source_name->text, check->error);
        if (!source) {
            return DOC_BLAME(check, source_name);
        }
        job->source = job->entity->kind == ENTITY_CALENDAR ? nullptr : source;
    }
    const Doc *slice = setting_stated(definition, SCOPE_JOB, "slice");
    return (!slice || build_slice(builder, &job->slice, slice)) &&
           check_reading(builder, job, definition) && check_map(builder, job);
}

bool build_flow(Builder *builder, Flow *flow, const Doc *definition)
{
    *flow = (Flow){.name = definition->key,
                   .jobs = setting_list(definition, SCOPE_FLOW, "jobs"),
                   .schedule = read_schedule(definition, SCOPE_FLOW)};
    if (model_job(builder->model, flow->name, nullptr)) {
        return DOC_FAIL(&builder->check, definition, "a job has this name too: rename one of them");
    }
    const Doc *jobs = setting_stated(definition, SCOPE_FLOW, "jobs");
    for (size_t i = 0; flow->jobs[i]; i++) {
        if (!model_job(builder->model, flow->jobs[i], builder->check.error)) {
            return DOC_BLAME(&builder->check, jobs->text ? jobs : doc_item(jobs, i));
        }
    }
    return true;
}

/* The jobs that feed one entity. */
typedef struct {
    const Job *first;
    GHashTable *by_id; /* a job for each source id; a snapshot job where there is one */
} Feeders;

static const Doc *definition_of(const Model *model, const char *section, ptrdiff_t index)
{
    return doc_item(doc_get(model->doc, section), (size_t)index);
}

static bool is_snapshot(const Job *job)
{
    g_autoptr(InputSettings) input = entity_input_settings(job->entity, job, nullptr, nullptr);
    return input && input->feed == FEED_SNAPSHOT;
}

static bool states_id(const Model *model, const Source *source)
{
    return source->kind == SOURCE_WAREHOUSE ||
           setting_stated(definition_of(model, "sources", source - model->sources), SCOPE_SOURCE,
                          "id");
}

static bool add_feeder(const Builder *builder, Feeders *feeders, const Job *job)
{
    const Model *model = builder->model;
    const Doc *definition = definition_of(model, "jobs", job - model->jobs);
    if (!feeders->first) {
        *feeders = (Feeders){job, g_hash_table_new(g_int64_hash, g_int64_equal)};
    }
    const Source *source = job->source, *other = feeders->first->source;
    if (source != other && !(states_id(model, source) && states_id(model, other))) {
        return DOC_FAIL(&builder->check, definition,
                        "the sources %s and %s both feed %s, so each must state its id: the same "
                        "id if they share members, different ids if not",
                        other->name, source->name, job->entity->name);
    }
    const Job *rival = g_hash_table_lookup(feeders->by_id, &source->id);
    if (!rival || !is_snapshot(rival)) {
        g_hash_table_insert(feeders->by_id, (void *)&source->id, (void *)job);
        return true;
    }
    return !is_snapshot(job) ||
           DOC_FAIL(&builder->check, definition,
                    "the jobs %s and %s both load snapshots of %s under the source id %" PRId64
                    ", so each would close the other's members: use sources with different ids, "
                    "or input: {feed: changes}",
                    rival->name, job->name, job->entity->name, source->id);
}

static bool ids_meet(const Lookup *lookup, GHashTable *of_fact, GHashTable *of_target)
{
    if (lookup->source_id) {
        return g_hash_table_contains(of_target, &lookup->source_id);
    }
    GHashTableIter ids;
    g_hash_table_iter_init(&ids, of_fact);
    for (void *id; g_hash_table_iter_next(&ids, &id, nullptr);) {
        if (g_hash_table_contains(of_target, id)) {
            return true;
        }
    }
    return false;
}

static bool check_lookups(const Builder *builder, const Feeders *feeders, size_t index)
{
    const Model *model = builder->model;
    const Entity *fact = &model->entities[index];
    for (size_t i = 0; feeders[index].first && i < fact->lookup_count; i++) {
        const Lookup *lookup = &fact->lookups[i];
        const Feeders *target = &feeders[lookup->target - model->entities];
        if (target->first && !ids_meet(lookup, feeders[index].by_id, target->by_id)) {
            const Doc *definition = definition_of(model, "entities", (ptrdiff_t)index);
            return DOC_FAIL(&builder->check, doc_item(doc_get(definition, "lookups"), i),
                            "it would never find a member, because %s is loaded under another "
                            "source id: set `source: %s` on this look-up",
                            lookup->target->name, target->first->source->name);
        }
    }
    return true;
}

bool build_check_source_ids(Builder *builder)
{
    const Model *model = builder->model;
    if (!model->entity_count) {
        return true;
    }
    g_autofree Feeders *feeders = g_new0(Feeders, model->entity_count);
    bool ok = true;
    for (size_t i = 0; ok && i < model->job_count; i++) {
        const Job *job = &model->jobs[i];
        ok = !job->source || add_feeder(builder, &feeders[job->entity - model->entities], job);
    }
    for (size_t i = 0; ok && i < model->entity_count; i++) {
        ok = check_lookups(builder, feeders, i);
    }
    for (size_t i = 0; i < model->entity_count; i++) {
        g_clear_pointer(&feeders[i].by_id, g_hash_table_unref);
    }
    return ok;
}
