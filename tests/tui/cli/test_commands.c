/* The commands, as an operator uses them. */
#include "tests/support/program.h"

static void load_two_days(void)
{
    folder_write("model.yml", "settings: {timezone: Australia/Sydney}\n"
                              "entities: {d: {kind: dimension, key: [id],\n"
                              "  columns: {id: integer, city: text, n: 'decimal(5,2)'}}}\n");
    folder_write("d_2024-01-01.csv", "ID,City,N\n1,Oslo,1.5\n2,Rome,2\n3,Riga,3\n");
    folder_write("d_2024-01-05.csv", "ID,City,N\n1,Bern,1.5\n3,Riga,many\n");
    program_run(0, "apply model.yml");
    Outcome outcome = program_run(3, "load d d_*.csv");
    assert_string_equal(
        outcome.out,
        "run 1, d_2024-01-01.csv: 3 read, 3 inserted, 0 closed, 0 updated\n"
        "run 2, d_2024-01-05.csv: 2 read, 1 inserted, 2 closed, 0 updated, 1 rejected\n");
    assert_contains(outcome.err, "starkeep rejects d");
}

static void test_only_what_succeeds_creates_a_warehouse(void **)
{
    folder_write("a.csv", "id,v\n1,x\n");
    folder_write("bad.yml", "entities: {d: {kind: dimension, key: [none], columns: {id: text}}}");
    folder_write("good.yml", "entities: {d: {kind: dimension, key: [id], columns: {id: text}}}");
    assert_contains(program_run(1, "load d a.csv").err, "--key");
    assert_contains(program_run(0, "load d a.csv --key id --dry-run").out, "1 inserted");
    assert_contains(program_run(0, "import a.csv").out, "key: [id]");
    program_run(1, "apply bad.yml");
    program_run(0, "apply good.yml --dry-run");
    program_run(1, "--read-only apply good.yml");
    program_run(1, "check");
    program_run(1, "mapping add M STAGING ODS");
    assert_string_equal(program_shell("ls").out, "a.csv\nbad.yml\ngood.yml\n");
}

static void test_tables_are_in_the_zone_and_json_in_utc(void **)
{
    load_two_days();
    const char *table = program_run(0, "history d 1").out;
    assert_contains(table, "2024-01-05 00:00:00  open");
    assert_contains(table, "1.50");
    const char *json = program_run(0, "rows d --where 'id = 1' --format json").out;
    assert_contains(json, "\"id\":1,\"city\":\"Bern\",\"n\":1.50,");
    assert_contains(json, "\"valid_from\":\"2024-01-04 13:00:00\",\"valid_to\":\"9999-12-31 00:");
    assert_contains(program_run(0, "rows d --as-of '2024-01-04 23:59'").out, "Oslo");
    assert_null(strstr(program_run(0, "rows d --as-of 2024-01-05").out, "Oslo"));
    assert_contains(program_run(0, "history d 9").err, "no member");
}

static void test_diff_tells_what_a_run_did(void **)
{
    load_two_days();
    const char *table = program_run(0, "diff 2").out;
    assert_true(g_regex_match_simple("closed +1 +id=1 +city=Oslo.* valid_to=2024-01-05 "
                                     "00:00:00\ninserted +4 +id=1 +∅ +city=Bern",
                                     table, 0, 0));
    assert_contains(program_run(0, "diff 2 --format json").out,
                    "{\"change\":\"inserted\",\"row\":4,\"key\":{\"id\":1},\"before\":null,"
                    "\"after\":{\"d_key\":4,\"id\":1,\"city\":\"Bern\"");
    assert_contains(program_run(1, "undo 1").err, "--and-later");
    assert_contains(program_run(0, "undo 1 --and-later").out, "d_2024-01-05.csv");
    assert_contains(program_run(1, "diff 2").err, "undone");
}

static void test_rejects_are_listed_and_recycled(void **)
{
    load_two_days();
    const char *json = program_run(0, "rejects d --format json").out;
    assert_contains(json, "{\"id\":1,\"run_no\":2,\"line\":3,");
    assert_contains(json, "\"row\":{\"ID\":\"3\",\"City\":\"Riga\",\"N\":\"many\"}}");
    assert_contains(program_run(0, "check").out, "0 faults; 1 open reject");
    program_run(3, "recycle d");
    program_run(2, "discard d --id -");
    program_run(0, "recycle d --id 1 --set n=4");
    assert_string_equal(program_run(0, "rejects d --format json").out, "[]\n");
    assert_contains(program_run(0, "discard d").out, "0 rejects");
}

