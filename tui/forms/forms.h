/* The ways into the forms. Each returns what opens one over `view`. */
#pragma once

#include "tui/console/view.h"

/* These can be bound as they are. */
Outcome forms_new_source(View *view);
/* Asks what it starts from. */
Outcome forms_new_entity(View *view);
Outcome forms_new_job(View *view);
Outcome forms_new_flow(View *view);
Outcome forms_edit_settings(View *view);

Outcome forms_edit_source(View *view, const char *name);
/* `column` is the column or look-up to start at, or nullptr. */
Outcome forms_edit_entity(View *view, const char *name, const char *column);
/* A job or a flow. */
Outcome forms_edit_job(View *view, const char *name);

/* An entity and then its job, drafted from a source's file or table. Without `item`, it asks. */
Outcome forms_draft(View *view, const char *source, const char *item);
/* Any of the three may be nullptr. `path` is absolute. */
Outcome forms_load(View *view, const char *entity, const char *path, const char *source);
