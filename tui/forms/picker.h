/* A dialog that picks from a list, which narrows as one types. Like those of tui/console/dialogs.h,
 * it answers to the view that it was pushed on. */
#pragma once

#include "tui/console/view.h"

typedef struct {
    char *value;
    char *note; /* may be nullptr */
} Choice;

/* An empty list of Choices. */
GArray *choices_new(void);
/* Copies both texts. */
void choices_add(GArray *choices, const char *value, const char *note);

typedef enum {
    PICK_ONE,
    PICK_ONE_OR_TEXT, /* what is typed counts if nothing matches it */
    PICK_SEVERAL,     /* in the order in which they are marked */
    PICK_FILE,        /* these two list folders, in place of `choices` */
    PICK_FOLDER,
} PickerMode;

typedef struct {
    const char *title;
    PickerMode mode;
    GArray *choices;            /* taken over */
    const char *const *current; /* what is picked so far, ending in nullptr; may be nullptr */
    const char *empty;          /* said where there are no choices; static, and may be nullptr */
    /* `values` has at least one. */
    Outcome (*picked)(View *view, const char *const *values, void *data);
    void *data; /* freed with the dialog */
    GDestroyNotify free;
} Picker;

/* `first` is a press to start with, or nullptr. */
View *picker_new(const Picker *picker, const Press *first);
