/* A view: a screen, something opened from it, or a dialog. Each screen has a stack of them.
 *
 * Handlers change their view and return an Outcome, which the console carries out. They don't draw,
 * and they leave the database to tasks (tui/console/tasks.h). */
#pragma once

#include "tui/console/actions.h"
#include "tui/widgets/canvas.h"

typedef struct App App;
typedef struct View View;

/* What should happen next, in this order. Zero is nothing. */
typedef struct Outcome {
    bool unhandled;   /* from `press`: look for an action with that key */
    bool close;       /* the view that returns this, and those above it */
    bool close_below; /* with `close`: the view under it too */
    int screen;       /* switch to the screen with this number */
    bool to_root;     /* and close all that was opened from it */
    char *select;     /* owned; and select the row there that has this id */
    View *push;       /* dropped if the operator has meanwhile gone elsewhere */
    char *message;    /* owned; shown until the next key */
    Role role;        /* the message's */
    /* Called with the terminal given back to the shell, as for $EDITOR. Not with `close`. */
    struct Outcome (*outside)(View *view);
    bool refresh; /* the warehouse has changed */
    bool quit;
} Outcome;

#define OUTCOME_NONE ((Outcome){})
#define OUTCOME_UNHANDLED ((Outcome){.unhandled = true})
#define OUTCOME_CLOSE ((Outcome){.close = true})
#define OUTCOME_PUSH(view) ((Outcome){.push = (view)})

Outcome outcome_say(Role role, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Says the error; a cancellation is no failure. */
Outcome outcome_error(const GError *error);

typedef Outcome (*Handler)(View *view);

/* An action that a view has. A list of them ends with {0}, and gives the key bar's order. */
typedef struct {
    ActionId action;
    Handler run;
    const char *label;                  /* in place of the action's; may be nullptr */
    const char *(*why_not)(View *view); /* nullptr, or returning nullptr: it can be used */
} Binding;

typedef enum {
    VIEW_FULL,   /* between the breadcrumbs and the key bar */
    VIEW_DIALOG, /* a box over the view below, with the title on its edge */
    VIEW_LINE,   /* the line above the key bar */
} ViewShape;

/* Only `draw` is needed. */
typedef struct {
    ViewShape shape;
    /* It must be closed before the operator goes on: the console's own keys, such as `q`, `?`, Esc
     * and the digits, aren't looked up. ^C acts as Esc. */
    bool modal;
    /* Closed while its write is under way, it comes back unless that write closes it. */
    bool awaits_write;
    const Binding *bindings; /* of every such view; the view's own come first */

    void (*draw)(View *view, Canvas *canvas, Rect area);
    /* VIEW_DIALOG: given the most room that there is inside the box, lowers it to what it wants. */
    void (*measure)(View *view, int *width, int *height);
    /* Sees every press before the bindings do. Pastes come only here. */
    Outcome (*press)(View *view, const Press *press);
    /* Called when it comes into sight, and while there, when the warehouse has changed. */
    void (*refresh)(View *view);
    /* A screen's answer to an Outcome's `select`. */
    void (*select)(View *view, const char *id);
    /* Frees what the view holds, but not the view. */
    void (*clear)(View *view);
} ViewClass;

/* The first member of each kind of view. */
struct View {
    const ViewClass *class;
    const Binding *bindings; /* may be nullptr */
    char *title;             /* its breadcrumb */
    char *summary;           /* beside the breadcrumbs; may be nullptr */

    /* Set when it is pushed, before its first `refresh`. */
    App *app;
    View *below; /* nullptr for a screen */
};

/* A zeroed view of `size` bytes. */
void *view_new(const ViewClass *class, size_t size, const char *title);
void view_free(View *view);

/* The Bindings in force, in the key bar's order, and each action once. */
GPtrArray *view_bindings(const View *view);
/* nullptr if the action can be used now. */
const char *view_why_not(View *view, const Binding *binding);
