/* The checks that are too slow for every start, and are made when the model changes. */
#pragma once

#include "core/model/model.h"

/* Whether the expressions compile, and the rules fit their columns. */
bool model_verify(const Model *model, const char *label, GError **error);
