#include "core/input/decode.h"
#include "tests/support/inputs.h"

#include <minizip/zip.h>
#include <string.h>
#include <unistd.h>

#define HEADER "<row><c t='s'><v>0</v></c><c t='inlineStr'><is><t>v</t></is></c></row>"

static void add_part(zipFile zip, const char *name, const char *text)
{
    assert_int_equal(
        zipOpenNewFileInZip(zip, name, nullptr, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED, 1),
        ZIP_OK);
    assert_int_equal(zipWriteInFileInZip(zip, text, (unsigned)strlen(text)), ZIP_OK);
    assert_int_equal(zipCloseFileInZip(zip), ZIP_OK);
}

/* Its sheets are Old (hidden), Q&A and Data. Styles 1 to 5 are a date, a time with a date, a
 * time of day, five digits, and a number followed by a word. */
static const char *workbook_with(const char *properties, const char *sheet)
{
    zipFile zip = zipOpen("in.xlsx", APPEND_STATUS_CREATE);
    add_part(zip, "_rels/.rels",
             "<Relationships><Relationship Type='x/officeDocument' "
             "Target='xl/workbook.xml'/></Relationships>");
    add_part(zip, "xl/_rels/workbook.xml.rels",
             "<Relationships><Relationship Id='a' Type='x/worksheet' Target='old.xml'/>"
             "<Relationship Id='b' Type='x/worksheet' Target='../xl/notes.xml'/>"
             "<Relationship Id='c' Type='x/worksheet' Target='/xl/data.xml'/>"
             "<Relationship Type='x/styles' Target='styles.xml'/>"
             "<Relationship Type='x/sharedStrings' Target='strings.xml'/></Relationships>");
    add_part(zip, "xl/workbook.xml",
             folder_keep(g_strdup_printf(
                 "<x:workbook xmlns:x='x' xmlns:r='r'><x:workbookPr %s/><x:sheets>"
                 "<x:sheet name='Old' state='hidden' r:id='a'/><x:sheet name='Q&amp;A' r:id='b'/>"
                 "<x:sheet name='Data' r:id='c'/></x:sheets></x:workbook>",
                 properties)));
    add_part(zip, "xl/styles.xml",
             "<styleSheet><numFmts><numFmt numFmtId='164' formatCode='[$-409]d/m/yy\\ h:mm'/>"
             "<numFmt numFmtId='165' formatCode='00000'/>"
             "<numFmt numFmtId='166' formatCode='[Red]0.0 &quot;days&quot;'/></numFmts>"
             "<cellStyleXfs><xf numFmtId='14'/></cellStyleXfs><cellXfs><xf numFmtId='0'/>"
             "<xf numFmtId='14'/><xf numFmtId='164'/><xf numFmtId='20'/><xf numFmtId='165'/>"
             "<xf numFmtId='166'/></cellXfs></styleSheet>");
    add_part(zip, "xl/strings.xml",
             "<sst><si><t>id</t></si><si><r><t>Zü</t></r> <r><t> rich_x000D__x005F_x0041_</t></r>"
             "<rPh><t>aid</t></rPh></si></sst>");
    add_part(zip, "xl/old.xml", "<sheetData>" HEADER "<row><c><v>0</v></c></row></sheetData>");
    add_part(zip, "xl/notes.xml", "<sheetData><row><c t='str'><v>note</v></c></row></sheetData>");
    add_part(zip, "xl/data.xml", sheet);
    assert_int_equal(zipClose(zip, nullptr), ZIP_OK);
    return "in.xlsx";
}

static const char *workbook(const char *rows)
{
    return workbook_with(
        "", folder_keep(g_strconcat("<sheetData>" HEADER, rows, "</sheetData>", nullptr)));
}

