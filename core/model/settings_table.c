#include "core/model/settings.h"

#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, nullptr})
#define DIMENSIONS .entity_kinds = 1U << ENTITY_DIMENSION
#define FACTS .entity_kinds = 1U << ENTITY_FACT
#define CALENDARS .entity_kinds = 1U << ENTITY_CALENDAR
#define VERSIONED .entity_kinds = (1U << ENTITY_DIMENSION | 1U << ENTITY_FACT)
#define ALTERNATIVE .is_alternative = true
#define ROW(scope_, name_, kind_, ...) \
    {.scope = SCOPE_##scope_, .name = name_, .kind = SETTING_##kind_, .help = __VA_ARGS__}

/* Grouped by scope, in the order of SettingScope. Choices are in the order of their enums. */
/* clang-format off */
static const Setting table[] = {
    ROW(MODEL, "settings", GROUP, "What holds for the whole warehouse", .inner = SCOPE_SETTINGS),
    ROW(MODEL, "sources", DEFINITIONS, "Where input comes from", .inner = SCOPE_SOURCE),
    ROW(MODEL, "entities", DEFINITIONS, "Dimensions, facts and calendars", .inner = SCOPE_ENTITY),
    ROW(MODEL, "jobs", DEFINITIONS, "What loads an entity from a source", .inner = SCOPE_JOB),
    ROW(MODEL, "flows", DEFINITIONS, "Jobs that run one after another", .inner = SCOPE_FLOW),

    ROW(SETTINGS, "timezone", ZONE,
        "The zone of times that name none, of slices, schedules and calendar look-ups",
        .fallback = "UTC"),
    ROW(SETTINGS, "high_date", DATE, "Where open versions end", .fallback = "9999-12-31"),
    ROW(SETTINGS, "undo_days", NUMBER, "For how many days a run can be undone",
        .fallback = "30", .most = 100000),

    ROW(SOURCE, "files", FOLDER, "The folder that holds the files", ALTERNATIVE),
    ROW(SOURCE, "sqlite", FILE, "An SQLite database, which is only read", ALTERNATIVE),
    ROW(SOURCE, "postgres", CONNECTION,
        "A PostgreSQL connection string or URL; the password belongs in ~/.pgpass", ALTERNATIVE),
    ROW(SOURCE, "id", NUMBER, "Part of the natural key: sources with the same id share members",
        .fallback = "1", .least = 1, .most = INT32_MAX),

    ROW(ENTITY, "kind", CHOICE, "What sort of table it is",
        CHOICES("dimension", "fact", "calendar"), .required = true),
    ROW(ENTITY, "key", NAME, "The columns that identify a member",
        .refers_to = REFERS_TO_COLUMN, .is_list = true, .required = true, VERSIONED),
    ROW(ENTITY, "columns", DEFINITIONS, "The declared columns",
        .inner = SCOPE_COLUMN, .required = true, VERSIONED),
    ROW(ENTITY, "lookups", DEFINITIONS, "Columns that hold keys of dimensions and calendars",
        .inner = SCOPE_LOOKUP, FACTS),
    ROW(ENTITY, "versioning", BOOLEAN, "If false, version columns are overwritten instead",
        .fallback = "true", VERSIONED),
    ROW(ENTITY, "change_columns", NAME, "A row that is unchanged in these is unchanged in all",
        .refers_to = REFERS_TO_COLUMN, .is_list = true, VERSIONED),
    ROW(ENTITY, "first_valid_from", TIME, "Each member's first version starts no later than this",
        VERSIONED),
    ROW(ENTITY, "start", DATE, "The first day", .required = true, CALENDARS),
    ROW(ENTITY, "years", NUMBER, "How many years it covers, in place of end",
        .least = 1, .most = 9999, CALENDARS, ALTERNATIVE),
    ROW(ENTITY, "end", DATE, "The last day, in place of years", CALENDARS, ALTERNATIVE),
    ROW(ENTITY, "ahead", YEARS, "Each load reaches at least this far past today", CALENDARS),
    ROW(ENTITY, "fiscal_start", NUMBER, "The month in which the fiscal year starts",
        .fallback = "7", .least = 1, .most = 12, CALENDARS),
    ROW(ENTITY, "fiscal_year_named", CHOICE, "Which of its two years numbers a fiscal year",
        CHOICES("end", "start"), .fallback = "end", CALENDARS),
    ROW(ENTITY, "week_start", CHOICE, "The day on which a week starts",
        CHOICES("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"),
        .fallback = "monday", CALENDARS),
    ROW(ENTITY, "fiscal_weeks", CHOICE, "Makes fiscal months of whole weeks, in this pattern",
        CHOICES("4-4-5", "4-5-4", "5-4-4"), CALENDARS),
    ROW(ENTITY, "holidays", FILE, "A file with the fields date and name", CALENDARS),
    ROW(ENTITY, "repository", CHOICE, "Where the control repository says that its loads go",
        CHOICES("WAREHOUSE", "ODS", "STAGING", "VALIDATION"), .fallback = "WAREHOUSE"),
    ROW(ENTITY, "distribute", BOOLEAN, "On Citus, shard the table instead of copying it to each node",
        .fallback = "false", DIMENSIONS),
    ROW(ENTITY, "system_columns", GROUP, "Other names for the system columns",
        .inner = SCOPE_SYSTEM_COLUMNS),
    ROW(ENTITY, "input", GROUP, "How its input is read", .inner = SCOPE_INPUT, VERSIONED),

    ROW(COLUMN, "type", TYPE,
        "text, text(N), integer, decimal(P,S), real, boolean, date or timestamp",
        .fallback = "text", .is_shorthand = true),
    ROW(COLUMN, "from", FIELD, "The input's field, or alternatives; else the column's name",
        .is_list = true, ALTERNATIVE),
    ROW(COLUMN, "expr", EXPRESSION, "Computes it from the input's fields, in place of from",
        ALTERNATIVE),
    ROW(COLUMN, "format", TEXT, "A strptime pattern for a date or timestamp, such as %d%m%Y"),
    ROW(COLUMN, "trim", BOOLEAN, "Removes white space around the value", .fallback = "true"),
    ROW(COLUMN, "optional", BOOLEAN, "An input may lack the field; members then keep their value",
        .fallback = "false"),
    ROW(COLUMN, "on_change", CHOICE, "What a new value does to the member's history",
        CHOICES("version", "overwrite", "overwrite_latest", "keep_first"), .fallback = "version"),
    ROW(COLUMN, "required", BOOLEAN, "Rejects a row in which it is NULL", .fallback = "false"),
    ROW(COLUMN, "one_of", TEXT, "Rejects a row with any other value", .is_list = true),
    ROW(COLUMN, "check", EXPRESSION, "Rejects a row for which this is false; sees the columns"),
    ROW(COLUMN, "references", NAME, "Rejects a value that isn't a key of this entity",
        .refers_to = REFERS_TO_ENTITY),
    ROW(COLUMN, "previous_of", NAME, "Holds what that column held before its last change",
        .refers_to = REFERS_TO_COLUMN),
    ROW(COLUMN, "reference", BOOLEAN, "Also shows it in the members view",
        .fallback = "false", DIMENSIONS),
    ROW(COLUMN, "renamed_from", NAME, "Its former name, so that its data is kept"),

    ROW(LOOKUP, "entity", NAME, "The dimension or calendar to look in",
        .refers_to = REFERS_TO_ENTITY, .required = true),
    ROW(LOOKUP, "by", NAME, "The fact's columns that hold its key, in the key's order",
        .refers_to = REFERS_TO_COLUMN, .is_list = true, .required = true),
    ROW(LOOKUP, "at", NAME, "The column whose time picks the version; else the fact's own start",
        .refers_to = REFERS_TO_COLUMN),
    ROW(LOOKUP, "source", NAME, "Seeks the member under this source's id; else the fact row's",
        .refers_to = REFERS_TO_SOURCE),
    ROW(LOOKUP, "durable", BOOLEAN, "Stores the member's durable key, not a version's key",
        .fallback = "false"),

    ROW(SYSTEM_COLUMNS, "surrogate", NAME, "The surrogate key; else the entity's name and _key",
        VERSIONED),
    ROW(SYSTEM_COLUMNS, "durable_key", NAME, "The member's number, the same on all its versions",
        .fallback = "durable_key", DIMENSIONS),
    ROW(SYSTEM_COLUMNS, "source_id", NAME, "The source's id", .fallback = "source_id"),
    ROW(SYSTEM_COLUMNS, "valid_from", NAME, "The version's start",
        .fallback = "valid_from", VERSIONED),
    ROW(SYSTEM_COLUMNS, "valid_to", NAME, "The version's exclusive end",
        .fallback = "valid_to", VERSIONED),
    ROW(SYSTEM_COLUMNS, "is_current", NAME, "Y for an open version, else N",
        .fallback = "is_current", VERSIONED),
    ROW(SYSTEM_COLUMNS, "run_no", NAME, "The run that last changed the row", .fallback = "run_no"),
    ROW(SYSTEM_COLUMNS, "updated_at", NAME, "When that run changed it", .fallback = "updated_at"),

    ROW(INPUT, "feed", CHOICE, "Whether an input has all members, some, or their whole histories",
        CHOICES("snapshot", "changes", "history")),
    ROW(INPUT, "effective", FIELD, "The field with the row's time, or _now for the run's start"),
    ROW(INPUT, "effective_end", FIELD, "In a history feed, the field with the row's exclusive end"),
    ROW(INPUT, "sequence", FIELD, "The field that orders rows of one member and time, or _line"),
    ROW(INPUT, "deleted_when", EXPRESSION, "Marks the rows that say that their member is absent"),
    ROW(INPUT, "deletes", CHOICE, "Whether an absence closes the member's version",
        CHOICES("close", "ignore"), .fallback = "close"),
    ROW(INPUT, "filter", EXPRESSION, "Only rows for which this is true are in the input"),
    ROW(INPUT, "timezone", ZONE, "The zone of this input's times; else the warehouse's"),
    ROW(INPUT, "separator", SEPARATOR, "The character between fields, or tab; else it is detected"),
    ROW(INPUT, "encoding", ENCODING, "An iconv name, such as windows-1252; else UTF-8"),
    ROW(INPUT, "sheet", TEXT, "The workbook's sheet to read"),
    ROW(INPUT, "short_rows", CHOICE, "Whether fields missing at the end of a row are NULL",
        CHOICES("reject", "pad"), .fallback = "reject"),
    ROW(INPUT, "new_columns", CHOICE, "Whether an extra field becomes a text column",
        CHOICES("ignore", "add"), .fallback = "ignore"),
    ROW(INPUT, "nulls", TEXT, "Texts that mean NULL, such as NA", .is_list = true),
    ROW(INPUT, "decimal_mark", CHOICE, "The decimal mark; the other one then groups thousands",
        CHOICES(".", ",")),
    ROW(INPUT, "date_order", CHOICE, "How to read a date such as 01/02/2024",
        CHOICES("dmy", "mdy")),
    ROW(INPUT, "recycle", BOOLEAN, "Tries the open rejects again after every run",
        .fallback = "false"),
    ROW(INPUT, "max_deletes", SHARE, "A run that closes more members than this, and over 10, fails",
        .fallback = "50%"),
    ROW(INPUT, "max_rejects", SHARE, "A run that rejects more rows than this, and over 10, fails",
        .fallback = "50%"),

    ROW(JOB, "entity", NAME, "What it loads", .refers_to = REFERS_TO_ENTITY, .required = true),
    ROW(JOB, "source", NAME, "Where it reads; warehouse is built in, and a calendar needs none",
        .refers_to = REFERS_TO_SOURCE),
    ROW(JOB, "files", TEXT, "The pattern of its files in the source's folder, such as *.csv",
        ALTERNATIVE),
    ROW(JOB, "table", TEXT, "The source's table or view to read", ALTERNATIVE),
    ROW(JOB, "query", SQL, "The loading view: a query to read in place of a table", ALTERNATIVE),
    ROW(JOB, "keys", SQL, "The key view: a query for changed members' keys and the slice column"),
    ROW(JOB, "slice", GROUP, "Reads the table or query in slices of time", .inner = SCOPE_SLICE),
    ROW(JOB, "map", FIELD_MAP, "The field that feeds a column in this job, in place of its from"),
    ROW(JOB, "input", GROUP, "Overrides the entity's input settings", .inner = SCOPE_INPUT),
    ROW(JOB, "schedule", SCHEDULE, "When it is due, such as every 15 minutes or daily 02:00"),
    ROW(JOB, "retries", NUMBER, "How often a failed scheduled run is tried again",
        .fallback = "3", .most = 1000000),
    ROW(JOB, "retry_after", DURATION, "The wait before each of those tries",
        .fallback = "5 minutes"),
    ROW(JOB, "enabled", BOOLEAN, "If false, it doesn't run", .fallback = "true"),
    ROW(JOB, "expect_every", DURATION, "It is overdue after this long without a finished run",
        .least = 1),
    ROW(JOB, "on_failure", TEXT, "A command to run when it fails for good or falls overdue"),
    ROW(JOB, "before", SQL, "Runs on the warehouse at the start of each run's transaction"),
    ROW(JOB, "after", SQL, "Runs on the warehouse at the end of each run's transaction"),
    ROW(JOB, "keep_staging", DURATION, "Keeps each run's rows, as read, in a stg_ table this long"),

    ROW(SLICE, "column", FIELD, "The field whose time puts a row in a slice", .required = true),
    ROW(SLICE, "start", TIME, "Where the first slice starts", .required = true),
    ROW(SLICE, "every", DURATION, "The length of a slice, such as 1 day",
        .least = 1, .required = true),
    ROW(SLICE, "lookback", DURATION, "How far back each run reads again, for rows that commit late",
        .fallback = "1 hour"),

    ROW(FLOW, "jobs", NAME, "Its jobs, in order; it stops at the first that fails",
        .refers_to = REFERS_TO_JOB, .is_list = true, .required = true, .is_shorthand = true),
    ROW(FLOW, "schedule", SCHEDULE, "When it is due, such as every 15 minutes or daily 02:00"),
};
/* clang-format on */

/* The first row of this scope or a later one. */
static size_t scope_start(unsigned scope)
{
    size_t low = 0, high = G_N_ELEMENTS(table);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (table[middle].scope < scope) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const Setting *settings_of(SettingScope scope, size_t *count)
{
    size_t start = scope_start(scope);
    *count = scope_start(scope + 1) - start;
    return table + start;
}
