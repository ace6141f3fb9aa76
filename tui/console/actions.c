#include "tui/console/actions.h"

#define WRITES true

static const Action actions[ACTION_COUNT] = {
    [ACTION_UP] = {"k Up", NULL, "Move up", false},
    [ACTION_DOWN] = {"j Down", NULL, "Move down", false},
    [ACTION_LEFT] = {"h Left", NULL, "Move left", false},
    [ACTION_RIGHT] = {"l Right", NULL, "Move right", false},
    [ACTION_PAGE_UP] = {"PgUp ^B", NULL, "Move a page up", false},
    [ACTION_PAGE_DOWN] = {"PgDn ^F", NULL, "Move a page down", false},
    [ACTION_FIRST] = {"g Home", NULL, "Go to the start", false},
    [ACTION_LAST] = {"G End", NULL, "Go to the end", false},
    [ACTION_OPEN] = {"Enter", "open", "Open what is selected", false},
    [ACTION_FILTER] = {"/", "filter", "Filter as you type", false},
    [ACTION_MARK] = {"Space", "mark", "Mark or unmark a row", false},
    [ACTION_MARK_ALL] = {"*", NULL, "Mark all rows, or none", false},
    [ACTION_VIEW] = {"v", NULL, "View a row's values in full", false},

    [ACTION_BACK] = {"Esc", NULL, "Cancel, unfilter or go back", false},
    [ACTION_SCREEN] = {"1 2 3 4 5 6 7", NULL, "Go to a screen", false},
    [ACTION_NEXT_SCREEN] = {"Tab", NULL, "Go to the next screen", false},
    [ACTION_PREVIOUS_SCREEN] = {"Shift-Tab", NULL, "Go to the screen before", false},
    [ACTION_REFRESH] = {"^L", NULL, "Read and draw again", false},
    [ACTION_MOUSE] = {"M", NULL, "Switch the mouse on or off", false},
    [ACTION_SUSPEND] = {"^Z", NULL, "Suspend to the shell", false},
    [ACTION_HELP] = {"? F1", "help", "Show the keys", false},
    [ACTION_QUIT] = {"q ^C", "quit", "Quit; loads carry on", false},

    [ACTION_ACCEPT] = {"Enter", "accept", "Accept what is typed", false},
    [ACTION_DISMISS] = {"Esc", "close", "Close a dialog", false},
    [ACTION_YES] = {"y", "yes", "Confirm", false},
    [ACTION_NO] = {"n Esc", "no", "Decline", false},

    [ACTION_NEW] = {"n", "new", "Make a new one", WRITES},
    [ACTION_EDIT] = {"e", "edit", "Edit what is selected", WRITES},
};

const Action *action_get(ActionId id)
{
    return &actions[id];
}

bool action_has_key(ActionId id, gunichar code)
{
    g_auto(GStrv) names = g_strsplit(actions[id].keys, " ", -1);
    for (char **name = names; *name; name++) {
        if (press_code(*name) == code) {
            return true;
        }
    }
    return false;
}
