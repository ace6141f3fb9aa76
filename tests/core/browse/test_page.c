/* Walking the index must give the rows that a scan gives, whatever the keys and the history. */
#include "core/browse/page.h"
#include "core/browse/scan.h"
#include "tests/support/fixture.h"

constexpr int REACH = 4;
constexpr int DAYS = 6;

static void load_random_history(void)
{
    static const char *const words[] = {"", "a", "B", "b", "ä", "z z"};
    static const char *const numbers[] = {"", "-1.5", "0", "2", "10", "12345678901234567.25"};
    assert_ok(fixture_apply("entities: {t: {kind: dimension, key: [w, n], columns: {w: text, n: "
                            "'decimal(20,2)', v: integer}}}",
                            &test_error));
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    for (int day = 1; day <= DAYS; day++) {
        g_autoptr(GString) csv = g_string_new("w,n,v\n");
        for (size_t i = 1; i < G_N_ELEMENTS(words) * G_N_ELEMENTS(numbers); i++) {
            if (g_rand_int_range(random, 0, 3)) {
                g_string_append_printf(csv, "%s,%s,%d\n", words[i / G_N_ELEMENTS(numbers)],
                                       numbers[i % G_N_ELEMENTS(numbers)],
                                       g_rand_int_range(random, -2, 2));
            }
        }
        assert_ok(fixture_load("t", csv->str, day, "force", &test_error));
    }
}

/* Each page is anchored at the far end of the one before. The ids come in the order of the rows. */
static GArray *walk_all(const Browse *browse, bool backwards)
{
    GArray *ids = g_array_new(false, false, sizeof(int64_t));
    Anchor anchor = {backwards ? ANCHOR_END : ANCHOR_START, 0};
    for (bool at_edge = false; !at_edge;) {
        Page page;
        assert_ok(page_walk(browse, anchor, REACH, &page, &test_error));
        size_t count = page.rows->count;
        size_t known = anchor.kind != ANCHOR_ROW ? 0
                       : backwards               ? count - page.anchor_row
                                                 : page.anchor_row + 1;
        for (size_t i = known; i < count; i++) {
            anchor =
                (Anchor){ANCHOR_ROW, batch_row(page.rows, backwards ? count - 1 - i : i)->integer};
            g_array_insert_val(ids, backwards ? 0 : ids->len, anchor.id);
        }
        at_edge = backwards ? page.at_start : page.at_end;
        batch_free(page.rows);
    }
    return ids;
}

static int rising(const void *a, const void *b)
{
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static void assert_same_ids(const GArray *a, const GArray *b)
{
    assert_int_equal(a->len, b->len);
    assert_memory_equal(a->data, b->data, a->len * sizeof(int64_t));
}

static void test_walking_either_way_finds_what_a_scan_finds(void **)
{
    load_random_history();
    const BrowseQuery queries[] = {
        {.entity = (char *)"t"},
        {.entity = (char *)"t", .scope = ROWS_ALL},
        {.entity = (char *)"t", .scope = ROWS_AS_OF, .as_of = fixture_day(3)}};
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++) {
        g_autoptr(Browse) browse = browse_open(fixture, &queries[i], &test_error);
        assert_ok(browse);
        g_autoptr(GArray) forwards = walk_all(browse, false);
        g_autoptr(GArray) backwards = walk_all(browse, true);
        g_autoptr(GArray) scanned = scan_pick(browse, &test_error);
        assert_ok(scanned);
        assert_true(scanned->len > 2 * REACH);
        assert_same_ids(forwards, backwards);
        g_array_sort(forwards, rising);
        g_array_sort(scanned, rising);
        assert_same_ids(forwards, scanned);
    }
}

static const char *sorted_by(const char *column, bool descending)
{
    BrowseQuery query = {.entity = (char *)"t", .sort = (char *)column, .descending = descending};
    g_autoptr(Browse) browse = browse_open(fixture, &query, &test_error);
    assert_ok(browse);
    g_autoptr(Batch) rows = batch_new(browse->listing->table.width);
    assert_ok(scan_each(browse, db_sink_batch(rows), &test_error));
    GString *keys = g_string_new(nullptr);
    for (size_t i = 0; i < rows->count; i++) {
        g_string_append(keys, batch_row(rows, i)[1].text);
    }
    return folder_keep(g_string_free(keys, false));
}

static void test_values_sort_by_their_type(void **)
{
    assert_ok(fixture_apply("entities: {t: {kind: dimension, key: [k], columns: {k: text, d: "
                            "'decimal(20,2)', r: real, w: text}}}",
                            &test_error));
    assert_ok(fixture_load(
        "t", "k,d,r,w\na,10,-0.5,b\nb,-10.5,2e3,ab\nc,9.99,-7,A\nd,,0,C\ne,-10,,\nf,0.5,1.5,a\n", 1,
        nullptr, &test_error));
    assert_string_equal(sorted_by("d", false), "dbefca");
    assert_string_equal(sorted_by("d", true), "acfebd");
    assert_string_equal(sorted_by("r", false), "ecadfb");
    assert_string_equal(sorted_by("w", false), "ecfbad");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_walking_either_way_finds_what_a_scan_finds),
        fixture_test(test_values_sort_by_their_type),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
