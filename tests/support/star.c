#include "tests/support/star.h"

#include "tests/support/fixture.h"

void star_load(void)
{
    assert_ok(fixture_apply(
        "entities:\n"
        "  customer: {kind: dimension, key: [id], columns: {id: text, city: text, age: integer}}\n"
        "  sales:\n"
        "    kind: fact\n"
        "    key: [sale]\n"
        "    columns: {sale: integer, id: text, sold: date}\n"
        "    lookups: {customer_key: {entity: customer, by: [id], at: sold}}\n",
        &test_error));
    static const struct {
        const char *entity, *csv;
        int day;
    } loads[] = {
        {"customer", "id,city,age\nA1,Oslo,30\nB2,東京,9\nC3,Riga,\n", 1},
        {"customer", "id,city,age\nA1,Bern,30\nB2,東京,9\n", 5},
        {"customer", "id,city,age\nA1,Bern,30\nB2,東京,9\nC3,Riga,\n", 9},
        {"sales",
         "sale,id,sold\n1,A1,2024-01-02\n2,A1,2024-01-06\n3,B2,2024-01-06\n4,Z9,2024-01-07\n", 10},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(loads); i++) {
        assert_ok(fixture_load(loads[i].entity, loads[i].csv, loads[i].day, nullptr, &test_error));
    }
}
