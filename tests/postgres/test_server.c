/* The program as processes that share nothing but a server: they collide, fail and are cancelled.
 */
#include "db/sql.h"
#include "tests/support/connections.h"
#include "tests/support/program.h"

#define MODEL                                                                  \
    "entities:\n"                                                              \
    "  d: {kind: dimension, key: [id], columns: {id: integer, v: text}}\n"     \
    "  other: {kind: dimension, key: [id], columns: {id: integer, v: text}}\n" \
    "  f: {kind: fact, key: [id], columns: {id: integer, v: text},\n"          \
    "      lookups: {d_key: {entity: d, by: [id]}}}\n"
#define LOAD_FEW "load d few.csv --as-of 2024-01-01"
#define LOAD_MANY "load d many.csv --as-of 2024-01-02"
#define STATUSES "SELECT status FROM mapping_histories ORDER BY run_no"
#define INDEXES_OF(table)                                                                        \
    "SELECT count(*), count(*) FILTER (WHERE indisunique), count(*) FILTER (WHERE indisprimary)" \
    " FROM pg_index WHERE indrelid = '" table "'::regclass"

static const char *url;
static Db *db, *holder;

static const char *call(const char *arguments)
{
    return folder_keep(g_strdup_printf("--db '%s' %s", url, arguments));
}

static void prepare(void)
{
    url = target_new_on("STARKEEP_TEST_POSTGRES");
    db = connections_open_target(url, DB_WRITE);
    holder = connections_open_target(url, DB_WRITE);
    g_autoptr(GString) many = g_string_new("id,v\n");
    for (int i = 1; i <= 30000; i++) {
        g_string_append_printf(many, "%d,new\n", i);
    }
    folder_write("many.csv", many->str);
    folder_write("few.csv", "id,v\n1,old\n2,old\n");
    folder_write("model.yml", MODEL);
    program_run(0, call("apply model.yml"));
}

/* Its output goes to NAME.log, which ends with its exit status. */
static void start(const char *name, const char *arguments)
{
    program_shell(folder_keep(g_strdup_printf("(starkeep %s & echo $! >%s.pid; wait $!; s=$?; rm "
                                              "%s.pid; echo exit $s) </dev/null >%s.log 2>&1 &",
                                              call(arguments), name, name, name)));
}

static void stop_all(void)
{
    program_shell("kill $(cat *.pid)");
}

static int teardown(void **state)
{
    stop_all();
    return connections_teardown(state);
}

#define server_test(test) cmocka_unit_test_setup_teardown(test, folder_setup, teardown)

static const char *output_of(const char *name)
{
    return program_shell(folder_keep(g_strdup_printf("cat %s.log", name))).out;
}

static const char *finish(const char *name)
{
    assert_eventually(strstr(output_of(name), "exit "));
    return output_of(name);
}

static const char *waiting_for(const char *process)
{
    return connections_query(
        db,
        folder_keep(sql_format(
            "SELECT pid FROM pg_stat_activity WHERE %s = ANY (pg_blocking_pids(pid))", process)));
}

/* Starts a load of `d` and holds it up where its rows are written. Gives its server process. */
static const char *start_held(const char *arguments)
{
    assert_ok(db_begin(holder, &test_error));
    const char *held = connections_query(
        holder, "SELECT pg_backend_pid() FROM sk_entities WHERE name = 'd' FOR UPDATE");
    start("held", arguments);
    assert_eventually(*waiting_for(held));
    return waiting_for(held);
}

static void cut_off(const char *process)
{
    assert_rows(db, folder_keep(sql_format("SELECT pg_terminate_backend(%s, 60000)", process)),
                "true");
}

static void only_related_entities_wait_for_a_load(void **)
{
    prepare();
    program_run(0, call(LOAD_FEW));
    start_held(LOAD_MANY);
    program_run(0, call("load other few.csv"));
    program_run(0, call("mapping add mine ODS WAREHOUSE"));
    program_run(0, call("mapping begin mine"));
    assert_rows(db, STATUSES, "done running done running");
    start("fact", "load f many.csv --as-of 2024-01-03");
    assert_eventually(strstr(output_of("fact"), "waiting for another process"));
    assert_contains(program_run(0, call("rows d")).out, "old");
    program_run(0, call("backup backup.db"));
    assert_rows(connections_open_target("backup.db", DB_READ), "SELECT v FROM d_current",
                "old old");
    db_rollback(holder);
    assert_contains(finish("held"), "exit 0");
    assert_contains(finish("fact"), "exit 0");
    assert_rows(db, "SELECT count(*) FROM f JOIN d_current USING (d_key)", "30000");
}

