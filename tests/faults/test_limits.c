/* Under a cap of 1 GB, input past a stated limit is refused by name, and input at the limit loads.
 */
#include "tests/support/inputs.h"
#include "tests/support/program.h"

#include <minizip/zip.h>

/* The sanitizers reserve far more address space than that. */
#ifdef __SANITIZE_ADDRESS__
#define CAPPED ""
#else
#define CAPPED "ulimit -v 1000000; "
#endif

/* `fill N C` prints the character N times, or without end if N is 0. */
#define TOOLS \
    "fill() { if [ $1 = 0 ]; then cat; else head -c $1; fi </dev/zero | tr '\\0' \"$2\"; }; "
#define LOAD "starkeep load d in --key id"

static void assert_refused(const char *line, const char *limit)
{
    Outcome outcome = program_shell(folder_keep(g_strconcat(CAPPED TOOLS, line, nullptr)));
    if (outcome.status != 1 || !strstr(outcome.err, limit) || strlen(outcome.err) > 400) {
        fail_msg("`%s` exited %d: %.500s", line, outcome.status, outcome.err);
    }
}

static void test_rows_and_columns(void **)
{
    static const char *const cases[][2] = {
        {"(echo id,v; printf 1,; fill 17000000 x) >in; " LOAD, "16 MiB"},
        {"(echo id,v; printf '1,\"'; fill 17000000 '\\n'; echo '\"') >in; " LOAD, "16 MiB"},
        {"(echo id,v; fill 17000000 ,) >in; " LOAD, "16 MiB"},
        {"(echo id,v; fill 0 x) | starkeep load d - --key id", "16 MiB"},
        {"starkeep load d /dev/zero --key id", "16 MiB"},
        {"(printf '{\"id\":\"'; fill 17000000 x; echo '\"}') >in; " LOAD, "16 MiB"},
        {"(echo '<html><table><tr><th>id<tr><td>'; fill 17000000 x) >in; " LOAD, "16 MiB"},
        {"(printf id,; seq -s, -f c%g 1000) >in; " LOAD, "1,000"},
        {"(printf id,; seq -s, -f c%g 1000) >in; starkeep import in", "1,000"},
        {"seq -f '{\"id\":1,\"c%g\":1}' 2000 >in; " LOAD, "1,000"},
        {"(echo '<html><table><tr><th>id'; seq -f '<th>c%g' 1000) >in; " LOAD, "1,000"},
        {"(printf '{\"id\":1,\"v\":'; fill 5000000 '[') >in; " LOAD, "64"},
        {"(echo '<html>'; yes '<div>' | head -200000) >in; " LOAD, "64"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_refused(cases[i][0], cases[i][1]);
    }
}

static void test_models(void **)
{
    static const char *const cases[][2] = {
        {"starkeep apply /dev/zero", "4 MiB"},
        {"(printf 'entities: '; fill 1000000 '[') >m; starkeep apply m", "64"},
        {"(echo 'a0: &a0 [x, x]'; for i in $(seq 60); do"
         " echo \"a$i: &a$i [*a$((i - 1)), *a$((i - 1))]\"; done) >m; starkeep apply m",
         "4 MiB"},
        {"(echo 'entities: {d: {kind: dimension, key: c1, columns: {'; seq -f 'c%g: text,' 1001;"
         " echo '}}}') >m; starkeep apply m",
         "1,000"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_refused(cases[i][0], cases[i][1]);
    }
}

/* Gzip files can be joined, so this one unpacks to 16 GB. */
static void assert_gzip_bomb_refused(const char *content, const char *limit)
{
    program_output(TOOLS "%s | head -c 8000000 | gzip >part;"
                         " (echo id | gzip; yes part | head -2000 | xargs cat) >in",
                   content);
    assert_refused(LOAD, limit);
}

static void test_gzip_bombs(void **)
{
    assert_gzip_bomb_refused("fill 0 x", "16 MiB");
    assert_gzip_bomb_refused("yes 1", "unpacks past the limit");
    assert_contains(program_output(CAPPED "(echo id; yes 1 | head -6000000) | gzip >in; " LOAD),
                    "6000000 read, 1 inserted");
}

/* One part of the workbook starts with `start`, and goes on with 300 MB of `piece`. */
static void assert_zip_bomb_refused(const char *name, const char *start, const char *piece,
                                    const char *limit)
{
    static const char *const parts[][2] = {
        {"_rels/.rels", "<R><Relationship Type='officeDocument' Target='w'/></R>"},
        {"_rels/w.rels", "<R><Relationship Id='a' Type='worksheet' Target='sheet'/>"
                         "<Relationship Type='sharedStrings' Target='strings'/></R>"},
        {"w", "<w><sheet name='S' id='a'/></w>"},
        {"strings", "<s><si><t>id</t></si></s>"},
        {"sheet", "<d><row><c t='s'><v>0</v></c></row></d>"},
    };
    const char *megabyte = inputs_repeat(piece, 1000000 / strlen(piece));
    zipFile zip = zipOpen("in", APPEND_STATUS_CREATE);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        bool swells = strcmp(parts[i][0], name) == 0;
        const char *text = swells ? start : parts[i][1];
        zipOpenNewFileInZip(zip, parts[i][0], nullptr, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED,
                            4);
        zipWriteInFileInZip(zip, text, (unsigned)strlen(text));
        for (int j = 0; swells && j < 300; j++) {
            zipWriteInFileInZip(zip, megabyte, (unsigned)strlen(megabyte));
        }
        zipCloseFileInZip(zip);
    }
    assert_int_equal(zipClose(zip, nullptr), ZIP_OK);
    assert_refused(LOAD, limit);
}

static void test_zip_bombs(void **)
{
    assert_zip_bomb_refused("strings", "<s>", "<si/>", "unpacks past the limit");
    assert_zip_bomb_refused("sheet", "<d>", "<row/>", "unpacks past the limit");
}

static void test_input_at_the_limits_loads(void **)
{
    assert_contains(program_output(CAPPED TOOLS "for day in 1 2; do"
                                                " (echo id,v; for id in 1 2 3; do printf $id,;"
                                                " fill 16777000 $day; echo; done) >in; " LOAD
                                                "; done"),
                    "3 inserted, 3 closed");
    assert_contains(program_output(CAPPED "(printf id,; seq -s, -f c%%g 999; seq -s, 1000) >in; "
                                          "starkeep load wide in --key id && starkeep check"),
                    "wide: 1 row, 0 faults");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_rows_and_columns),
        folder_test(test_models),
        folder_test(test_gzip_bombs),
        folder_test(test_zip_bombs),
        folder_test(test_input_at_the_limits_loads),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
