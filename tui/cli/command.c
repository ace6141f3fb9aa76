#include "tui/cli/command.h"

#include "core/input/parse.h"
#include "tui/cli/say.h"

static void say_waiting([[maybe_unused]] void *context)
{
    say_message("waiting for another process that is changing the warehouse");
}

bool call_connect(Call *call, DbMode mode, GError **error)
{
    if (call->read_only && mode != DB_READ) {
        return FAIL(error, "this command changes the warehouse, which --read-only forbids");
    }
    call->warehouse = warehouse_open(call->target, mode, error);
    if (call->warehouse) {
        call->warehouse->on_wait = say_waiting;
    }
    return call->warehouse != nullptr;
}

bool call_open(Call *call, DbMode mode, GError **error)
{
    return call_connect(call, mode, error) &&
           (mode != DB_READ || (db_begin_read(call->warehouse->db, error) &&
                                warehouse_refresh(call->warehouse, error)));
}

bool call_open_if_there(Call *call, GError **error)
{
    if (call_open(call, DB_WRITE, error)) {
        return true;
    }
    if (!error_is(*error, ERROR_MISSING)) {
        return false;
    }
    g_clear_error(error);
    return true;
}

void call_record(Call *call, ExitStatus status)
{
    if (status == STATUS_FAILED || call->status == STATUS_DONE) {
        call->status = status;
    }
}

bool call_parse_number(const char *text, const char *what, int64_t *number, GError **error)
{
    return g_ascii_string_to_signed(text, 10, 0, INT64_MAX, number, nullptr) ||
           FAIL_AS(error, ERROR_USAGE, "%s must be a whole number, not '%s'", what, text);
}

bool call_parse_time(const Call *call, const char *text, const char *what, Instant *time,
                     GError **error)
{
    g_autoptr(GError) cause = nullptr;
    *time = INSTANT_NONE;
    return !text || parse_time(text, call->warehouse->model->zone, time, &cause) ||
           FAIL_AS(error, ERROR_USAGE, "%s: %s", what, cause->message);
}
