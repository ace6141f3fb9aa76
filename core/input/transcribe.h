/* The readers of formats that are first written to a tape. */
#pragma once

#include "core/input/tape.h"
#include "core/spool.h"

typedef struct {
    const char *label;
    const InputOptions *options;
    Spool *spool; /* a reader may take it over, and then sets this to nullptr */
    size_t start; /* behind the byte-order mark */
} Content;

/* A tape that names the content in its messages, and refuses to outgrow it past the limit. */
Tape *tape_new_for(const Content *content);

Input *transcribe_json_lines(Content *content, GError **error);
Input *transcribe_workbook(Content *content, GError **error);
Input *transcribe_html(Content *content, GError **error);
