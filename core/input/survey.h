/* What an input's values bear out: a type for each field, and a key. */
#pragma once

#include "core/input/parse.h"

typedef struct {
    Type type;
    bool has_nulls;
} FieldSurvey;

/* One for each field of the header. A type in `declared`, which may be nullptr, is kept where every
 * value fits it. */
FieldSurvey *survey_fields(Input *input, const Type *declared, const InputSettings *settings,
                           GError **error);

/* Whether no two rows agree in these fields. Memory doesn't grow with the input. */
bool survey_is_unique(Input *input, const FieldSurvey *surveys, const size_t *fields, size_t count,
                      const InputSettings *settings, bool *unique, GError **error);