static void a_run_is_watched_and_cancelled_through_the_server(void **)
{
    prepare();
    program_run(0, call(LOAD_FEW));
    start_held(LOAD_MANY);
    DbProgress progress;
    assert_true(db_progress_read(db, 2, &progress) && *progress.phase);
    assert_ok(db_cancel_run(db, 2, &test_error));
    assert_contains(finish("held"), "exit 1");
    assert_false(db_progress_read(db, 2, &progress));
    assert_rows(db, STATUSES, "done cancelled");
    assert_rows(db, "SELECT v FROM d_current", "old old");
}

static void assert_carries_on(void)
{
    assert_contains(finish("held"), "lost the connection");
    assert_contains(finish("held"), "exit 1");
    db_rollback(holder);
    assert_rows(db, "SELECT v FROM d_current", "old old");
    program_run(0, call(LOAD_MANY));
    assert_rows(db, STATUSES, "done interrupted done");
    assert_rows(db, "SELECT count(*) FROM d WHERE d_key > 0", "30002");
    program_run(0, call("check"));
}

static void a_lost_connection_loses_nothing(void **)
{
    prepare();
    program_run(0, call(LOAD_FEW));
    cut_off(start_held(LOAD_MANY));
    assert_carries_on();
}

static void a_crash_of_the_server_loses_nothing(void **)
{
    const char *crash = g_getenv("STARKEEP_TEST_CRASH");
    if (!crash) {
        print_message("skipped: $STARKEEP_TEST_CRASH has no command\n");
        skip();
    }
    prepare();
    program_run(0, call(LOAD_FEW));
    start_held(LOAD_MANY);
    assert_int_equal(program_shell(crash).status, 0);
    assert_carries_on();
}

static void a_first_load_builds_its_indexes_and_holds_up_no_reader(void **)
{
    prepare();
    const char *process = start_held(LOAD_MANY);
    assert_rows(db, INDEXES_OF("d"), "0|0|0");
    assert_rows(db, "SELECT count(*) FROM d_current", "0");
    cut_off(process);
    assert_contains(finish("held"), "exit 1");
    db_rollback(holder);
    program_run(0, call(LOAD_FEW));
    assert_rows(db, INDEXES_OF("d"), "2|2|1");
    program_run(0, call("load f many.csv"));
    assert_rows(db, INDEXES_OF("f"), "3|2|1");
    program_run(0, call("load unplanned many.csv --key id"));
    assert_rows(db, INDEXES_OF("unplanned"), "2|2|1");
}

static void a_first_load_gives_way_to_readers_and_foreign_keys(void **)
{
    prepare();
    connections_script(db, "CREATE TABLE mine (other_key bigint REFERENCES other)");
    assert_ok(db_begin_read(holder, &test_error));
    assert_rows(holder, "SELECT count(*) FROM d", "2");
    program_run(0, call(LOAD_MANY));
    program_run(0, call("load other many.csv"));
    assert_rows(holder, "SELECT count(*) FROM d", "2");
    assert_rows(db, INDEXES_OF("d"), "2|2|1");
    assert_rows(db, INDEXES_OF("other"), "2|2|1");
}

static void *edit_by_hand(void *editor)
{
    GError *error = nullptr;
    db_run(editor, "UPDATE d SET v = 'edited' WHERE id = 1", DB_NO_ARGS, &error);
    return error;
}

static void an_edit_during_a_load_is_noticed_by_the_next(void **)
{
    prepare();
    program_run(0, call(LOAD_FEW));
    const char *process = start_held("load d few.csv --as-of 2024-01-02");
    Db *editor = connections_open_target(url, DB_WRITE);
    GThread *edit = g_thread_new("edit", edit_by_hand, editor);
    assert_eventually(*waiting_for(process));
    db_rollback(holder);
    assert_null(g_thread_join(edit));
    assert_contains(finish("held"), "exit 0");
    program_run(0, call("load d few.csv --as-of 2024-01-03"));
    assert_rows(db, "SELECT v FROM d WHERE id = 1 ORDER BY valid_from", "edited old");
}

