/* What the parts of model_new share. Each reads a tidy definition, and checks what it refers to. */
#pragma once

#include "core/model/settings.h"

typedef struct {
    Model *model;
    DocCheck check;
} Builder;

/* A setting's text. Like most text in the model, it belongs to the model's doc. */
static inline char *build_text(const Doc *definition, SettingScope scope, const char *name)
{
    return (char *)setting_text(definition, scope, name);
}

/* Everything but the look-ups and references, which need the other entities. */
bool build_entity(Builder *builder, Entity *entity, const Doc *definition);
bool build_entity_links(Builder *builder, Entity *entity, const Doc *definition);
void entity_clear(Entity *entity);

bool build_source(Builder *builder, Source *source, const Doc *definition);
bool build_job(Builder *builder, Job *job, const Doc *definition);
bool build_flow(Builder *builder, Flow *flow, const Doc *definition);
/* Whether the source ids of jobs and look-ups fit together. */
bool build_check_source_ids(Builder *builder);
