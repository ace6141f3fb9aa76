#include "core/input/header.h"

#include "core/input/text.h"

constexpr int SEARCHED_ROWS = 100;
constexpr int LONGEST_LIST = 600;

/* A row that may be the header. */
typedef struct {
    char separator;
    Position start;
    size_t count, filled;
    bool first_is_blank;
    bool has_wanted;
} Candidate;

/* The first rows under one separator. They end early at a header, or at an error. */
typedef struct {
    Candidate rows[SEARCHED_ROWS];
    size_t count;
} Sample;

char *header_list(const char *const *names)
{
    GString *list = g_string_new(nullptr);
    for (; *names && list->len < LONGEST_LIST; names++) {
        if (**names) {
            g_string_append(list, list->len ? ", " : "");
            text_append_excerpt(list, field_of(*names, strlen(*names)));
        }
    }
    g_string_append(list, *names ? " and more" : "");
    return g_string_free(list, FALSE);
}

static char *field_normal_name(Field field)
{
    g_autofree char *name =
        g_strndup(field.text, field.length <= LONGEST_FIELD_NAME ? field.length : 0);
    return field_name_normal(name);
}

/* The first wanted field that the row lacks, or nullptr. */
static GStrv first_missing(const RawRow *row, const GPtrArray *wanted)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (size_t i = 0; i < row->count; i++) {
        g_hash_table_add(names, field_normal_name(row->fields[i]));
    }
    for (guint i = 0; i < wanted->len; i++) {
        bool found = false;
        for (GStrv name = wanted->pdata[i]; *name && !found; name++) {
            g_autofree char *normal = field_name_normal(*name);
            found = *normal && g_hash_table_contains(names, normal);
        }
        if (!found) {
            return wanted->pdata[i];
        }
    }
    return nullptr;
}

static void take_sample(Input *input, const GPtrArray *wanted, int64_t last_line, Sample *sample,
                        GError **error)
{
    input_rewind(input);
    g_autoptr(InputCursor) cursor = input_cursor_new(input);
    RawRow row;
    sample->count = 0;
    while (sample->count < SEARCHED_ROWS && input_cursor_next(cursor, &row, error) &&
           row.line <= last_line) {
        Candidate *candidate = &sample->rows[sample->count++];
        *candidate = (Candidate){.separator = input->separator,
                                 .start = {row.place.offset, row.line},
                                 .count = row.count,
                                 .first_is_blank = field_is_blank(row.fields[0]),
                                 .has_wanted = wanted && !first_missing(&row, wanted)};
        for (size_t i = 0; i < row.count; i++) {
            candidate->filled += !field_is_blank(row.fields[i]);
        }
        if (candidate->has_wanted) {
            return;
        }
    }
}

/* The first row that is as full as the rows of the commonest width. The score rises with their
 * number, so the separator that splits most rows alike has the highest. */
static const Candidate *likeliest_row(const Sample *sample, size_t *score)
{
    size_t filled = 0;
    *score = 0;
    for (const Candidate *row = sample->rows; row < sample->rows + sample->count; row++) {
        size_t alike = 0;
        size_t fullest = 0;
        for (const Candidate *other = sample->rows; other < sample->rows + sample->count; other++) {
            alike += other->count == row->count;
            fullest = other->count == row->count ? MAX(fullest, other->filled) : fullest;
        }
        bool splits = row->count > 1 && (alike > 1 || row == sample->rows);
        size_t row_score = splits ? alike * (LIMIT_COLUMNS + 1) + row->count : 1;
        if (row_score > *score) {
            *score = row_score;
            filled = fullest;
        }
    }
    const Candidate *row = sample->rows;
    while (row->filled + (row->first_is_blank && row->filled > 1) < filled) {
        row++;
    }
    return row;
}

