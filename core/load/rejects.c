/* A member's rows in the error table. */
#include "core/input/tape.h"
#include "core/load/changes.h"
#include "core/load/member.h"

#include <stdlib.h>
#include <xxhash.h>

/* A rejected row of this run, or a stored reject. Those of one instant and digest are the same row.
 */
typedef struct {
    Instant at;
    int64_t digest;
    IntakeRow *row;
    StoredReject *stored;
} Sighting;

/* Stored ones first, the open before the others; then by line. */
static int compare_sightings(const void *left, const void *right)
{
    const Sighting *a = left, *b = right;
    int order = a->at != b->at ? COMPARE(a->at, b->at) : COMPARE(a->digest, b->digest);
    if (order || !a->stored != !b->stored) {
        return order ? order : COMPARE(!a->stored, !b->stored);
    }
    return a->stored ? COMPARE(a->stored->status, b->stored->status)
                     : COMPARE(a->row->line, b->row->line);
}

static bool recall(const IntakeRow *row, RawRow *raw, GError **error)
{
    Part *part = row->part;
    if (!part->recall) {
        part->recall = input_cursor_new(part->input);
    }
    return input_cursor_recall(part->recall, row->place, raw, error);
}

/* Stored. It is a sum, so that the order of the fields doesn't count. */
static int64_t digest_of(const Input *input, const RawRow *raw)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < raw->count; i++) {
        const char *name = i < input_width(input) ? input_header(input)[i] : "";
        uint64_t seed = *name ? XXH3_64bits(name, strlen(name)) : i;
        sum += XXH3_64bits_withSeed(raw->fields[i].text, raw->fields[i].length, seed);
    }
    return (int64_t)sum;
}

static Instant instant_of(const IntakeRow *row)
{
    bool in_snapshot = row->part->settings->feed == FEED_SNAPSHOT && row->kind != INTAKE_UNSLICED;
    return in_snapshot ? row->part->as_of : row->time;
}

static Value field_of(const IntakeRow *row)
{
    return row->field < 0 ? VALUE_NONE : value_integer(row->field);
}

static bool insert_reject(Pipeline *pipeline, const Member *member, const Sighting *sighting,
                          GError **error)
{
    const IntakeRow *row = sighting->row;
    RawRow raw;
    if (!recall(row, &raw, error)) {
        return false;
    }
    g_autoptr(GString) fields = g_string_new(nullptr);
    fields_pack(fields, raw.fields, raw.count);
    Value values[REJECT_WIDTH] = {
        [REJECT_SOURCE] = value_integer(row->part->source_id),
        [REJECT_AT] = value_timestamp(sighting->at),
        [REJECT_DIGEST] = value_integer(sighting->digest),
        [REJECT_STATUS] = value_integer(REJECT_OPEN),
        [REJECT_RUN] = value_integer(pipeline->run->run_no),
        [REJECT_PART] = value_integer(row->part - pipeline_part(pipeline, 0)),
        [REJECT_LINE] = value_integer(row->line),
        [REJECT_REASON] = value_text(row->reason),
        [REJECT_FIELD] = field_of(row),
        [REJECT_ROW] = value_bytes(VALUE_BLOB, fields->str, fields->len),
        [REJECT_OUTRANKED] = value_integer(row->is_outranked),
    };
    row->part->left_rejects = true;
    changes_add_reject(pipeline->changes, member->key, values);
    return changes_step(pipeline->changes, error);
}

static void count_reject(Pipeline *pipeline, const IntakeRow *row)
{
    Tally *tally = &pipeline->tally;
    pipeline->run->result->counts.rejected++;
    tally->guarded_rejects += row->kind != INTAKE_UNSLICED;
    tally_note_reject(tally, row->line, row->is_held ? nullptr : row->reason);
}

static bool is_same_row(const Sighting *a, const Sighting *b)
{
    return a->at == b->at && a->digest == b->digest;
}

/* Whether a row that holds others back is, or will be, open. */
static bool has_open_fault(const Sighting *sightings, size_t count)
{
    for (const Sighting *first = sightings, *next = first; next < sightings + count; next++) {
        first = is_same_row(first, next) ? first : next;
        if (next->row && !next->row->is_held &&
            (!first->stored || first->stored->status == REJECT_OPEN)) {
            return true;
        }
    }
    return false;
}

