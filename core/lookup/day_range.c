#include "core/lookup/day_range.h"

#include "core/lookup/member_index.h"
#include "core/zone.h"
#include "db/sql.h"

bool day_range_read(Db *db, const Entity *calendar, DayRange *range, GError **error)
{
    const char *id = calendar->system[SYSTEM_SURROGATE];
    g_autofree char *first =
        sql_format("SELECT min(%N) FROM %N WHERE %N > 0", id, calendar->name, id);
    g_autofree char *last = sql_format("SELECT max(%N) FROM %N", id, calendar->name);
    return db_integer(db, first, DB_NO_ARGS, &range->first, error) &&
           db_integer(db, last, DB_NO_ARGS, &range->last, error);
}

int64_t day_range_find(DayRange range, const Value *value, const Model *model, Arena *arena)
{
    int64_t id = value->integer;
    if (value->kind != VALUE_INTEGER) {
        Value time = value->kind == VALUE_DATE
                         ? *value
                         : value_as_key(value, TYPE_OF(VALUE_TIMESTAMP), model, arena);
        if (time.kind != VALUE_DATE && time.kind != VALUE_TIMESTAMP) {
            return KEY_NOT_ARRIVED;
        }
        CivilDate day = instant_date(
            time.kind == VALUE_DATE ? time.integer : zone_to_wall(model->zone, time.integer));
        id = day.year * 10000 + day.month * 100 + day.day;
    }
    bool found =
        id >= range.first && id <= range.last &&
        civil_is_valid((CivilDate){(int)(id / 10000), (int)(id / 100 % 100), (int)(id % 100)});
    return found ? id : KEY_NOT_ARRIVED;
}
