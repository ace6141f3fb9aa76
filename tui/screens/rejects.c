/* Screen 5: open rejects by entity and reason, then a group's rows, then one row's fields. */
#include "tui/screens/rejects.h"

#include "core/browse/reject_groups.h"
#include "tui/console/dialogs.h"
#include "tui/console/list_view.h"
#include "tui/screens/cells.h"
#include "tui/screens/screens.h"
#include "tui/widgets/figures.h"

#include <inttypes.h>

constexpr int WIDEST_LABEL = 24;

static Rejected *rejected_new(Sheet *sheet, Rejected rejected)
{
    Rejected *item = ARENA_NEW(&sheet->arena, Rejected, 1);
    *item = rejected;
    return item;
}

static Rejected *decode(Sheet *sheet, Rejects *rejects, const char *entity, const Value *row)
{
    Reject reject = rejects_decode(rejects, row);
    const char **names = ARENA_NEW(&sheet->arena, const char *, reject.count);
    Field *fields = ARENA_NEW(&sheet->arena, Field, reject.count);
    for (size_t i = 0; i < reject.count; i++) {
        names[i] = sheet_format(sheet, "%s", reject.names[i]);
        fields[i] = reject.fields[i];
        fields[i].text = arena_copy(&sheet->arena, fields[i].text, fields[i].length);
    }
    reject.names = names;
    reject.fields = fields;
    reject.reason.text = arena_copy(&sheet->arena, reject.reason.text, reject.reason.length);
    reject.field = reject.field < (int)reject.count ? reject.field : -1;
    Rejected *item = rejected_new(
        sheet, (Rejected){sheet_format(sheet, "%s", entity), .count = 1, .reject = reject});
    item->ids = &item->reject.id;
    return item;
}

/* One reject */

static void write_origin(Prose *prose, const Reject *reject)
{
    prose_label(prose, ROLE_BAD, 2, "✗");
    prose_add(prose, ROLE_BAD, "%s", reject->reason.text);
    prose_label(prose, ROLE_MUTED, 2, "");
    prose_add(prose, ROLE_MUTED, "line %" PRId64 " of the input of run %" PRId64, reject->line,
              reject->run_no);
}

static bool read_fields(Warehouse *warehouse, const Subject *subject, Sheet *sheet, GError **error)
{
    static const SheetColumn columns[] = {
        {.title = ""}, {.title = "FIELD"}, {.title = "AS READ"}, {.title = "CORRECTED"}};
    g_autoptr(Rejects) rejects = rejects_new(warehouse, subject->entity, error);
    g_autoptr(Batch) rows =
        rejects ? reject_groups_one(warehouse, subject->entity, subject->number, error) : nullptr;
    sheet->empty = "This reject is no longer open. Esc goes back.";
    if (!rows || !rows->count) {
        return rows != nullptr;
    }
    const Rejected *item = sheet->data = decode(sheet, rejects, subject->entity, rows->values);
    const Reject *reject = &item->reject;
    write_origin(sheet->lead, reject);
    sheet_add_columns(sheet, columns, G_N_ELEMENTS(columns) - !doc_count(subject->edits));
    for (size_t i = 0; i < reject->count; i++) {
        bool is_bad = (int)i == reject->field;
        const char *edit = doc_get_text(subject->edits, reject->names[i]);
        sheet_add_row(sheet, &reject->fields[i], "%s", reject->names[i]);
        sheet_add(sheet, ROLE_BAD, is_bad ? "✗" : "");
        sheet_add(sheet, is_bad ? ROLE_BAD : ROLE_MUTED, reject->names[i]);
        sheet_add(sheet, is_bad ? ROLE_BAD : ROLE_PLAIN, reject->fields[i].text);
        if (edit) {
            sheet_add(sheet, ROLE_CHANGED, edit);
        }
    }
    return true;
}

static Outcome field_edited(View *view, const char *text, void *name)
{
    doc_set(((ListView *)view)->subject.edits, name, doc_text(text));
    list_reload(view);
    return outcome_say(ROLE_PLAIN, "r recycles the row as corrected");
}

