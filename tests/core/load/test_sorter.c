#include "core/load/record.h"
#include "core/load/sorter.h"
#include "tests/support/folder.h"

static int compare_bytes(const void *a, const void *b)
{
    return g_bytes_compare(*(GBytes *const *)a, *(GBytes *const *)b);
}

static void free_bytes(void *bytes)
{
    g_bytes_unref(bytes);
}

/* Keys with long shared beginnings, zeros, and many repeats. A record's body is its key again. */
static void sort_random_keys(GRand *random, size_t memory, int count, int longest)
{
    g_autoptr(Sorter) sorter = sorter_new(".");
    SorterLane *lanes[] = {sorter_lane(sorter, memory), sorter_lane(sorter, memory)};
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(free_bytes);
    for (int i = 0; i < count; i++) {
        size_t length = (size_t)g_rand_int_range(random, 1, longest + 1);
        SorterLane *lane = lanes[g_rand_boolean(random)];
        char *key = sorter_reserve(lane, 2 * length, &test_error);
        assert_ok(key);
        for (size_t place = 0; place < length; place++) {
            key[place] = (char)(g_rand_int_range(random, 0, 4) ? 0 : g_rand_int(random) % 3 * 127);
        }
        sorter_commit(lane, key + length, mempcpy(key + length, key, length));
        g_ptr_array_add(keys, g_bytes_new(key, length));
    }
    assert_ok(sorter_finish(lanes[0], &test_error) && sorter_finish(lanes[1], &test_error));
    assert_int_equal(sorter_count(sorter), count);

    g_ptr_array_sort(keys, compare_bytes);
    g_autoptr(SorterCursor) cursor = sorter_cursor(sorter);
    Record record;
    for (guint i = 0; i < keys->len; i++) {
        size_t length = 0;
        const void *key = g_bytes_get_data(keys->pdata[i], &length);
        assert_ok(sorter_next(cursor, &record, &test_error));
        assert_int_equal(record.key_length, length);
        assert_memory_equal(record.key, key, length);
        assert_memory_equal(record.body, key, length);
    }
    assert_ok(sorter_next(cursor, &record, &test_error));
    assert_null(record.key);
}

static void test_keys_come_out_in_order_in_any_memory(void **)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    sort_random_keys(random, 1 << 20, 0, 1);
    sort_random_keys(random, 64 << 20, 30000, 12);
    sort_random_keys(random, 64 << 20, 5000, 300);
    sort_random_keys(random, 64 << 10, 30000, 24);
    sort_random_keys(random, 4 << 10, 60, 200000);
    g_autoptr(GDir) folder = g_dir_open(".", 0, nullptr);
    assert_null(g_dir_read_name(folder));
}

static void test_packed_numbers_sort_and_come_back(void **)
{
    static const int64_t numbers[] = {INT64_MIN, -65537, -65536, -257, -256,  -1,
                                      0,         1,      255,    256,  65536, INT64_MAX};
    char previous[32] = {};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        char packed[sizeof previous] = {};
        Value value = value_integer(numbers[i]), read;
        const char *end = record_put(packed, &value);
        assert_ptr_equal(record_get(packed, &read), end);
        assert_true(value_equal(&value, &read));
        assert_true(memcmp(previous, packed, sizeof packed) < 0);
        memcpy(previous, packed, sizeof packed);
    }
}

static void test_every_kind_of_value_comes_back(void **)
{
    const Value values[] = {
        VALUE_NONE,
        value_text(""),
        value_text("Zoë"),
        value_real(-2.5),
        value_timestamp(-1),
        value_number(VALUE_BOOLEAN, 1),
        value_number(VALUE_DATE, INSTANT_DAY),
        value_bytes(VALUE_DECIMAL, "1.5", 3),
        value_bytes(VALUE_BLOB, "a\0b", 3),
    };
    Value read[G_N_ELEMENTS(values)];
    g_autofree char *packed = g_malloc0(record_room(values, G_N_ELEMENTS(values)));
    const char *end = record_pack(packed, values, G_N_ELEMENTS(values));
    assert_ptr_equal(record_unpack(packed, read, G_N_ELEMENTS(values)), end);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        assert_true(value_equal(&values[i], &read[i]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_keys_come_out_in_order_in_any_memory),
        cmocka_unit_test(test_packed_numbers_sort_and_come_back),
        cmocka_unit_test(test_every_kind_of_value_comes_back),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