static void a_row_that_the_server_refuses_fails_the_run(void **)
{
    prepare();
    connections_script(db, "ALTER TABLE d ADD CONSTRAINT not_seven CHECK (id <> 7)");
    assert_contains(program_run(1, call(LOAD_MANY)).err, "not_seven");
    assert_rows(db, STATUSES, "failed");
    assert_rows(db, INDEXES_OF("d"), "2|2|1");
    assert_rows(db, "SELECT count(*) FROM d_current", "0");
}

static void agents_share_the_jobs(void **)
{
    prepare();
    folder_write("in/few_2024-01-01.csv", "id,v\n1,old\n");
    folder_write("in/few_2024-01-02.csv", "id,v\n1,new\n");
    folder_write("jobs.yml",
                 "sources: {drops: {files: in}}\n"
                 "jobs:\n"
                 "  a: {entity: d, source: drops, files: '*.csv', schedule: every 9 hours}\n"
                 "  b: {entity: other, source: drops, files: '*.csv', schedule: every 9 hours}\n");
    program_run(0, call("apply jobs.yml"));
    const char *runs = "SELECT mapping_library, status FROM mapping_histories ORDER BY 1, run_no";
    const char *process = start_held("agent");
    start("second", "agent");
    start("third", "agent");
    assert_eventually(strcmp(connections_query(db, runs), "a|running b|done b|done") == 0);
    cut_off(process);
    db_rollback(holder);
    const char *settled = "a|interrupted a|done a|done b|done b|done";
    assert_eventually(strcmp(connections_query(db, runs), settled) == 0);
    assert_rows(db, "SELECT count(*) FROM sk_agents", "3");
    stop_all();
    assert_contains(finish("held"), "lost the connection");
    assert_contains(finish("second"), "exit 0");
    assert_contains(finish("third"), "exit 0");
    assert_rows(db, runs, settled);
}

static void names_that_postgresql_cannot_take_are_refused(void **)
{
    prepare();
    const char *tables = "SELECT count(*) FROM pg_tables WHERE schemaname = current_schema";
    const char *before = connections_query(db, tables);
    const char *name = folder_keep(g_strnfill(56, 'n'));
    const char *load = folder_keep(g_strdup_printf("load %s few.csv --key id", name));
    assert_contains(program_run(1, call(load)).err, "too long for PostgreSQL");
    folder_write("wide.csv", folder_keep(g_strdup_printf("id,%s_as_well\n1,a\n", name)));
    assert_contains(program_run(1, call("load e wide.csv --key id")).err,
                    "too long for PostgreSQL");
    folder_write("box.csv", "id,xmin\n1,a\n");
    assert_contains(program_run(1, call("load e box.csv --key id")).err, "another name");
    assert_rows(db, tables, before);
}

static void a_password_is_neither_shown_nor_stored(void **)
{
    prepare();
    url = folder_keep(g_strconcat(url, "&sslpassword=s3cret", nullptr));
    folder_write("source.yml", "sources: {erp: {postgres: 'dbname=erp password=s3cret'}}");
    assert_contains(program_run(1, call("apply source.yml")).err, "~/.pgpass");
    const char *lines[] = {
        LOAD_FEW,
        "load d missing.csv",
        "apply source.yml",
        "undo 9",
        "runs",
        "backup backup.db",
        "--nonsense",
        folder_keep(g_strdup_printf("copy '%s'", url)),
        folder_keep(g_strdup_printf("backup '%s'", url)),
        folder_keep(g_strdup_printf("'%s'", url)),
        folder_keep(g_strdup_printf("runs '%s'", url)),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        program_shell(
            folder_keep(g_strconcat("starkeep ", call(lines[i]), " >>all 2>&1", nullptr)));
    }
    assert_string_equal(program_shell("grep -h s3cret all backup.db").out, "");
    assert_rows(connections_open_target("backup.db", DB_READ), STATUSES, "done failed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        server_test(only_related_entities_wait_for_a_load),
        server_test(a_run_is_watched_and_cancelled_through_the_server),
        server_test(a_lost_connection_loses_nothing),
        server_test(a_crash_of_the_server_loses_nothing),
        server_test(a_first_load_builds_its_indexes_and_holds_up_no_reader),
        server_test(a_first_load_gives_way_to_readers_and_foreign_keys),
        server_test(an_edit_during_a_load_is_noticed_by_the_next),
        server_test(a_row_that_the_server_refuses_fails_the_run),
        server_test(agents_share_the_jobs),
        server_test(names_that_postgresql_cannot_take_are_refused),
        server_test(a_password_is_neither_shown_nor_stored),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