static Outcome edit_field(View *view)
{
    const SheetRow *row = table_row(list_table(view));
    const char *edit = doc_get_text(list_subject(view)->edits, row->id);
    g_autofree char *label = g_strconcat(row->id, " =", nullptr);
    return OUTCOME_PUSH(
        dialog_prompt(&(Prompt){.label = label,
                                .text = edit ? edit : ((const Field *)row->item)->text,
                                .accept = field_edited,
                                .data = g_strdup(row->id),
                                .free = g_free}));
}

static Outcome open_reject(View *view)
{
    static const Binding bindings[] = {
        {ACTION_OPEN, edit_field, "edit the field", list_needs_row},
        {ACTION_CORRECT, edit_field, nullptr, list_needs_row},
        {ACTION_RECYCLE, rejects_recycle, nullptr, rejects_why_not},
        {ACTION_DISCARD, rejects_discard, nullptr, rejects_why_not},
        {},
    };
    static const ListClass class = {.read = read_fields, .bindings = bindings};
    const Rejected *item = list_item(view);
    const Reject *reject = &item->reject;
    g_autoptr(Doc) edits = doc_map();
    g_autofree char *title = g_strdup_printf("reject %" PRId64, reject->id);
    View *opened = list_new(
        &class, title, &(Subject){.entity = item->entity, .number = reject->id, .edits = edits});
    ((ListView *)opened)->wanted_id =
        reject->field < 0 ? nullptr : g_strdup(reject->names[reject->field]);
    return OUTCOME_PUSH(opened);
}

/* A group's rejects */

static void add_reject(Sheet *sheet, const Rejected *item)
{
    const Reject *reject = &item->reject;
    sheet_add_row(sheet, item, "%" PRId64, reject->id);
    sheet_addf(sheet, ROLE_STRONG, "%" PRId64, reject->id);
    sheet_addf(sheet, ROLE_MUTED, "%" PRId64, reject->run_no);
    sheet_addf(sheet, ROLE_MUTED, "%" PRId64, reject->line);
    sheet_add(sheet, ROLE_BAD, reject->field < 0 ? "" : reject->fields[reject->field].text);
    g_autoptr(GString) row = g_string_new(nullptr);
    for (size_t i = 0; i < reject->count; i++) {
        g_string_append_printf(row, "%s%s", i ? " │ " : "", reject->fields[i].text);
    }
    sheet_add(sheet, ROLE_PLAIN, row->str);
}

static bool read_group(Warehouse *warehouse, const Subject *subject, Sheet *sheet, GError **error)
{
    static const SheetColumn columns[] = {{"ID", .right = true},
                                          {"RUN", .right = true},
                                          {"LINE", .right = true},
                                          {.title = "AT FAULT"},
                                          {.title = "ROW"}};
    g_autoptr(Rejects) rejects = rejects_new(warehouse, subject->entity, error);
    g_autoptr(Batch) rows = rejects ? reject_groups_rows(warehouse, subject->entity, subject->name,
                                                         &sheet->excerpt, error)
                                    : nullptr;
    sheet_add_columns(sheet, columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; rows && i < rows->count; i++) {
        add_reject(sheet, decode(sheet, rejects, subject->entity, batch_row(rows, i)));
    }
    cells_count_rows(sheet, "reject");
    sheet->frozen = 1;
    sheet->empty = "None of these is open any more. Esc goes back.";
    return rows != nullptr;
}

static const char *describe_reject([[maybe_unused]] const Sheet *sheet, const SheetRow *row,
                                   Prose *panel)
{
    const Reject *reject = &((const Rejected *)row->item)->reject;
    write_origin(panel, reject);
    int margin = 0;
    for (size_t i = 0; i < reject->count; i++) {
        int width = canvas_measure(reject->names[i], WIDEST_LABEL);
        margin = MAX(margin, width + 4);
    }
    for (size_t i = 0; i < reject->count; i++) {
        bool is_bad = (int)i == reject->field;
        g_autofree char *label = g_strconcat(is_bad ? "✗ " : "  ", reject->names[i], nullptr);
        prose_label(panel, is_bad ? ROLE_BAD : ROLE_MUTED, margin, label);
        prose_add(panel, is_bad ? ROLE_BAD : ROLE_PLAIN, "%s", reject->fields[i].text);
    }
    return "The row as read";
}

