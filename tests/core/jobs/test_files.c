#include "core/jobs/preview.h"
#include "core/repair/drop.h"
#include "core/repair/erase.h"
#include "core/repair/reset.h"
#include "core/repair/undo.h"
#include "tests/support/jobs.h"

#include <stdio.h>

static void define(const char *settings)
{
    g_mkdir_with_parents("in", 0700);
    assert_ok(fixture_apply(
        folder_keep(g_strdup_printf(
            "sources: {drops: {files: in}}\n"
            "entities: {d: {kind: dimension, key: [id], columns: {id: text, city: text}}}\n"
            "jobs: {j: {entity: d, source: drops, files: '*.csv', %s}}",
            settings)),
        &test_error));
}

static void test_a_file_loads_again_only_with_new_content(void **)
{
    define("");
    jobs_drop_file("in/2024-01-09.csv", "id,city\nA,Oslo\nB,Riga\n");
    jobs_drop_file("in/20240101.csv", "id,city\nA,Oslo\n");
    assert_string_equal(jobs_standing("j"), "idle|2|no schedule; waits for `run`");
    assert_runs("j:1 j:2", .dry_run = true);
    assert_runs("j:1 j:2", ALL_JOBS);
    jobs_drop_file("in/20240101.csv", "id,city\nA,Oslo\n");
    assert_runs("", ALL_JOBS);
    /* The same size and modification time. */
    jobs_drop_file("in/20240101.csv", "id,city\nA,Bern\n");
    assert_string_equal(jobs_slice_states("j", 9), "pending done");
    assert_runs("j:1", ALL_JOBS);
    assert_string_equal(fixture_versions("d", "id, city"),
                        "A|Bern|1|9 A|Oslo|9|open B|Riga|9|open");
}

static void test_from_and_until_go_by_the_names(void **)
{
    define("");
    jobs_drop_file("in/2024-01-01.csv", "id,city\nA,Oslo\n");
    jobs_drop_file("in/2024-01-02.csv", "id,city\nA,Oslo\nB,Riga\n");
    JobsRequest request = JOBS_REQUEST(ALL_JOBS);
    request.until = fixture_day(2);
    assert_string_equal(jobs_log(request), "j:1");
    assert_runs("j:2", ALL_JOBS);
    request = JOBS_REQUEST(ALL_JOBS);
    request.from = fixture_day(2);
    assert_string_equal(jobs_log(request), "j:2");
}

static void test_a_file_that_is_being_written_waits(void **)
{
    define("schedule: daily 02:00");
    jobs_set_clock("2024-01-01 02:00");
    FILE *file = fopen("in/2024-01-01.csv", "we");
    assert_ok(file);
    assert_true(fputs("id,city\nA,Os", file) >= 0 && fflush(file) == 0);
    assert_runs("", .due = true);
    assert_contains(jobs_notes(), "still being written");
    assert_true(fputs("lo\n", file) >= 0 && fclose(file) == 0);
    jobs_set_clock("2024-01-01 02:05");
    assert_runs("j:1", .due = true);
    assert_string_equal(fixture_versions("d", "id, city"), "A|Oslo|1|open");
}

static void test_a_failed_file_is_skipped_until_it_changes(void **)
{
    define("");
    jobs_drop_file("in/2024-01-01.csv", "id\nA\n");
    jobs_drop_file("in/2024-01-02.csv", "id,city\nA,Oslo\n,x\n");
    assert_runs("j:failed j:2", ALL_JOBS);
    assert_string_equal(jobs_slice_states("j", 9), "failed rejects");
    assert_contains(jobs_standing("j"), "failed|1|failed: ");
    assert_fails(job_skip_file(fixture, "j", "other.csv", &test_error), "no file other.csv");
    assert_ok(job_skip_file(fixture, "J", "in/2024-01-01.csv", &test_error));
    assert_contains(jobs_standing("j"), "idle|0|");
    assert_runs("", ALL_JOBS);
    jobs_drop_file("in/2024-01-01.csv", "id,city\nA,Bern\n");
    assert_runs("j:1", ALL_JOBS);
}

static void test_parts_of_a_snapshot_are_refused_whenever_they_come(void **)
{
    define("");
    jobs_drop_file("in/a_2024-01-01.csv", "id,city\nA,Oslo\n");
    assert_runs("j:1", ALL_JOBS);
    assert_int_equal(remove("in/a_2024-01-01.csv"), 0);
    jobs_drop_file("in/b_2024-01-01.csv", "id,city\nB,Bern\n");
    assert_runs("j:failed", ALL_JOBS);
    assert_contains(jobs_notes(), "parts of one snapshot");
    assert_runs("j:1", NAMES("j"), .force = true);
}

