/* The common small views. Push one; its answer goes to the view that it was pushed on, and the
 * dialog closes as that answer's Outcome is carried out. */
#pragma once

#include "tui/console/view.h"
#include "tui/widgets/prose.h"

/* Turns the Outcome of the view that asked into that of its dialog. */
Outcome dialog_answer(Outcome outcome);

typedef struct {
    const char *title;
    const char *verb; /* what `y` does, for the key bar */
    /* `close` in its Outcome closes the view that asked, too. */
    Outcome (*yes)(View *view, void *data);
    void *data; /* freed with the dialog */
    GDestroyNotify free;
} Confirm;

/* A question about something that can't be taken back. Only `y` agrees. */
View *dialog_confirm(const Confirm *confirm, const char *format, ...) G_GNUC_PRINTF(2, 3);

typedef struct {
    const char *label;
    const char *text; /* to start with; may be nullptr */
    const char *hint; /* shown while it is empty; may be nullptr */
    /* A message with ROLE_BAD keeps the prompt open. May be nullptr. */
    Outcome (*accept)(View *view, const char *text, void *data);
    /* Hears of every edit, and of the first text again after Esc. May be nullptr. */
    void (*changed)(View *view, const char *text);
    void *data; /* freed with the dialog */
    GDestroyNotify free;
} Prompt;

/* Asks for a line of text. */
View *dialog_prompt(const Prompt *prompt);

/* Text to read, which scrolls: in a box, or as a full view. These take over `prose`. */
View *dialog_notice(const char *title, Prose *prose);
View *dialog_page(const char *title, Prose *prose);
