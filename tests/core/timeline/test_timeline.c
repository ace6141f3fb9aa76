/* The pure timeline against the brute-force model, with no database. */
#include "core/timeline/timeline.h"

#include "tests/support/fixture.h"
#include "tests/support/oracle.h"

constexpr int ROUNDS = 2000;
constexpr int INPUTS_PER_ROUND = 10;
constexpr int WIDTH = ORACLE_COLUMNS + 2;
constexpr int MOST_STORED = 2 * ORACLE_DAYS;

/* What a warehouse would hold of one member. */
typedef struct {
    Version versions[MOST_STORED];
    Pin pins[MOST_STORED];
    size_t version_count, pin_count;
} Stored;

typedef struct {
    Behaviours behaviours;
    Stored members[ORACLE_MEMBERS];
    Sweeps *sweeps;
    int64_t last_id;
    size_t edit_count;
    Arena arena;
} World;

static int compare_versions(const void *a, const void *b)
{
    return COMPARE(((const Version *)a)->from, ((const Version *)b)->from);
}

static int compare_pins(const void *a, const void *b)
{
    return COMPARE(((const Pin *)a)->at, ((const Pin *)b)->at);
}

static bool is_edited_version(const Edits *edits, const Version *version)
{
    for (size_t i = 0; i < edits->version_count; i++) {
        if (edits->versions[i].before == version) {
            return true;
        }
    }
    return false;
}

static bool is_edited_pin(const Edits *edits, const Pin *pin)
{
    for (size_t i = 0; i < edits->pin_count; i++) {
        if (edits->pins[i].before == pin) {
            return true;
        }
    }
    return false;
}

static void apply_edits(World *world, Stored *stored, const Edits *edits)
{
    Stored next = {};
    for (size_t i = 0; i < stored->version_count; i++) {
        if (!is_edited_version(edits, &stored->versions[i])) {
            next.versions[next.version_count++] = stored->versions[i];
        }
    }
    for (size_t i = 0; i < edits->version_count; i++) {
        const VersionEdit *edit = &edits->versions[i];
        if (edit->after) {
            next.versions[next.version_count] = *edit->after;
            next.versions[next.version_count++].id =
                edit->before ? edit->before->id : ++world->last_id;
        }
    }
    for (size_t i = 0; i < stored->pin_count; i++) {
        if (!is_edited_pin(edits, &stored->pins[i])) {
            next.pins[next.pin_count++] = stored->pins[i];
        }
    }
    for (size_t i = 0; i < edits->pin_count; i++) {
        if (edits->pins[i].after) {
            next.pins[next.pin_count++] = *edits->pins[i].after;
        }
    }
    qsort(next.versions, next.version_count, sizeof *next.versions, compare_versions);
    qsort(next.pins, next.pin_count, sizeof *next.pins, compare_pins);
    *stored = next;
    world->edit_count += edits->version_count + edits->pin_count;
}

static Observation observation_of(World *world, const Saying *row, int member, int day)
{
    if (row->said != SAID_PRESENT) {
        return (Observation){.at = fixture_day(day), .seen = SEEN_ABSENT};
    }
    Value *values = ARENA_NEW(&world->arena, Value, WIDTH);
    values[0] = value_integer(member);
    for (size_t i = 0; i < ORACLE_COLUMNS; i++) {
        values[1 + i] = row->values[i] ? value_integer(row->values[i]) : VALUE_NONE;
    }
    values[WIDTH - 1] = VALUE_NONE;
    return (Observation){.at = fixture_day(day), .seen = SEEN_PRESENT, .values = values};
}

