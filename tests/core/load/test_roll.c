/* Snapshots that call the roll give what a comparison with the table would. */
#include "db/sql.h"
#include "tests/support/fixture.h"

constexpr int MEMBERS = 100;

/* A snapshot in which every member is `same`, but for these rows in place of member 0's. */
static void load(int day, const char *rows)
{
    g_autoptr(GString) csv = g_string_new("id,v\n");
    for (int id = 1; id < MEMBERS; id++) {
        g_string_append_printf(csv, "%d,same\n", id);
    }
    assert_ok(fixture_load("d", g_string_append(csv, rows)->str, day, "key=id", &test_error));
}

static const char *versions_of(const char *id)
{
    return fixture_query(folder_keep(
        sql_format("SELECT v, valid_from, valid_to FROM d WHERE id = %Q ORDER BY 2", id)));
}

static void test_only_changes_are_appended(void **)
{
    if (!db_can_watch(fixture->db)) {
        skip();
    }
    load(1, "0,a\n");
    load(2, "0,a\n");
    assert_query("SELECT entries FROM sk_rolls", "100");
    load(3, "0,b\n");
    assert_ok(fixture_load("d", "id,v\n0,c\n", 4, "feed=changes", &test_error));
    assert_query("SELECT entries FROM sk_rolls", "104");
    load(5, "0,b\n");
    load(6, "");
    assert_string_equal(versions_of("0"), "a|1|3 b|3|4 c|4|5 b|5|6");
}

static void test_a_change_by_another_program_is_noticed(void **)
{
    load(1, "0,a\n");
    assert_ok(db_script(fixture->db, "UPDATE d SET v = 'edited' WHERE id = '0'", &test_error));
    load(2, "0,a\n");
    assert_string_equal(versions_of("0"), "edited|1|2 a|2|open");
    assert_ok(db_script(fixture->db, "DELETE FROM d WHERE id = '7'", &test_error));
    load(3, "0,a\n");
    assert_string_equal(versions_of("7"), "same|3|open");
}

static void test_a_row_that_answered_still_conflicts(void **)
{
    load(1, "0,a\n");
    load(2, "0,a\n0,a\n");
    assert_int_equal(fixture_result()->counts.rejected, 0);
    load(3, "0,a\n0,b\n");
    assert_int_equal(fixture_result()->counts.rejected, 2);
    assert_int_equal(fixture_result()->counts.read, MEMBERS + 1);
    assert_string_equal(versions_of("0"), "a|1|open");
}

static void test_a_later_row_is_not_confirmed_early(void **)
{
    load(1, "0,a\n");
    assert_ok(fixture_load("d", "id,v\n0,b\n", 9, "feed=changes", &test_error));
    load(5, "0,b\n");
    assert_string_equal(versions_of("0"), "a|1|5 b|5|open");
}

static void test_those_that_answer_count_for_the_guard(void **)
{
    load(1, "a,\nb,\nc,\nd,\ne,\nf,\ng,\nh,\ni,\nj,\nk,\nl,\n");
    load(2, "");
    assert_int_equal(fixture_result()->counts.closed, 12);
    assert_fails(fixture_load("d", "id,v\n1,same\n", 3, nullptr, &test_error), "close 98 of 99");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_only_changes_are_appended),
        fixture_test(test_a_change_by_another_program_is_noticed),
        fixture_test(test_a_row_that_answered_still_conflicts),
        fixture_test(test_a_later_row_is_not_confirmed_early),
        fixture_test(test_those_that_answer_count_for_the_guard),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