static Outcome edit_fault(View *view)
{
    const Reject *reject = &((const Rejected *)list_item(view))->reject;
    return reject->field < 0 ? open_reject(view) : rejects_correct(view);
}

static Outcome open_group(View *view)
{
    static const Binding bindings[] = {
        {ACTION_OPEN, open_reject, "fields", list_needs_row},
        {ACTION_CORRECT, edit_fault, nullptr, rejects_why_not},
        {ACTION_RECYCLE, rejects_recycle, nullptr, rejects_why_not},
        {ACTION_DISCARD, rejects_discard, nullptr, rejects_why_not},
        {ACTION_MARK, list_mark, nullptr, list_needs_row},
        {ACTION_MARK_ALL, list_mark_all, nullptr, list_needs_row},
        {},
    };
    static const ListClass class = {
        .read = read_group, .is_slow = true, .bindings = bindings, .describe = describe_reject};
    const Rejected *item = list_item(view);
    return OUTCOME_PUSH(
        list_new(&class, item->entity, &(Subject){.entity = item->entity, .name = item->kind}));
}

/* The groups */

static int64_t add_groups(Sheet *sheet, const Entity *entity, const GPtrArray *groups)
{
    int64_t total = 0;
    for (guint i = 0; i < groups->len; i++) {
        const RejectGroup *group = g_ptr_array_index(groups, i);
        Rejected item = {entity->name, (int64_t *)(void *)group->ids->data, group->ids->len,
                         .kind = group->kind};
        total += group->ids->len;
        sheet_add_row(sheet, rejected_new(sheet, item), "%s\n%s", entity->name, group->kind);
        sheet_add(sheet, ROLE_STRONG, entity->name);
        cells_add_count(sheet, ROLE_WARNING, group->ids->len);
        sheet_addf(sheet, ROLE_MUTED, "%" PRId64, group->newest_run);
        sheet_add(sheet, ROLE_PLAIN, group->reason);
    }
    return total;
}

static bool read_groups(Warehouse *warehouse, [[maybe_unused]] const Subject *subject, Sheet *sheet,
                        GError **error)
{
    static const SheetColumn columns[] = {
        {.title = "ENTITY"}, {"ROWS", .right = true}, {"RUN", .right = true}, {.title = "REASON"}};
    sheet_add_columns(sheet, columns, G_N_ELEMENTS(columns));
    int64_t total = 0;
    for (size_t i = 0; i < warehouse->model->entity_count; i++) {
        const Entity *entity = &warehouse->model->entities[i];
        GPtrArray *groups = reject_groups_read(warehouse, entity, error);
        if (!SHEET_KEEP(sheet, groups, g_ptr_array_unref)) {
            return false;
        }
        total += add_groups(sheet, entity, groups);
    }
    sheet->summary = sheet_format(sheet, "%s", figure_counted(total, "open reject").text);
    sheet->empty = "✓ No row is waiting. Rows that can't be loaded show here, to be mended.";
    return true;
}

static const char *describe_group(const Sheet *sheet, const SheetRow *row, Prose *panel)
{
    prose_add(panel, ROLE_PLAIN, "%s", row->cells[sheet->columns->len - 1].text);
    return "Reason";
}

View *screen_rejects(void)
{
    static const Binding bindings[] = {
        {ACTION_OPEN, open_group, "rows", list_needs_row},
        {ACTION_RECYCLE, rejects_recycle, nullptr, rejects_why_not},
        {ACTION_DISCARD, rejects_discard, nullptr, rejects_why_not},
        {ACTION_MARK, list_mark, nullptr, list_needs_row},
        {ACTION_MARK_ALL, list_mark_all, nullptr, list_needs_row},
        {},
    };
    static const ListClass class = {
        .read = read_groups, .is_slow = true, .bindings = bindings, .describe = describe_group};
    return list_new(&class, "Rejects", nullptr);
}
