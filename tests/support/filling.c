#include "tests/support/filling.h"

#include "core/model/outline.h"

constexpr int MOST_ROWS = 200;

void filling_go_to(const char *label)
{
    g_autofree char *escaped = g_regex_escape_string(label, -1);
    g_autofree char *pattern = g_strconcat("^▸[ ✗▶▼+]*", escaped, "( |$)", nullptr);
    for (int i = 0; !g_regex_match_simple(pattern, driver_selected(), 0, 0); i++) {
        if (i == MOST_ROWS) {
            test_stop(__FILE__, __LINE__, "no row is called %s:\n%s", label, driver_screen());
        }
        driver_press("Down");
    }
}

void filling_set(const char *label, const char *text)
{
    filling_go_to(label);
    driver_type(text);
    driver_press("Enter");
}

void filling_save(void)
{
    driver_press("^S");
    assert_shows("Save these changes?");
    driver_press("Enter");
    driver_settle();
}

const char *filling_stored(const char *path)
{
    assert_ok(warehouse_refresh(fixture, &test_error));
    g_autoptr(Doc) outline = outline_new(fixture->model->doc, SCOPE_MODEL);
    return folder_keep(outline_format(outline_get(outline, path)));
}
