/* One run, and what can be done to it. */
#pragma once

#include "core/browse/run_log.h"
#include "tui/console/view.h"
#include "tui/widgets/prose.h"

/* Its counts and message, and what it changed. */
View *run_new(int64_t run_no);

/* For a list whose sheet's data is a LoggedRun, or else whose items are. */
const LoggedRun *run_of(View *view);
const char *run_needs_own(View *view);
const char *run_why_not_cancel(View *view);
const char *run_why_not_retry(View *view);
const char *run_why_not_undo(View *view);
const char *run_why_not_staged(View *view);
const char *run_why_not_end(View *view);
const char *run_why_not_edit(View *view);
/* Opens the form of its job, or else of its entity. */
Outcome run_edit(View *view);
Outcome run_cancel(View *view);
Outcome run_retry(View *view);
Outcome run_force(View *view);
Outcome run_undo(View *view);
Outcome run_show_staged(View *view);
Outcome run_show_mappings(View *view);
Outcome run_end(View *view);

// clang-format off
#define RUN_BINDINGS                                            \
    {ACTION_RETRY, run_retry, nullptr, run_why_not_retry},         \
    {ACTION_EDIT, run_edit, "mend", run_why_not_edit},          \
    {ACTION_UNDO, run_undo, nullptr, run_why_not_undo},            \
    {ACTION_CANCEL_RUN, run_cancel, nullptr, run_why_not_cancel},  \
    {ACTION_FORCE, run_force, nullptr, run_why_not_retry},         \
    {ACTION_STAGED, run_show_staged, nullptr, run_why_not_staged}, \
    {ACTION_END_RUN, run_end, nullptr, run_why_not_end}
// clang-format on

/* Starts a command that has `--force`, once the operator agrees. Takes over `command`. */
Outcome run_ask_to_force(const char *name, GStrv command);

bool run_has_counts(const LoggedRun *run);
/* When it ran, what it read and what it said. */
void run_write_facts(Prose *prose, const LoggedRun *run, const Model *model);
/* `2024-03-01 – 2024-03-02`, one time, or nothing. The caller frees it. */
char *run_slice_text(Instant start, Instant end, const Model *model);