static bool store_new_rejects(Pipeline *pipeline, const Member *member, Sighting *sightings,
                              size_t count, GError **error)
{
    qsort(sightings, count, sizeof *sightings, compare_sightings);
    bool open_fault = has_open_fault(sightings, count);
    for (Sighting *first = sightings, *next = first; next < sightings + count; next++) {
        first = is_same_row(first, next) ? first : next;
        const IntakeRow *row = next->row;
        if (!row) {
            continue;
        }
        StoredReject *stored = first->stored;
        bool is_open = stored && stored->status == REJECT_OPEN;
        bool is_repeat = next != first && next[-1].row;
        /* An open fault needs its whole history beside it, whatever became of those rows before. */
        bool is_new = !is_repeat && (!stored || (row->is_held && open_fault && !is_open));
        bool counts_once = row->kind == INTAKE_UNSLICED || (stored && pipeline->rereads);
        if (is_new || !counts_once) {
            count_reject(pipeline, row);
        }
        if (is_new && !insert_reject(pipeline, member, next, error)) {
            return false;
        }
        if (is_open) {
            stored->read_again = true;
        }
    }
    return true;
}

static bool keep_rejected_rows(Pipeline *pipeline, Member *member, GError **error)
{
    Sighting *sightings =
        ARENA_NEW(member->arena, Sighting, member->row_count + member->stored_count);
    size_t count = 0;
    for (IntakeRow *row = member->rows; row < member->rows + member->row_count; row++) {
        RawRow raw;
        if (!row->reason) {
            continue;
        }
        if (pipeline->retries && row->is_outranked) {
            continue; /* the good row that this run loads settles it */
        }
        if (pipeline->retries) {
            Retry *retry = g_hash_table_lookup(pipeline->retries, &row->line);
            retry->reason = g_strdup(row->reason);
            retry->field = row->field;
            count_reject(pipeline, row);
        } else if (recall(row, &raw, error)) {
            sightings[count++] =
                (Sighting){instant_of(row), digest_of(row->part->input, &raw), .row = row};
        } else {
            return false;
        }
    }
    for (size_t i = 0; count && i < member->stored_count; i++) {
        StoredReject *stored = &member->stored[i].reject;
        if (member->stored[i].store == STORE_REJECTS) {
            sightings[count++] = (Sighting){stored->at, stored->digest, .stored = stored};
        }
    }
    return !count || store_new_rejects(pipeline, member, sightings, count, error);
}

static int compare_with_observation(const void *at, const void *observation)
{
    return COMPARE(*(const Instant *)at, ((const Observation *)observation)->at);
}

static bool is_replaced(const Pipeline *pipeline, const News *news, const StoredReject *reject)
{
    if (pipeline->retries && g_hash_table_contains(pipeline->retries, &reject->id)) {
        return false;
    }
    const Observation *observation = bsearch(&reject->at, news->observations, news->count,
                                             sizeof *observation, compare_with_observation);
    return observation && (observation->seen != SEEN_SILENT || pipeline->is_snapshot);
}

/* A history that is itself held back replaces an older one that was. */
static bool has_new_history(const Pipeline *pipeline, const Member *member, const News *news)
{
    bool has_key = member_has_key(pipeline, member);
    for (size_t i = 0; has_key && !news->replaces && i < member->row_count; i++) {
        const Part *part = member->rows[i].part;
        if (part->settings->feed == FEED_HISTORY && !part->picks) {
            return !pipeline->retries;
        }
    }
    return news->replaces && !pipeline->retries;
}

bool member_keep_rejects(Pipeline *pipeline, Member *member, const News *news, GError **error)
{
    if (!keep_rejected_rows(pipeline, member, error)) {
        return false;
    }
    bool replaces_all = member->stored_count && has_new_history(pipeline, member, news);
    for (size_t i = 0; i < member->stored_count; i++) {
        const StoredReject *reject = &member->stored[i].reject;
        if (member->stored[i].store == STORE_REJECTS && reject->status == REJECT_OPEN &&
            !reject->read_again && (replaces_all || is_replaced(pipeline, news, reject))) {
            changes_update_reject(pipeline->changes, reject->id, REJECT_SETTLED, reject->reason,
                                  reject->field);
        }
    }
    return true;
}