/* The first row with the wanted fields, else the likeliest. */
static bool choose_row(Input *input, const GPtrArray *wanted, const char *separators,
                       Candidate *best, GError **error)
{
    g_autoptr(GError) fault = nullptr;
    size_t best_score = 0;
    *best = (Candidate){};
    for (size_t i = 0; i == 0 || i < strlen(separators); i++) {
        Sample sample;
        input->separator = separators[i];
        take_sample(input, wanted, best->has_wanted ? best->start.line : INT64_MAX, &sample,
                    fault ? nullptr : &fault);
        if (sample.count == 0) {
            continue;
        }
        const Candidate *last = &sample.rows[sample.count - 1];
        if (last->has_wanted) {
            bool is_better = !best->has_wanted || last->start.line < best->start.line ||
                             last->count > best->count;
            *best = is_better ? *last : *best;
        } else if (!best->has_wanted) {
            size_t score;
            const Candidate *likeliest = likeliest_row(&sample, &score);
            *best = score > best_score ? *likeliest : *best;
            best_score = MAX(score, best_score);
        }
    }
    if (fault && !best->has_wanted && (wanted || best->count <= 1)) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return false;
    }
    return best->count > 0 || FAIL(error, "%s is empty: it has no header", input->label);
}

static GStrv row_names(const RawRow *row)
{
    GStrv names = g_new0(char *, LIMIT_COLUMNS + 1);
    for (size_t i = 0; i < row->count; i++) {
        names[i] = field_spelled_name(row->fields[i]);
    }
    return names;
}

/* An unnamed column that holds values is named by its place, so that they aren't lost unnoticed. */
static void name_by_place(GStrv names, size_t place)
{
    for (size_t i = g_strv_length(names); i <= place; i++) {
        names[i] = g_strdup("");
    }
    g_free(names[place]);
    names[place] = g_strdup_printf(PLACE_NAME_PREFIX "%zu", place + 1);
}

/* Takes over the names, and learns from the first rows what the header leaves open. */
static void set_header(Input *input, InputCursor *cursor, GStrv names)
{
    size_t width = g_strv_length(names);
    size_t rows = 0;
    size_t padded_rows = 0;
    size_t padded_width = LIMIT_COLUMNS;
    uint64_t end = input->first.offset;
    RawRow row;
    /* An error here comes again when the rows are read. */
    for (; rows < SEARCHED_ROWS && input_cursor_next(cursor, &row, nullptr); rows++) {
        size_t used = 0;
        for (size_t i = 0; i < row.count; i++) {
            used = field_is_blank(row.fields[i]) ? used : i + 1;
            if (used > i && (row.count == width || input->sparse) && !(names[i] && *names[i])) {
                name_by_place(names, i);
            }
        }
        if (row.count > width && used <= width) {
            padded_rows++;
            padded_width = MIN(padded_width, row.count);
        }
        end = row.place.offset + row.place.length;
    }
    input_set_header(input, names);
    while (input->least_width > 0 && !*names[input->least_width - 1]) {
        input->least_width--;
    }
    /* One row with a blank too many has a stray separator; most rows with it have a column. */
    input->most_width = padded_rows * 2 > rows ? padded_width : input->width;
    uint64_t all = spool_size(input->spool) - input->first.offset;
    input->estimated_rows = rows ? (int64_t)(rows * all / (end - input->first.offset)) : 0;
}

static bool fail_no_header(const Input *input, const RawRow *likeliest, const GPtrArray *wanted,
                           GError **error)
{
    g_auto(GStrv) names = row_names(likeliest);
    g_autofree char *present = header_list((const char *const *)names);
    g_autofree char *missing = g_strjoinv("\" or \"", first_missing(likeliest, wanted));
    return FAIL(error,
                "%s: the key's field \"%s\" is missing: none of the first %d rows is a header with "
                "the whole key. Line %" G_GINT64_FORMAT " has %s. Correct the key or its `from`%s",
                input->label, missing, SEARCHED_ROWS, likeliest->line, present,
                input->separator ? ", or set `separator`" : "");
}

bool header_find(Input *input, const GPtrArray *wanted, const char *separators, GError **error)
{
    wanted = wanted && wanted->len > 0 ? wanted : nullptr;
    input->tidy = true;
    Candidate best;
    if (!choose_row(input, wanted, separators ? separators : "", &best, error)) {
        return false;
    }
    input->separator = best.separator;
    input->next = best.start;
    g_autoptr(InputCursor) cursor = input_cursor_new(input);
    RawRow row;
    if (!input_cursor_next(cursor, &row, error)) {
        return false;
    }
    if (wanted && !best.has_wanted) {
        return fail_no_header(input, &row, wanted, error);
    }
    input->first = input_cursor_position(cursor);
    set_header(input, cursor, row_names(&row));
    input_rewind(input);
    return true;
}
