#include "tui/screens/rejects.h"

#include "core/load/recycle.h"
#include "tui/console/change.h"
#include "tui/console/dialogs.h"
#include "tui/console/launch.h"
#include "tui/console/list_view.h"
#include "tui/widgets/figures.h"

#include <inttypes.h>

static Subject chosen_rejects(View *view)
{
    const Rejected *own = list_table(view)->sheet->data;
    g_autoptr(GPtrArray) rows = table_chosen(list_table(view));
    const Rejected *first = own ? own : ((SheetRow *)g_ptr_array_index(rows, 0))->item;
    Subject subject = {.entity = g_strdup(first->entity),
                       .ids = g_array_new(false, false, sizeof(int64_t))};
    for (guint i = 0; i < (own ? 1 : rows->len); i++) {
        const Rejected *each = own ? own : ((SheetRow *)g_ptr_array_index(rows, i))->item;
        g_array_append_vals(subject.ids, each->ids, (guint)each->count);
    }
    return subject;
}

const char *rejects_why_not(View *view)
{
    if (!table_row(list_table(view))) {
        return "nothing is selected";
    }
    g_autoptr(GPtrArray) rows = table_chosen(list_table(view));
    for (guint i = 1; !list_table(view)->sheet->data && i < rows->len; i++) {
        const Rejected *first = ((SheetRow *)g_ptr_array_index(rows, 0))->item;
        const Rejected *each = ((SheetRow *)g_ptr_array_index(rows, i))->item;
        if (strcmp(first->entity, each->entity) != 0) {
            return "mark those of one entity at a time";
        }
    }
    return nullptr;
}

static Outcome launch_recycling(View *view, const Subject *chosen, const Doc *edits)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(words, g_strdup("recycle"));
    g_ptr_array_add(words, g_strdup(chosen->entity));
    /* Very many wouldn't fit on a command line. */
    g_ptr_array_add(words, g_strdup("--id=-"));
    g_autoptr(GString) ids = g_string_new(nullptr);
    for (guint i = 0; i < chosen->ids->len; i++) {
        g_string_append_printf(ids, "%" PRId64 "\n", g_array_index(chosen->ids, int64_t, i));
    }
    for (size_t i = 0; i < doc_count(edits); i++) {
        const Doc *edit = doc_item(edits, i);
        g_ptr_array_add(words, g_strdup_printf("--set=%s=%s", edit->key, edit->text));
    }
    g_ptr_array_add(words, nullptr);
    g_hash_table_remove_all(list_table(view)->marks);
    g_autofree char *label =
        g_strconcat("Recycling of ", figure_counted(chosen->ids->len, "reject").text, nullptr);
    return launch_feed(view->app, &(Launch){label, (const char *const *)words->pdata, false},
                       ids->str);
}

Outcome rejects_recycle(View *view)
{
    Subject chosen = chosen_rejects(view);
    Outcome outcome = launch_recycling(view, &chosen, list_subject(view)->edits);
    subject_clear(&chosen);
    return outcome;
}

static char *ask_discard([[maybe_unused]] Warehouse *warehouse, const Subject *subject,
                         [[maybe_unused]] GError **error)
{
    return g_strdup_printf(
        "Give up %s of %s?\n\nDiscarded rows aren't loaded, and can't be recycled.",
        figure_counted(subject->ids->len, "rejected row").text, subject->entity);
}

static char *perform_discard(Warehouse *warehouse, const Subject *subject, GError **error)
{
    int64_t count;
    if (!discard_rejects(warehouse, subject->entity, (int64_t *)(void *)subject->ids->data,
                         subject->ids->len, &count, error)) {
        return nullptr;
    }
    return g_strdup_printf("Discarded %s of %s", figure_counted(count, "reject").text,
                           subject->entity);
}

Outcome rejects_discard(View *view)
{
    static const Change change = {"Discard", "discard", ask_discard, false, perform_discard};
    Subject chosen = chosen_rejects(view);
    Outcome outcome = change_propose(view, &change, &chosen);
    subject_clear(&chosen);
    return outcome;
}

static Outcome fault_edited(View *view, const char *text, void *data)
{
    const Subject *chosen = data;
    g_autoptr(Doc) edits = doc_map();
    doc_set(edits, chosen->name, doc_text(text));
    return launch_recycling(view, chosen, edits);
}

Outcome rejects_correct(View *view)
{
    const Reject *reject = &((const Rejected *)list_item(view))->reject;
    Subject chosen = chosen_rejects(view);
    chosen.name = g_strdup(reject->names[reject->field]);
    g_autofree char *label = g_strdup_printf(
        "recycle %s with %s =", figure_counted(chosen.ids->len, "row").text, chosen.name);
    return OUTCOME_PUSH(dialog_prompt(&(Prompt){.label = label,
                                                .text = reject->fields[reject->field].text,
                                                .accept = fault_edited,
                                                .data = g_memdup2(&chosen, sizeof chosen),
                                                .free = subject_free}));
}
