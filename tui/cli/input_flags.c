#include "tui/cli/input_flags.h"

Doc *input_flags_read(GStrv assignments, GError **error)
{
    g_autoptr(Doc) settings = doc_map();
    for (size_t i = 0; assignments && assignments[i]; i++) {
        if (!input_settings_assign(settings, assignments[i], error)) {
            return nullptr;
        }
    }
    return g_steal_pointer(&settings);
}

bool input_flags_add(Doc *settings, const char *name, const char *value, GError **error)
{
    g_autofree char *assignment = g_strconcat(name, "=", value, nullptr);
    return !value || input_settings_assign(settings, assignment, error);
}
