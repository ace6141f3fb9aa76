#include "tui/console/subject.h"

Subject subject_copy(const Subject *subject)
{
    Subject copy = *subject;
    copy.entity = g_strdup(subject->entity);
    copy.name = g_strdup(subject->name);
    copy.file = g_strdup(subject->file);
    copy.ids = subject->ids ? g_array_ref(subject->ids) : nullptr;
    copy.live = subject->live ? g_array_ref(subject->live) : nullptr;
    copy.edits = subject->edits ? doc_copy(subject->edits) : nullptr;
    if (subject->key) {
        copy.key = batch_new(subject->key->width);
        batch_add(copy.key, subject->key->values);
    }
    return copy;
}

void subject_clear(Subject *subject)
{
    g_free((char *)subject->entity);
    g_free((char *)subject->name);
    g_free((char *)subject->file);
    g_clear_pointer(&subject->ids, g_array_unref);
    g_clear_pointer(&subject->live, g_array_unref);
    g_clear_pointer(&subject->edits, doc_free);
    g_clear_pointer(&subject->key, batch_free);
}

Subject *subject_new(const Subject *subject)
{
    Subject *copy = g_new(Subject, 1);
    *copy = subject_copy(subject);
    return copy;
}

void subject_free(void *subject)
{
    subject_clear(subject);
    g_free(subject);
}
