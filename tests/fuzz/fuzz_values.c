/* Whatever is read as a value reads the same from its own spelling. */
#include "core/input/parse.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const Type types[] = {
        {VALUE_INTEGER, 0, 0}, {VALUE_DECIMAL, 30, 10}, {VALUE_REAL, 0, 0}, {VALUE_BOOLEAN, 0, 0},
        {VALUE_DATE, 0, 0},    {VALUE_TIMESTAMP, 0, 0}, {VALUE_TEXT, 20, 0}};
    static const ParseOptions options[] = {{},
                                           {.decimal_mark = ',', .date_order = DATE_ORDER_DMY},
                                           {.decimal_mark = '.', .date_order = DATE_ORDER_MDY}};
    g_autofree char *text = fuzz_text(data, size);
    g_auto(Arena) arena = {};
    for (size_t i = 0; i < G_N_ELEMENTS(types) * G_N_ELEMENTS(options); i++) {
        Type type = types[i / G_N_ELEMENTS(options)];
        Value value, again;
        if (parse_typed(text, type, &options[i % G_N_ELEMENTS(options)], &arena, &value, nullptr) &&
            value.kind != VALUE_NULL) {
            g_autofree char *spelled = value_to_text(&value);
            g_assert_true(parse_typed(spelled, type, options, &arena, &again, nullptr));
            g_assert_true(value_equal(&value, &again));
        }
    }
    return 0;
}
