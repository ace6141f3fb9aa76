#include "tui/console/actions.h"

#define WRITES true

static const Action actions[ACTION_COUNT] = {
    [ACTION_UP] = {"k Up", nullptr, "Move up", false},
    [ACTION_DOWN] = {"j Down", nullptr, "Move down", false},
    [ACTION_LEFT] = {"h Left", nullptr, "Move left", false},
    [ACTION_RIGHT] = {"l Right", nullptr, "Move right", false},
    [ACTION_PAGE_UP] = {"PgUp ^B", nullptr, "Move a page up", false},
    [ACTION_PAGE_DOWN] = {"PgDn ^F", nullptr, "Move a page down", false},
    [ACTION_FIRST] = {"g Home", nullptr, "Go to the start", false},
    [ACTION_LAST] = {"G End", nullptr, "Go to the end", false},
    [ACTION_OPEN] = {"Enter", "open", "Open what is selected", false},
    [ACTION_FILTER] = {"/", "filter", "Filter as you type", false},
    [ACTION_MARK] = {"Space", "mark", "Mark or unmark a row", false},
    [ACTION_MARK_ALL] = {"*", nullptr, "Mark all rows, or none", false},
    [ACTION_VIEW] = {"v", nullptr, "View a row's values in full", false},

    [ACTION_BACK] = {"Esc", nullptr, "Cancel, unfilter or go back", false},
    [ACTION_SCREEN] = {"1 2 3 4 5 6 7", nullptr, "Go to a screen", false},
    [ACTION_NEXT_SCREEN] = {"Tab", nullptr, "Go to the next screen", false},
    [ACTION_PREVIOUS_SCREEN] = {"Shift-Tab", nullptr, "Go to the screen before", false},
    [ACTION_REFRESH] = {"^L", nullptr, "Read and draw again", false},
    [ACTION_MOUSE] = {"M", nullptr, "Switch the mouse on or off", false},
    [ACTION_SUSPEND] = {"^Z", nullptr, "Suspend to the shell", false},
    [ACTION_HELP] = {"? F1", "help", "Show the keys", false},
    [ACTION_QUIT] = {"q ^C", "quit", "Quit; loads carry on", false},

    [ACTION_ACCEPT] = {"Enter", "accept", "Accept what is typed", false},
    [ACTION_DISMISS] = {"Esc", "close", "Close a dialog", false},
    [ACTION_YES] = {"y", "yes", "Confirm", false},
    [ACTION_NO] = {"n Esc", "no", "Decline", false},

    [ACTION_SORT] = {"s", "sort", "Sort by the column: up, down, not at all", false},
    [ACTION_WHERE] = {"w", "where", "Filter with SQL", false},
    [ACTION_ALL_VERSIONS] = {"a", "all", "Show all versions, or the current ones", false},
    [ACTION_AS_OF] = {"t", "as of", "Show the rows as of a time", false},
    [ACTION_COUNT_VALUES] = {"c", "counts", "Count the column's values", false},
    [ACTION_EXPORT] = {"x", "export", "Export what is shown, as CSV or JSON", false},
    [ACTION_DIMENSION] = {"d", "dimension", "Go to the row that a fact's key leads to", false},
    [ACTION_FACTS] = {"f", "facts", "Go to the facts that look it up", false},
    [ACTION_ERASE] = {"X", "erase", "Erase the member for good", WRITES},

    [ACTION_COLUMNS] = {"c", "columns", "List the entity's columns", false},
    [ACTION_RESET] = {"R", "reset", "Empty the entity", WRITES},
    [ACTION_DROP] = {"D", "drop", "Drop what is selected", WRITES},
    [ACTION_BACKUP] = {"B", "backup", "Back the warehouse up", false},
    [ACTION_COPY] = {"C", nullptr, "Copy the warehouse to another database", WRITES},
    [ACTION_EXPORT_MODEL] = {"x", "export model", "Write the model to a file", false},
    [ACTION_APPLY_MODEL] = {"A", "apply model", "Apply a model from a file", WRITES},

    [ACTION_CANCEL_RUN] = {"c", "cancel", "Cancel the run", WRITES},
    [ACTION_RETRY] = {"r", "retry", "Retry the run", WRITES},
    [ACTION_UNDO] = {"u", "undo", "Undo the run", WRITES},
    [ACTION_STAGED] = {"s", "staged", "Show the run's rows as they were read", false},
    [ACTION_MAPPINGS] = {"m", "mappings", "List the mappings", false},
    [ACTION_ADD_MAPPING] = {"n", "new", "Add a mapping for another program", WRITES},
    [ACTION_BEGIN_RUN] = {"b", "begin", "Record the start of another program's run", WRITES},
    [ACTION_END_RUN] = {"E", nullptr, "Record the end of another program's run", WRITES},

    [ACTION_CORRECT] = {"e", "edit", "Correct a rejected row's field", WRITES},
    [ACTION_RECYCLE] = {"r", "recycle", "Load the selected or marked rejects again", WRITES},
    [ACTION_DISCARD] = {"d", "discard", "Give up the selected or marked rejects", WRITES},

    [ACTION_CHECK] = {"r", "check", "Check what is loaded", false},
    [ACTION_CHECK_SOURCE] = {"s", "compare", "Check, and compare with the sources", false},
    [ACTION_CHECK_ONLY] = {"o", "only", "Choose the entities to check", false},

    [ACTION_RUN] = {"r", "run", "Run it now", WRITES},
    [ACTION_RUN_ALL] = {"R", "run all", "Run every enabled job", WRITES},
    [ACTION_DRY_RUN] = {"d", "dry run", "Show what a run would do", WRITES},
    [ACTION_FORCE] = {"F", nullptr, "Run it although a guard objects", WRITES},
    [ACTION_ENABLE] = {"t", "on/off", "Enable or disable the job", WRITES},
    [ACTION_LOAD_AGAIN] = {"a", "load again", "Load a range of slices again", WRITES},
    [ACTION_SKIP] = {"s", "skip", "Pass over the file until it changes", WRITES},
    [ACTION_AGENT] = {"A", "agent", "Start or stop the agent, which keeps the schedules", WRITES},

    [ACTION_NEW] = {"n", "new", "Make a new one", WRITES},
    [ACTION_EDIT] = {"e", "edit", "Edit what is selected", WRITES},
    [ACTION_NEW_FLOW] = {"f", "new flow", "Make a flow of jobs", WRITES},
    [ACTION_LOAD] = {"L", "load", "Load a file", WRITES},
    [ACTION_MAKE] = {"m", "make entity", "Make an entity and a job from it", WRITES},
    [ACTION_TEST] = {"t", "test", "Test whether the source can be read", false},
    [ACTION_SETTINGS] = {"S", "settings", "Edit the warehouse's settings", WRITES},

    [ACTION_SAVE] = {"^S", "save", "Finish the form", WRITES},
    [ACTION_LEAVE] = {"Esc", "leave", "Leave the form, or take a wrong field back", false},
    [ACTION_AGREE] = {"Enter y ^S", "save", "Store the changes", WRITES},
    [ACTION_NEXT_FIELD] = {"Down Tab", nullptr, "Move down", false},
    [ACTION_PREVIOUS_FIELD] = {"Up Shift-Tab", nullptr, "Move up", false},
    [ACTION_NEXT_CHOICE] = {"Space Right", "change", "Take the next choice", false},
    [ACTION_PREVIOUS_CHOICE] = {"Left", nullptr, "Take the choice before", false},
    [ACTION_REMOVE] = {"Delete ^U", "remove", "Remove it", false},
    [ACTION_TAKE_BACK] = {"^Z", "undo", "Take the last change back", false},
    [ACTION_PREVIEW] = {"^P", "preview", "Show the whole preview", false},
    [ACTION_EDITOR] = {"^O", "$EDITOR", "Write it in your own editor", false},
    [ACTION_SUGGEST] = {"^R", "suggest", "Suggest the columns and the key again", false},
    [ACTION_FORM_HELP] = {"F1 ?", "help", "Show the keys", false},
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
