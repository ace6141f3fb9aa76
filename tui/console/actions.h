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

    ACTION_SORT,
    ACTION_WHERE,
    ACTION_ALL_VERSIONS,
    ACTION_AS_OF,
    ACTION_COUNT_VALUES,
    ACTION_EXPORT,
    ACTION_DIMENSION,
    ACTION_FACTS,
    ACTION_ERASE,

    ACTION_COLUMNS,
    ACTION_RESET,
    ACTION_DROP,
    ACTION_BACKUP,
    ACTION_COPY,
    ACTION_EXPORT_MODEL,
    ACTION_APPLY_MODEL,

    ACTION_CANCEL_RUN,
    ACTION_RETRY,
    ACTION_UNDO,
    ACTION_STAGED,
    ACTION_MAPPINGS,
    ACTION_ADD_MAPPING,
    ACTION_BEGIN_RUN,
    ACTION_END_RUN,

    ACTION_CORRECT,
    ACTION_RECYCLE,
    ACTION_DISCARD,

    ACTION_CHECK,
    ACTION_CHECK_SOURCE,
    ACTION_CHECK_ONLY,

    ACTION_RUN,
    ACTION_RUN_ALL,
    ACTION_DRY_RUN,
    ACTION_FORCE,
    ACTION_ENABLE,
    ACTION_LOAD_AGAIN,
    ACTION_SKIP,
    ACTION_AGENT,

    ACTION_NEW,
    ACTION_EDIT,
    ACTION_NEW_FLOW,
    ACTION_LOAD,
    ACTION_MAKE,
    ACTION_TEST,
    ACTION_SETTINGS,

    ACTION_SAVE,
    ACTION_LEAVE,
    ACTION_AGREE,
    ACTION_NEXT_FIELD,
    ACTION_PREVIOUS_FIELD,
    ACTION_NEXT_CHOICE,
    ACTION_PREVIOUS_CHOICE,
    ACTION_REMOVE,
    ACTION_TAKE_BACK,
    ACTION_PREVIEW,
    ACTION_EDITOR,
    ACTION_SUGGEST,
    ACTION_FORM_HELP,

    ACTION_COUNT,
} ActionId;

typedef struct {
    const char *keys; /* as press_code names them, with spaces between; the key bar has the first */
    const char *label; /* for the key bar; nullptr keeps it out */
    const char *help;
    bool writes; /* a read-only console refuses it */
} Action;

const Action *action_get(ActionId id);
bool action_has_key(ActionId id, gunichar code);
