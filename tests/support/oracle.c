#include "tests/support/oracle.h"

#include <string.h>

static bool chance(GRand *random, int percent)
{
    return g_rand_int_range(random, 0, 100) < percent;
}

/* Few values, most of them alike, so that many observations change nothing. */
Saying oracle_random_row(GRand *random)
{
    Saying row = {.said = SAID_PRESENT};
    for (int i = 0; i < ORACLE_COLUMNS; i++) {
        row.values[i] =
            chance(random, i == COLUMN_A ? 40 : 15) ? g_rand_int_range(random, 0, 3) : 1;
    }
    return row;
}

static Saying random_saying(GRand *random, OracleInputKind kind)
{
    if (kind != INPUT_HISTORY && chance(random, 8)) {
        return (Saying){.said = SAID_REJECTED};
    }
    if (kind >= INPUT_EXTRACT && chance(random, 20)) {
        return (Saying){.said = SAID_ABSENT};
    }
    return oracle_random_row(random);
}

void oracle_random_input(GRand *random, int last_day, OracleInput *input)
{
    *input = (OracleInput){.kind = (OracleInputKind)g_rand_int_range(random, 0, INPUT_KINDS),
                           .day = g_rand_int_range(random, 1, last_day + 1)};
    bool is_timed = input->kind >= INPUT_CHANGES;
    /* Small inputs are fetched by key, and large ones are merged with a scan. */
    int share = input->kind >= INPUT_EXTRACT && chance(random, 40) ? 10 : 80;
    for (int member = 0; member < ORACLE_MEMBERS; member++) {
        int rows = !chance(random, share) ? 0 : is_timed ? g_rand_int_range(random, 1, 4) : 1;
        for (int i = 0; i < rows; i++) {
            int day = is_timed ? g_rand_int_range(random, 1, last_day + 1) : input->day;
            input->rows[member][day] = random_saying(random, input->kind);
        }
    }
}

void oracle_next_snapshot(GRand *random, const Oracle *oracle, int day, OracleInput *input)
{
    *input = (OracleInput){chance(random, 85) ? INPUT_SNAPSHOT : INPUT_OPEN_SNAPSHOT, .day = day};
    for (int member = 0; member < ORACLE_MEMBERS; member++) {
        Saying latest = {};
        for (int earlier = 1; earlier < day; earlier++) {
            latest = oracle->seen[member][earlier].said ? oracle->seen[member][earlier] : latest;
        }
        if (chance(random, 6)) {
            latest.said = (Said)g_rand_int_range(random, 0, SAID_REJECTED + 1);
        } else if (!latest.said || chance(random, 4)) {
            latest = oracle_random_row(random);
        }
        input->rows[member][day] = latest.said == SAID_ABSENT ? (Saying){} : latest;
    }
}

static void add_member(Oracle *oracle, const OracleInput *input, int member)
{
    bool is_replaced = false;
    for (int day = 1; day <= ORACLE_DAYS; day++) {
        Saying row = input->rows[member][day];
        int *rejects = oracle->open_rejects[member];
        if (input->kind <= INPUT_OPEN_SNAPSHOT && day == input->day) {
            rejects[day] = 0;
            row.said = !row.said && input->kind == INPUT_SNAPSHOT ? SAID_ABSENT : row.said;
        }
        if (input->kind == INPUT_HISTORY && row.said) {
            is_replaced = true;
            memset(rejects, 0, sizeof oracle->open_rejects[member]);
        }
        if (row.said == SAID_REJECTED) {
            rejects[day]++;
        } else if (row.said || is_replaced) {
            oracle->seen[member][day] = row;
            rejects[day] = 0;
        }
    }
}

void oracle_add(Oracle *oracle, const OracleInput *input)
{
    for (int member = 0; member < ORACLE_MEMBERS; member++) {
        add_member(oracle, input, member);
    }
}

typedef struct {
    int values[ORACLE_COLUMNS], was;
    int from, to;
} Period;

