#include "tests/support/test.h"
#include "tui/text.h"
#include "tui/widgets/editor.h"
#include "tui/widgets/figures.h"
#include "tui/widgets/table.h"

static void assert_canvas(const Canvas *canvas, const char *expected)
{
    g_autofree char *text = canvas_to_text(canvas);
    assert_string_equal(text, expected);
}

static void test_text_takes_the_cells_that_every_terminal_gives_it(void **)
{
    assert_int_equal(canvas_measure("東京e\u0301🙂", 99), 7);
    g_autoptr(Canvas) canvas = canvas_new(8, 1);
    assert_int_equal(canvas_text(canvas, 0, 0, 8, ROLE_PLAIN, "👩\u200d👧❤\ufe0f\t"), 6);
    assert_canvas(canvas, "👩👧❤␉\n");
    assert_int_equal(canvas->cells[5].role, ROLE_MARK);
}

static void test_half_a_wide_character_is_never_left(void **)
{
    g_autoptr(Canvas) canvas = canvas_new(5, 1);
    canvas_text(canvas, 0, 0, 9, ROLE_PLAIN, "東京都");
    canvas_text(canvas, 1, 0, 1, ROLE_PLAIN, "x");
    assert_canvas(canvas, " x京\n");
}

static void test_a_table_aligns_numbers_and_marks_null_and_cuts(void **)
{
    Sheet *sheet = sheet_new();
    sheet_add_columns(sheet, (SheetColumn[]){{"N", .right = true}, {.title = "TEXT"}}, 2);
    sheet_add_row(sheet, nullptr, "a");
    sheet_add(sheet, ROLE_PLAIN, "7");
    sheet_add(sheet, ROLE_PLAIN, nullptr);
    sheet_add_row(sheet, nullptr, "b");
    sheet_add(sheet, ROLE_PLAIN, "100");
    sheet_add(sheet, ROLE_PLAIN, "far too long for this table");
    Table *table = table_new();
    table_set_sheet(table, sheet);
    g_autoptr(Canvas) canvas = canvas_new(18, 3);
    table_draw(table, canvas, (Rect){0, 0, 18, 3});
    assert_canvas(canvas, "    N  TEXT      ›\n"
                          "▸   7  ∅\n"
                          "  100  far too l…\n");
    table_free(table);
}

static void test_prose_wraps_to_its_margin(void **)
{
    g_autoptr(Prose) prose = prose_new();
    prose_label(prose, ROLE_MUTED, 5, "Why");
    prose_add(prose, ROLE_PLAIN, "one two three abcdefghij");
    g_autoptr(Canvas) canvas = canvas_new(12, 4);
    prose_draw(prose, canvas, (Rect){0, 0, 12, 4}, 0);
    assert_canvas(canvas, "Why  one two\n     three\n     abcdefg\n     hij\n");
}

static void test_the_editor_moves_by_characters(void **)
{
    Editor *editor = editor_new("東京");
    const Press presses[] = {
        {.code = PRESS_LEFT}, {.code = PRESS_BACKSPACE}, {.code = PRESS_PASTE, .text = "a\nb"}};
    for (size_t i = 0; i < G_N_ELEMENTS(presses); i++) {
        assert_true(editor_press(editor, &presses[i]));
    }
    assert_string_equal(editor->text->str, "a b京");
    editor_free(editor);
}

static void test_figures(void **)
{
    assert_string_equal(figure_count(-1002003).text, "-1,002,003");
    assert_string_equal(figure_short(999600).text, "1.0M");
    assert_string_equal(figure_span(185 * INSTANT_SECOND).text, "3m 05s");
}

int main(void)
{
    text_use_locale("C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_text_takes_the_cells_that_every_terminal_gives_it),
        cmocka_unit_test(test_half_a_wide_character_is_never_left),
        cmocka_unit_test(test_a_table_aligns_numbers_and_marks_null_and_cuts),
        cmocka_unit_test(test_prose_wraps_to_its_margin),
        cmocka_unit_test(test_the_editor_moves_by_characters),
        cmocka_unit_test(test_figures),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
