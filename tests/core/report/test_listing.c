#include "core/report/listing.h"

#include "core/report/rejects.h"
#include "tests/support/fixture.h"

static void load_history(void)
{
    assert_ok(fixture_apply("entities: {order: {kind: dimension, key: [id, part],"
                            " columns: {id: integer, part: text, city: text}}}",
                            &test_error));
    assert_ok(fixture_load("order", "id,part,city\n1,,Bern\n", 5, nullptr, &test_error));
    assert_ok(fixture_load("order", "id,part,city\n1,,Oslo\n1,x,Rome\n", 1, nullptr, &test_error));
}

static Batch *rows_of(const Listing *listing)
{
    assert_ok(listing);
    Batch *rows = batch_new(listing->table.width);
    int64_t count = 0;
    assert_ok(listing_stream(listing, fixture->db, db_sink_batch(rows), &test_error));
    assert_ok(listing_count(listing, fixture->db, &count, &test_error));
    assert_int_equal(count, rows->count);
    return rows;
}

/* Frees the listing. */
static const char *cities(Listing *listing)
{
    g_autoptr(Batch) rows = rows_of(listing);
    listing_free(listing);
    GString *text = g_string_new(nullptr);
    for (size_t i = 0; i < rows->count; i++) {
        g_string_append_printf(text, "%s ", batch_row(rows, i)[layout_column_place(2)].text);
    }
    return folder_keep(g_strchomp(g_string_free(text, FALSE)));
}

static Listing *rows(RowsScope scope, int day, const char *where)
{
    return listing_rows(fixture, "Order", &(RowsFilter){scope, fixture_day(day), where},
                        &test_error);
}

static void test_scopes_and_half_open_periods(void **)
{
    load_history();
    assert_string_equal(cities(rows(ROWS_CURRENT, 1, nullptr)), "Bern");
    assert_string_equal(cities(rows(ROWS_AS_OF, 4, nullptr)), "Oslo Rome");
    assert_string_equal(cities(rows(ROWS_AS_OF, 5, nullptr)), "Bern");
    assert_string_equal(cities(rows(ROWS_ALL, 1, nullptr)), "N/A *** Bern Oslo Rome");
}

static void test_a_filter_is_one_expression(void **)
{
    load_history();
    assert_string_equal(cities(rows(ROWS_CURRENT, 1, "id = 2 or id = 1 -- any")), "Bern");
    assert_fails(rows(ROWS_CURRENT, 1, "1 = 1) or (1 = 1"), "one SQL expression");
    assert_fails(rows(ROWS_CURRENT, 1, "1 = 1); delete from \"order\" where (1 = 1"), "expression");
    assert_fails(rows(ROWS_CURRENT, 1, "town = 'Oslo'"), "town");
}

static void test_history_is_in_time_order(void **)
{
    load_history();
    const Value key[] = {value_integer(1), VALUE_NONE};
    assert_string_equal(cities(listing_history(fixture, "order", key, &test_error)), "Oslo Bern");
}

static void test_rejects_use_their_own_headers(void **)
{
    load_history();
    assert_ok(fixture_load("order", "ID,Part,City\n1,,Bern\n2,a,b,c\n", 6, nullptr, &test_error));
    assert_ok(fixture_load("order", "city,part,Id\nBern,,1\nRiga,, x\n", 7, nullptr, &test_error));
    g_autoptr(Listing) listing = listing_rejects(fixture, "order", &test_error);
    g_autoptr(Batch) stored = rows_of(listing);
    g_autoptr(Rejects) rejects = rejects_new(fixture, "order", &test_error);
    g_autoptr(GString) text = g_string_new(nullptr);
    for (size_t i = 0; i < stored->count; i++) {
        Reject reject = rejects_decode(rejects, batch_row(stored, i));
        g_string_append_printf(text, "[%d]", reject.field);
        for (size_t field = 0; field < reject.count; field++) {
            g_string_append_printf(text, "%s=%.*s;", reject.names[field],
                                   (int)reject.fields[field].length, reject.fields[field].text);
        }
    }
    assert_string_equal(text->str, "[-1]ID=2;Part=a;City=b;field_4=c;[2]city=Riga;part=;Id= x;");
}

static void test_a_filter_compares_long_decimals_as_numbers(void **)
{
    assert_ok(fixture_apply("entities: {order: {kind: dimension, key: [id],"
                            " columns: {id: integer, sum: 'decimal(18,2)', city: text}}}",
                            &test_error));
    assert_ok(fixture_load("order", "id,sum,city\n1,9,Bern\n2,10,Oslo\n3,,Rome\n", 1, nullptr,
                           &test_error));
    assert_string_equal(cities(rows(ROWS_CURRENT, 1, "SUM > 9")), "Oslo");
    assert_string_equal(cities(rows(ROWS_CURRENT, 1, "sum = 9 or city = 'Rome'")), "Bern Rome");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_scopes_and_half_open_periods),
        fixture_test(test_a_filter_is_one_expression),
        fixture_test(test_history_is_in_time_order),
        fixture_test(test_rejects_use_their_own_headers),
        fixture_test(test_a_filter_compares_long_decimals_as_numbers),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
