#include "core/calendar/calendar.h"

#include "core/calendar/day.h"
#include "core/calendar/holidays.h"
#include "core/load/writer.h"
#include "core/lookup/rekey.h"
#include "core/zone.h"
#include "db/sql.h"

constexpr int CALENDAR_SOURCE_ID = 1;
constexpr int DAYS_PER_STEP = 1024;

enum { STORED_DATE, STORED_HOLIDAY };

typedef struct {
    Run *run;
    Writer *writer;
    GHashTable *holidays;
    const Batch *stored; /* the days that are there, in order */
    Instant first, last; /* the span that the calendar should have */
} Filling;

static Instant last_day(const Run *run)
{
    const CalendarSettings *settings = &run->layout->entity->calendar;
    if (!settings->ahead_years) {
        return settings->end;
    }
    Instant today = instant_midnight(zone_to_wall(run->layout->model->zone, run->started));
    Instant ahead = instant_add_months(today, 12 * settings->ahead_years);
    return CLAMP(ahead, settings->end, instant_of_date((CivilDate){9999, 12, 31}));
}

static Batch *select_stored(Db *db, const Entity *entity, GError **error)
{
    const char *id = entity->system[SYSTEM_SURROGATE];
    g_autofree char *sql = sql_format("SELECT %N, %N FROM %N WHERE %N > 0 ORDER BY %N",
                                      entity->columns[CALENDAR_DATE].name,
                                      entity->columns[CALENDAR_HOLIDAY].name, entity->name, id, id);
    return db_select(db, "ds", sql, DB_NO_ARGS, error);
}

/* `stored` is the day's row of Filling.stored, or nullptr. */
static void write_day(const Filling *filling, Instant day, const Value *stored, Arena *arena)
{
    Run *run = filling->run;
    const Layout *layout = run->layout;
    int64_t id = calendar_day_id(day);
    Value holiday = value_text(g_hash_table_lookup(filling->holidays, GINT_TO_POINTER((int)id)));
    if (stored ? value_equal(&stored[STORED_HOLIDAY], &holiday)
               : day < filling->first || day > filling->last) {
        return;
    }
    Value row[CALENDAR_WIDTH + SYSTEM_COUNT];
    arena_reset(arena);
    calendar_day(&layout->entity->calendar, day, arena, row + layout_column_place(0));
    row[layout_column_place(CALENDAR_HOLIDAY)] = holiday;
    row[layout->system[SYSTEM_SURROGATE]] = value_integer(id);
    row[layout->system[SYSTEM_SOURCE_ID]] = value_integer(CALENDAR_SOURCE_ID);
    row[layout->system[SYSTEM_RUN_NO]] = value_integer(run->run_no);
    row[layout->system[SYSTEM_UPDATED_AT]] = value_timestamp(run->started);
    if (stored) {
        writer_update(filling->writer, STORE_VERSIONS, row);
        run->result->counts.updated++;
    } else {
        writer_insert(filling->writer, STORE_VERSIONS, row);
        run->result->counts.inserted++;
    }
}

/* Goes over the wanted and the stored days alike: holidays may change outside the span too. */
static bool write_days(const Filling *filling, GError **error)
{
    const Batch *stored = filling->stored;
    Instant first = filling->first, last = filling->last;
    if (stored->count) {
        first = MIN(first, batch_row(stored, 0)[STORED_DATE].integer);
        last = MAX(last, batch_row(stored, stored->count - 1)[STORED_DATE].integer);
    }
    g_auto(Arena) arena = {};
    int64_t count = (last - first) / INSTANT_DAY + 1;
    size_t next = 0;
    bool ok = true;
    for (int64_t i = 0; ok && i < count; i++) {
        Instant day = first + i * INSTANT_DAY;
        bool is_stored =
            next < stored->count && batch_row(stored, next)[STORED_DATE].integer == day;
        write_day(filling, day, is_stored ? batch_row(stored, next++) : nullptr, &arena);
        ok = i % DAYS_PER_STEP ||
             (writer_step(filling->writer, error) &&
              run_progress(filling->run, "writing", i, (double)i / (double)count, error));
    }
    return ok && writer_finish(filling->writer, error);
}

static bool fill(Run *run, [[maybe_unused]] void *context, GError **error)
{
    if (!run_open_entity(run, error)) {
        return false;
    }
    Db *db = run->warehouse->db;
    Layout *layout = run->layout;
    const Entity *entity = layout->entity;
    if (entity->kind != ENTITY_CALENDAR) {
        return FAIL(error, "%s isn't a calendar: name a file to load into it", entity->name);
    }
    g_autoptr(GHashTable) holidays =
        holidays_read(entity->calendar.holidays, db_spill_folder(db), error);
    g_autoptr(Batch) stored = holidays ? select_stored(db, entity, error) : nullptr;
    if (!stored) {
        return false;
    }
    bool dry_run = run->request->dry_run;
    g_autoptr(Writer) writer =
        writer_new(dry_run ? nullptr : db, layout, run->run_no, (WriterHook){});
    Filling filling = {run, writer, holidays, stored, entity->calendar.start, last_day(run)};
    if (!write_days(&filling, error)) {
        return false;
    }
    RunResult *result = run->result;
    result->counts.read = (filling.last - filling.first) / INSTANT_DAY + 1;
    result->has_news = result->counts.inserted || result->counts.updated;
    layout->members += result->counts.inserted;
    layout->versions += result->counts.inserted;
    return dry_run || !result->counts.inserted ||
           rekey_facts_of(run->warehouse, entity,
                          &(TargetChange){.since = INSTANT_NEVER, .has_arrivals = true},
                          &result->rekeyed, error);
}

bool calendar_load(Warehouse *warehouse, const RunRequest *request, RunResult *result,
                   GError **error)
{
    return run_perform(warehouse, request, fill, nullptr, result, error);
}