static int periods_of(const Saying *seen, Period *periods)
{
    int count = 0, first = 0, overwritten = 0;
    for (int day = 1; day <= ORACLE_DAYS; day++) {
        const int *values = seen[day].values;
        Period *last = count ? &periods[count - 1] : nullptr;
        bool is_open = last && last->to == ORACLE_OPEN;
        bool present = seen[day].said == SAID_PRESENT;
        if (present && is_open && last->values[COLUMN_A] == values[COLUMN_A] &&
            last->values[COLUMN_B] == values[COLUMN_B]) {
            last->values[COLUMN_LATEST] = values[COLUMN_LATEST];
        } else if (seen[day].said) {
            if (is_open) {
                last->to = day;
            }
            if (present) {
                Period *next = &periods[count++];
                *next = (Period){.from = day, .to = ORACLE_OPEN};
                memcpy(next->values, values, sizeof next->values);
                first = last ? first : values[COLUMN_FIRST];
                next->was = !last                                        ? 0
                            : last->values[COLUMN_A] == values[COLUMN_A] ? last->was
                                                                         : last->values[COLUMN_A];
            }
        }
        overwritten = present ? values[COLUMN_OVERWRITE] : overwritten;
    }
    for (int i = 0; i < count; i++) {
        periods[i].values[COLUMN_OVERWRITE] = overwritten;
        periods[i].values[COLUMN_FIRST] = first;
    }
    return count;
}

static void append_number(GString *text, char separator, int number, const char *null)
{
    g_string_append_c(text, separator);
    if (number) {
        g_string_append_printf(text, "%d", number);
    } else {
        g_string_append(text, null);
    }
}

char *oracle_versions(const Oracle *oracle)
{
    GString *text = g_string_new(nullptr);
    for (int member = 0; member < ORACLE_MEMBERS; member++) {
        Period periods[ORACLE_DAYS];
        int count = periods_of(oracle->seen[member], periods);
        if (count && oracle->start_of_time) {
            periods[0].from = MIN(periods[0].from, oracle->start_of_time);
        }
        for (const Period *period = periods; period < periods + count; period++) {
            g_string_append_printf(text, "%s%d", text->len ? " " : "", member);
            for (int i = 0; i < ORACLE_COLUMNS; i++) {
                append_number(text, '|', period->values[i], "~");
            }
            append_number(text, '|', period->was, "~");
            append_number(text, '|', period->from, "");
            append_number(text, '|', period->to % ORACLE_OPEN, "open");
        }
    }
    return g_string_free(text, FALSE);
}

const char *oracle_flags(const OracleInput *input)
{
    static const char *const flags[INPUT_KINDS] = {
        [INPUT_SNAPSHOT] = "force;feed=snapshot",
        [INPUT_OPEN_SNAPSHOT] = "force;feed=snapshot;deletes=ignore",
        [INPUT_EXTRACT] = "force;feed=changes;deleted_when=op = 'D'",
        [INPUT_CHANGES] = "force;feed=changes;deleted_when=op = 'D';effective=at",
        [INPUT_HISTORY] = "force;feed=history;deleted_when=op = 'D';effective=at",
    };
    return flags[input->kind];
}

char *oracle_csv(const OracleInput *input)
{
    /* No two rejected rows are alike, so that each is kept. */
    static int rejected;
    GString *csv = g_string_new("id,at,op,a,b,o,l,k\n");
    for (int day = ORACLE_DAYS; day > 0; day--) {
        for (int member = 0; member < ORACLE_MEMBERS; member++) {
            const Saying *row = &input->rows[member][day];
            if (!row->said) {
                continue;
            }
            g_string_append_printf(csv, "%d,2024-01-%02d,%c", member, day,
                                   row->said == SAID_ABSENT ? 'D' : 'U');
            for (int i = 0; i < ORACLE_COLUMNS; i++) {
                append_number(csv, ',', row->values[i], "");
            }
            if (row->said == SAID_REJECTED) {
                g_string_append_printf(csv, "bad%d", ++rejected);
            }
            g_string_append_c(csv, '\n');
        }
    }
    return g_string_free(csv, FALSE);
}
