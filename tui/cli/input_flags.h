/* `--input SETTING=VALUE`, for the commands that read files. */
#pragma once

#include "tui/cli/command.h"

#define INPUT_FLAG(place) \
    FLAG("input", STRING_ARRAY, place, "SETTING=VALUE", "An input setting; may be repeated")

/* A map of the settings; `assignments` may be nullptr. Fails with ERROR_USAGE. */
Doc *input_flags_read(GStrv assignments, GError **error);
/* Adds a setting that has a flag of its own, unless `value` is nullptr. */
bool input_flags_add(Doc *settings, const char *name, const char *value, GError **error);
