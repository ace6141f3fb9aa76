/* A command, and one call of it. One description gives its parsing and its help. */
#pragma once

#include "core/warehouse.h"
#include "tui/cli/output.h"

typedef enum { STATUS_DONE, STATUS_FAILED, STATUS_USAGE, STATUS_REJECTS } ExitStatus;

typedef struct {
    const char *target;
    bool target_is_given; /* by `--db` */
    bool read_only;
    const char *const *args; /* UTF-8, ending in nullptr */
    size_t count;
    OutputOptions output;
    Warehouse *warehouse; /* closed when the call ends */
    ExitStatus status;    /* where the command doesn't fail as a whole */
} Call;

#define ANY_NUMBER SIZE_MAX

typedef struct {
    const char *name;      /* one word, or two */
    const char *arguments; /* as the help shows them */
    size_t least, most;    /* how many */
    const char *summary;
    const char *details;  /* lines of at most 80 characters; may be nullptr */
    const char *examples; /* a line each, without the program's name */
    const GOptionEntry *flags;
    bool lists; /* it takes `--format` and `--raw` */
    bool (*run)(Call *call, GError **error);
} Command;

#define FLAG(name, kind, place, value, help) \
    {(name), 0, 0, G_OPTION_ARG_##kind, (place), (help), (value)}

/* Opens `call->warehouse`. With DB_READ, the rest of the call sees one state of it. */
bool call_open(Call *call, DbMode mode, GError **error);
/* The same with DB_WRITE, but a missing warehouse is no failure: it stays nullptr. */
bool call_open_if_there(Call *call, GError **error);
/* Opens `call->warehouse` outside any transaction, for work that takes its own. */
bool call_connect(Call *call, DbMode mode, GError **error);

/* Takes in one run's status: a failure outweighs rejects. */
void call_record(Call *call, ExitStatus status);

/* These fail with ERROR_USAGE; `what` names the argument or the flag. */
bool call_parse_number(const char *text, const char *what, int64_t *number, GError **error);
/* In the open warehouse's zone. nullptr gives INSTANT_NONE. */
bool call_parse_time(const Call *call, const char *text, const char *what, Instant *time,
                     GError **error);