static void test_a_missing_folder_fails_a_run(void **)
{
    define("");
    assert_runs("", ALL_JOBS);
    assert_contains(jobs_notes(), "no file matches *.csv");
    assert_contains(jobs_standing("j"), "no file matches *.csv");
    assert_int_equal(remove("in"), 0);
    assert_contains(jobs_standing("j"), "cannot read the folder");
    assert_runs("j:failed", ALL_JOBS);
    assert_contains(fixture_query("SELECT message FROM mapping_histories"), "No such file");
}

static void test_repairs_make_files_pending(void **)
{
    define("");
    jobs_drop_file("in/2024-01-01.csv", "id,city\nA,Oslo\n");
    jobs_drop_file("in/2024-01-02.csv", "id,city\nA,junk\n");
    jobs_drop_file("in/2024-01-03.csv", "id,city\nA,Bern\n");
    assert_runs("j:1 j:1 j:1", ALL_JOBS);
    g_autoptr(GArray) undone = undo_run(fixture, 2, true, &test_error);
    assert_ok(undone);
    assert_string_equal(jobs_slice_states("j", 9), "done skipped pending");
    assert_ok(reset_entity(fixture, "d", &(int64_t){}, &test_error));
    assert_string_equal(jobs_slice_states("j", 9), "pending skipped pending");
    assert_runs("j:1 j:1", ALL_JOBS);
    assert_string_equal(fixture_versions("d", "id, city"), "A|Oslo|1|3 A|Bern|3|open");
}

static void test_before_and_after_share_the_run(void **)
{
    assert_ok(db_script(fixture->db, "CREATE TABLE audit (n integer)", &test_error));
    define("before: INSERT INTO audit SELECT count(*) FROM d_current, after: SELECT nonsense");
    jobs_drop_file("in/2024-01-01.csv", "id,city\nA,Oslo\n");
    assert_runs("j:failed", ALL_JOBS);
    assert_contains(jobs_notes(), "`after`");
    define("before: INSERT INTO audit SELECT count(*) FROM d_current, "
           "after: INSERT INTO audit SELECT count(*) FROM d_current");
    assert_runs("j:1", ALL_JOBS);
    assert_query("SELECT n FROM audit ORDER BY 1", "0 1");
}

static bool has_table(const char *name)
{
    g_auto(GStrv) tables = db_tables(fixture->db, &test_error);
    assert_ok(tables);
    return g_strv_contains((const char *const *)tables, name);
}

static void test_staging_is_erased_and_expires(void **)
{
    define("keep_staging: 2 days");
    jobs_set_clock("2024-01-01 12:00");
    jobs_drop_file("in/2024-01-01.csv", "ID,City,XMin\n A ,Oslo,\nB,Bern,2\n");
    assert_runs("j:2", ALL_JOBS);
    assert_query("SELECT id, city, sk_field_3, sk_line FROM stg_1 ORDER BY 4",
                 " A |Oslo|~|2 B|Bern|2|3");
    int64_t removed;
    assert_ok(erase_member(fixture, "d", (const char *[]){"A", nullptr}, &removed, &test_error));
    jobs_set_clock("2024-01-02 12:00");
    jobs_drop_file("in/2024-01-02.csv", "id,city\nA,Oslo\nB,Bern\n");
    assert_runs("j:2", ALL_JOBS);
    assert_query("SELECT id FROM stg_1 UNION ALL SELECT id FROM stg_2", "B B");
    jobs_set_clock("2024-01-03 12:00");
    assert_runs("", .due = true);
    assert_false(has_table("stg_1"));
    assert_true(has_table("stg_2"));
    g_auto(Dropped) dropped = {};
    assert_ok(drop_definition(fixture, DROP_JOB, "j", &dropped, &test_error));
    assert_false(has_table("stg_2"));
}

static void test_the_preview_shows_the_next_file(void **)
{
    define("");
    jobs_drop_file("in/2024-01-01.csv", "id,city\nA,Oslo\n");
    assert_runs("j:1", ALL_JOBS);
    jobs_drop_file("in/2024-01-02.csv", "id,city,more\nA,Oslo,1\n");
    g_autoptr(JobPreview) preview =
        job_preview(fixture, fixture->model, fixture->model->jobs, 5, 5, &test_error);
    assert_ok(preview);
    assert_int_equal(preview->slices->len, 1);
    assert_string_equal(g_array_index(preview->slices, JobSlice, 0).file, "2024-01-02.csv");
    assert_int_equal(input_width(preview->rows), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_a_file_loads_again_only_with_new_content),
        fixture_test(test_from_and_until_go_by_the_names),
        fixture_test(test_a_file_that_is_being_written_waits),
        fixture_test(test_a_failed_file_is_skipped_until_it_changes),
        fixture_test(test_parts_of_a_snapshot_are_refused_whenever_they_come),
        fixture_test(test_a_missing_folder_fails_a_run),
        fixture_test(test_repairs_make_files_pending),
        fixture_test(test_before_and_after_share_the_run),
        fixture_test(test_staging_is_erased_and_expires),
        fixture_test(test_the_preview_shows_the_next_file),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