static void test_a_failure_outweighs_rejects(void **)
{
    load_two_days();
    folder_write("e_2024-01-06.csv", "id,town\n1,x\n");
    folder_write("e_2024-01-07.csv", "id,city,n\n1,Bern,few\n3,Riga,1\n");
    Outcome outcome = program_run(1, "load d e_*.csv");
    assert_contains(outcome.err, "run 3 changed nothing");
    assert_contains(outcome.out, "run 4");
}

static void test_what_cannot_be_undone_needs_yes(void **)
{
    load_two_days();
    assert_contains(program_run(1, "reset d").err, "--yes");
    assert_contains(program_run(1, "erase d 1").err, "--yes");
    assert_contains(program_run(1, "drop d").err, "--yes");
    assert_contains(program_run(1, "reset d --yes --read-only").err, "--read-only");
    program_run(0, "backup copy.db");
    program_run(1, "backup copy.db");
    assert_contains(program_run(0, "erase d 1 --yes").out, "2 versions");
    assert_contains(program_run(0, "reset d --yes").out, "2 rows");
    program_run(0, "drop d --yes");
    assert_contains(program_run(0, "runs d").out, "M_F2W_D");
    assert_contains(program_run(0, "--db copy.db check").out, "d: 4 rows, 0 faults");
}

static void test_export_applies_unchanged(void **)
{
    load_two_days();
    program_run(0, "export > again.yml");
    assert_string_equal(program_run(0, "apply again.yml").out, "The model is unchanged.\n");
}

static void test_other_programs_record_runs(void **)
{
    load_two_days();
    program_run(1, "mapping begin M_X");
    program_run(1, "mapping add M_X STAGING NOWHERE");
    program_run(0, "mapping add M_X staging ODS");
    assert_string_equal(program_run(0, "mapping begin M_X").out, "3\n");
    assert_contains(program_run(1, "mapping end 2").err, "Starkeep's own");
    program_run(0, "mapping end 3 --failed \"$(printf 'no \\033[1m extract')\"");
    program_run(1, "mapping end 3");
    assert_contains(program_run(0, "runs").out, "no ␛[1m extract");
}

static void test_lost_output_is_one_line(void **)
{
    program_shell("(echo id; seq 20000) > a.csv");
    program_run(0, "load d - --key id < a.csv");
    assert_string_equal(program_run(1, "rows d > /dev/full").err,
                        "starkeep: can't write the output: No space left on device\n");
    assert_string_equal(program_shell("starkeep rows d | true").err,
                        "starkeep: can't write the output: Broken pipe\n");
    assert_contains(program_run(1, "export > /dev/full").err, "can't write the output");
}

/* The load reads a pipe that stays open, so it can end only by being stopped. */
static void test_a_signal_cancels_a_load_that_another_waits_for(void **)
{
    load_two_days();
    Outcome outcome =
        program_shell("mkfifo pipe; exec 3<>pipe; starkeep load d - <pipe 3>&- & first=$!;"
                      " until starkeep runs | grep -q running; do sleep 0.02; done;"
                      " starkeep load d d_2024-01-01.csv 2>second & second=$!;"
                      " until grep -qs waiting second; do sleep 0.02; done;"
                      " kill $first; wait $first; echo first $?; wait $second; echo second $?");
    assert_contains(outcome.out, "first 1\n");
    assert_contains(outcome.out, "second 0\n");
    assert_contains(program_run(0, "runs").out, "cancelled");
}

static void test_the_demo_keeps_to_its_own_place(void **)
{
    load_two_days();
    const char *runs = program_run(0, "runs").out;
    assert_contains(program_shell("STARKEEP_DB=other.db starkeep demo").out,
                    "data/starkeep/demo/demo.db");
    assert_false(g_file_test("other.db", G_FILE_TEST_EXISTS));
    program_run(1, "--db warehouse.db demo");
    assert_string_equal(program_run(0, "runs").out, runs);
    program_run(0, "--db data/starkeep/demo/demo.db check");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_only_what_succeeds_creates_a_warehouse),
        folder_test(test_tables_are_in_the_zone_and_json_in_utc),
        folder_test(test_diff_tells_what_a_run_did),
        folder_test(test_rejects_are_listed_and_recycled),
        folder_test(test_a_failure_outweighs_rejects),
        folder_test(test_what_cannot_be_undone_needs_yes),
        folder_test(test_export_applies_unchanged),
        folder_test(test_other_programs_record_runs),
        folder_test(test_lost_output_is_one_line),
        folder_test(test_a_signal_cancels_a_load_that_another_waits_for),
        folder_test(test_the_demo_keeps_to_its_own_place),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