static void cells_read_as_they_are_shown(void **)
{
    static const char *const cases[][2] = {
        {"<c t='s'><v>1</v></c>", "Zü rich\r_x0041_"},
        {"<c t='b'><v>1</v></c>", "true"},
        {"<c t='e'><f>1/0</f><v>#DIV/0!</v></c>", "#DIV/0!"},
        {"<c><f>0.1+0.2</f><v>0.30000000000000004</v></c>", "0.3"},
        {"<c><v>-1.0000000000000001E-5</v></c>", "-0.00001"},
        {"<c><v>9007199254740993</v></c>", "9007199254740993"},
        {"<c s='1'><v>45322</v></c>", "2024-01-31"},
        {"<c s='1'><v>1</v></c>", "1900-01-01"},
        {"<c s='2'><v>45322.395833333336</v></c>", "2024-01-31 09:30:00"},
        {"<c s='3'><v>0.5</v></c>", "12:00:00"},
        {"<c s='4'><v>501</v></c>", "00501"},
        {"<c s='5'><v>2.5</v></c>", "2.5"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        workbook(folder_keep(g_strdup_printf("<row>%s</row>", cases[i][0])));
        assert_reads("in.xlsx", "id", nullptr,
                     folder_keep(g_strdup_printf("id|v 2:%s|", cases[i][1])));
    }
    workbook_with("date1904='1'", "<d>" HEADER "<row><c s='1'><v>43860</v></c></row></d>");
    assert_reads("in.xlsx", "id", nullptr, "id|v 2:2024-01-31|");
}

static void sparse_cells_keep_their_places(void **)
{
    workbook("<row r='5'><c r='B5'><v>1</v></c><c r='XFD5' s='1'/></row><row r='6'/>"
             "<row r='9'><c r='A9'><v>2</v></c><c r='D9'><v>3</v></c></row>");
    assert_reads("in.xlsx", "id", nullptr, "id|v||column_4 5:|1|| 9:2|||3");
}

static void the_sheet_can_be_named(void **)
{
    workbook("");
    assert_reads("in.xlsx", "id", "sheet: OLD", "id|v 2:0|");
    assert_reads("in.xlsx", "id", "sheet: 3", "id|v");
    assert_unreadable("in.xlsx", "id", "sheet: Q&A", "in.xlsx, sheet Q&A: the key's field");
    assert_unreadable("in.xlsx", "id", "sheet: Sales", "choose from Old, Q&A, Data");
}

static void faulty_workbooks_fail(void **)
{
    assert_unreadable(workbook("<row><c><f>1+1</f><v/></c></row>"), "id", nullptr,
                      "line 2, column 1: the formula");
    assert_unreadable(workbook("<row><c t='s'><v>2</v></c></row>"), "id", nullptr,
                      "a string that it lacks");
    assert_unreadable(workbook("<row><c r='ALM2'><v>1</v></c></row>"), "id", nullptr,
                      "1,000 columns");
    assert_unreadable(workbook(inputs_repeat("<a>", 64)), "id", nullptr, "limit of 64");
    assert_unreadable(workbook("<row>"), "id", nullptr, "xl/data.xml is damaged");
    assert_unreadable(workbook_with("", "<!DOCTYPE d [<!ENTITY e 'x'>]><d>&e;</d>"), "id", nullptr,
                      "document type");
    assert_int_equal(truncate("in.xlsx", 900), 0);
    assert_unreadable("in.xlsx", "id", nullptr, "cut short");
    assert_unreadable(folder_write("in.xls", "\xD0\xCF\x11\xE0"), "id", nullptr,
                      "save it as .xlsx");
}

static void a_part_that_would_grow_too_much_is_not_unpacked(void **)
{
    constexpr int SIZE_BEFORE_NAME = 22; /* in the zip's directory */
    g_autofree char *bytes = nullptr;
    gsize length;
    assert_ok(g_file_get_contents(workbook(""), &bytes, &length, &test_error));
    char *name = memmem(bytes + length - 40, 40, "xl/data.xml", 11);
    memset(name - SIZE_BEFORE_NAME, 0x7F, 4);
    assert_unreadable(folder_write_bytes("in.xlsx", bytes, length), "id", nullptr,
                      "limit of 256 MiB");
    assert_ok(decode_check_growth(UINT64_C(1) << 30, UINT64_C(100) << 30, "large.gz", &test_error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(cells_read_as_they_are_shown),
        folder_test(sparse_cells_keep_their_places),
        folder_test(the_sheet_can_be_named),
        folder_test(faulty_workbooks_fail),
        folder_test(a_part_that_would_grow_too_much_is_not_unpacked),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