static void merge_member(World *world, const OracleInput *input, int member, const Sweeps *after)
{
    Stored *stored = &world->members[member];
    Observation observations[ORACLE_DAYS];
    News news = {observations, 0, input->kind == INPUT_HISTORY, world->sweeps, after};
    for (int day = 1; day <= ORACLE_DAYS; day++) {
        const Saying *row = &input->rows[member][day];
        bool is_sweep = input->kind <= INPUT_EXTRACT && day == input->day;
        if (row->said == SAID_PRESENT || row->said == SAID_ABSENT) {
            observations[news.count++] = observation_of(world, row, member, day);
        } else if (is_sweep && (row->said || stored->version_count || stored->pin_count)) {
            bool absent = !row->said && input->kind == INPUT_SNAPSHOT;
            observations[news.count++] =
                (Observation){fixture_day(day), .seen = absent ? SEEN_ABSENT : SEEN_SILENT};
        }
    }
    if (news.count) {
        Timeline timeline = {stored->versions, stored->version_count, stored->pins,
                             stored->pin_count};
        Edits edits = timeline_merge(&world->behaviours, &timeline, &news, &world->arena);
        apply_edits(world, stored, &edits);
    }
}

static void merge_input(World *world, const OracleInput *input)
{
    Sweeps *after = sweeps_copy(world->sweeps);
    if (input->kind <= INPUT_EXTRACT) {
        sweeps_add(after, (Sweep){fixture_day(input->day), input->kind != INPUT_EXTRACT,
                                  input->kind == INPUT_SNAPSHOT});
    }
    for (int member = 0; member < ORACLE_MEMBERS; member++) {
        merge_member(world, input, member, after);
    }
    sweeps_free(world->sweeps);
    world->sweeps = after;
}

static void append_day(GString *text, Instant time)
{
    if (time == INSTANT_NEVER) {
        g_string_append(text, "|open");
    } else {
        g_string_append_printf(text, "|%d", (int)((time - fixture_day(0)) / INSTANT_DAY));
    }
}

static char *world_versions(const World *world)
{
    GString *text = g_string_new(nullptr);
    for (const Stored *stored = world->members; stored < world->members + ORACLE_MEMBERS;
         stored++) {
        for (size_t v = 0; v < stored->version_count; v++) {
            const Version *version = &stored->versions[v];
            for (size_t i = 0; i < WIDTH; i++) {
                g_string_append(text, i ? "|" : text->len ? " " : "");
                g_string_append(text, version->values[i].kind == VALUE_NULL ? "~" : "");
                value_append(text, &version->values[i], 0);
            }
            append_day(text, version->from);
            append_day(text, version->to);
        }
    }
    return g_string_free(text, FALSE);
}

static void play_round(const Entity *entity, int start_of_time, GRand *random)
{
    static const Addition additions[WIDTH];
    g_autofree World *world = g_new0(World, 1);
    world->behaviours = behaviours_of(entity, additions, &world->arena);
    world->sweeps = sweeps_new();
    Oracle oracle = {.start_of_time = start_of_time};
    for (int i = 0; i < INPUTS_PER_ROUND; i++) {
        OracleInput input;
        oracle_random_input(random, ORACLE_DAYS, &input);
        oracle_add(&oracle, &input);
        merge_input(world, &input);
        g_autofree char *wanted = oracle_versions(&oracle), *found = world_versions(world);
        assert_string_equal(found, wanted);

        world->edit_count = 0;
        merge_input(world, &input);
        assert_int_equal(world->edit_count, 0);
    }
    sweeps_free(world->sweeps);
    arena_clear(&world->arena);
}

static void play(const char *yaml, int start_of_time)
{
    g_autoptr(Doc) doc = doc_parse(yaml, strlen(yaml), "model", &test_error);
    assert_ok(doc);
    g_autoptr(Model) model = model_new(doc, "model", &test_error);
    assert_ok(model);
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    for (int round = 0; round < ROUNDS; round++) {
        play_round(model->entities, start_of_time, random);
    }
}

static void test_any_order_gives_the_history_of_all_observations(void **)
{
    play("entities: {" ORACLE_ENTITY "}}", 0);
}

static void test_the_same_with_a_start_of_time(void **)
{
    play("entities: {" ORACLE_ENTITY ", first_valid_from: 2024-01-03}}", 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_any_order_gives_the_history_of_all_observations),
        cmocka_unit_test(test_the_same_with_a_start_of_time),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
