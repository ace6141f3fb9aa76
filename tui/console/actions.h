/* The one table of actions. It gives the keys, the key bar and the help; a view says which actions
 * it has and what they do (see Binding). Actions that never meet in one view may share a key. */
#pragma once

#include "tui/widgets/press.h"

typedef enum {
    ACTION_NONE, /* ends a list of bindings */

    ACTION_UP,
    ACTION_DOWN,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_PAGE_UP,
    ACTION_PAGE_DOWN,
    ACTION_FIRST,
    ACTION_LAST,
    ACTION_OPEN,
    ACTION_FILTER,
    ACTION_MARK,
    ACTION_MARK_ALL,
    ACTION_VIEW,

    ACTION_BACK,
    ACTION_SCREEN,
    ACTION_NEXT_SCREEN,
    ACTION_PREVIOUS_SCREEN,
    ACTION_REFRESH,
    ACTION_MOUSE,
    ACTION_SUSPEND,
    ACTION_HELP,
    ACTION_QUIT,

    ACTION_ACCEPT,
    ACTION_DISMISS,
    ACTION_YES,
    ACTION_NO,

    ACTION_NEW,
    ACTION_EDIT,

    ACTION_COUNT,
} ActionId;

typedef struct {
    const char *keys; /* as press_code names them, with spaces between; the key bar has the first */
    const char *label; /* for the key bar; NULL keeps it out */
    const char *help;
    bool writes; /* a read-only console refuses it */
} Action;

const Action *action_get(ActionId id);
bool action_has_key(ActionId id, gunichar code);
