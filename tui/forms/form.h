/* A form edits an outline (core/model/outline.h). Its rows come from the table of settings, so a
 * kind of form says only what is special to it. The outline never holds a value that failed its
 * check: a field can't be left until it is right, or taken back. */
#pragma once

#include "tui/console/tasks.h"
#include "tui/forms/picker.h"
#include "tui/forms/preview.h"
#include "tui/screens/screens.h"
#include "tui/widgets/editor.h"
#include "tui/widgets/table.h"

typedef struct Form Form;

typedef struct {
    const char *section; /* of the model; nullptr for a form that stores nothing */
    const char *noun;    /* for titles and messages */

    /* Without a section: its settings, what its last row says, and what that row does. */
    const Setting *settings;
    size_t setting_count;
    const char *verb;
    Outcome (*submit)(Form *form, const Doc *values);

    /* The rest may be nullptr. */

    /* Whether a setting matters, given the others. One that doesn't is neither shown nor stored. */
    bool (*shows)(const Form *form, const char *path);
    /* Follows a change of the value at `path`, and may change others. */
    void (*changed)(Form *form, const char *path);
    /* Adds what the picker of that value offers, beyond what its kind does. */
    void (*offer)(const Form *form, const char *path, GArray *choices);
    /* On a task's thread. An error is shown under whatever it has made so far. */
    bool (*preview)(Warehouse *warehouse, const Amendment *amendment, const Origin *origin,
                    Preview *preview, GError **error);
    const char *const *previewed; /* the top settings that the preview follows */
    Binding action;               /* a further one */
    /* What follows a save, beyond closing the form. `model` is the new one. */
    Outcome (*saved)(Form *form, Model *model);
} FormClass;

typedef enum {
    ROW_NAME,  /* of a new definition, or with a path, of an entry */
    ROW_VALUE, /* of a setting, or of a column in a job's map */
    ROW_GROUP, /* folds */
    ROW_ENTRY, /* a column or a look-up; folds */
    ROW_ADD,   /* makes an entry */
    ROW_SUBMIT,
} RowKind;

typedef struct {
    RowKind kind;
    const Setting *setting; /* of an entry's rows: the one that holds the entries */
    char *path;
    const char *label;
    int depth;
} FormRow;

/* How a row's value is changed. */
typedef enum {
    WAY_NONE,
    WAY_TYPED,
    WAY_CYCLED, /* one of a few choices */
    WAY_PICKED, /* names of what there is */
    WAY_SQL,    /* in a dialog */
} FieldWay;

constexpr int FORM_MOST_BINDINGS = 20;

struct Form {
    View view;
    const FormClass *class;
    Model *model;
    char *name;      /* empty until it has one; nullptr for what has none */
    Doc *stored;     /* nullptr for a new definition */
    Doc *values;     /* may be changed freely until the form is pushed */
    Doc *untouched;  /* the values when it was pushed */
    GPtrArray *past; /* of Doc: the values before each change */
    bool is_named_by_hand;
    Origin origin;
    Doc *next_job; /* a draft: the job to offer once it is saved; may be nullptr */

    GArray *rows;
    GHashTable *toggled; /* the paths of the rows that aren't folded as they start */
    int selected, top;
    Rect place;          /* where the rows were drawn */
    bool reveals_inside; /* the next drawing brings what the selected row holds into sight */
    Editor *editor;
    bool typing_replaces;     /* until the first key in a field */
    char *typing_fault;       /* why the selected field can't be left */
    char *fault, *fault_path; /* what is wrong with the whole, and where */

    Preview preview; /* its sheet belongs to the table */
    Table *preview_table;
    bool shows_only_preview;
    Binding bindings[FORM_MOST_BINDINGS];
};

/* form.c */

/* With `name` nullptr, a new definition, unless the section has no names. */
Form *form_new(const FormClass *class, Model *model, const char *name);
/* The form for a stored definition, or a message if it is gone. */
Outcome form_open(const FormClass *class, View *view, const char *name);
/* Gives a new definition this name, or one like it that is free, unless the operator has named it.
 */
void form_suggest_name(Form *form, const char *name);
/* Takes over `value`, which may be nullptr. */
void form_set(Form *form, const char *path, Doc *value);
/* Around any other change of `values`. `path` is where it was, or nullptr. */
void form_begin_change(Form *form);
void form_end_change(Form *form, const char *path);
Outcome form_take_back(View *view);
/* The values that matter. */
Amendment form_amendment(const Form *form);
/* Notes an error of the model as the form's fault, at the row that it names. */
void form_blame(Form *form, const GError *error);

/* form_rows.c */

const Setting *form_settings(const Form *form, size_t *count);
/* Lists the rows again; the selection stays on its row. */
void form_list_rows(Form *form);
/* Unfolds down to that path's row, or the nearest above it, and selects it. */
void form_select_path(Form *form, const char *path);
void form_select(Form *form, int index);
bool form_is_unfolded(const Form *form, const FormRow *row);
/* It shows once the rows are listed again. */
void form_fold(Form *form, const FormRow *row, bool unfolded);
Doc *form_shown_values(const Form *form);
/* Whether the path is `parent` or lies under it. */
bool form_path_is_in(const char *path, const char *parent);

static inline const FormRow *form_row(const Form *form, int index)
{
    return &g_array_index(form->rows, FormRow, index);
}

static inline const FormRow *form_selected(const Form *form)
{
    return form_row(form, form->selected);
}

static inline bool row_is_column(const FormRow *row)
{
    return row->kind == ROW_ENTRY && row->setting->inner == SCOPE_COLUMN;
}

/* field.c */

FieldWay field_way(const FormRow *row);
/* As it is typed. */
char *field_text(const Form *form, const FormRow *row);
bool field_is_sql(const FormRow *row);
bool field_is_edited(const Form *form);
/* Checks what was typed into the selected field, and takes it. False if it is wrong. */
bool field_commit(Form *form);
bool field_can_open(const Form *form);
/* Opens the selected field's picker or dialog. `first` may be nullptr. */
Outcome field_open(Form *form, const Press *first);
Outcome field_next_choice(View *view);
Outcome field_previous_choice(View *view);
Outcome field_edit_outside(View *view);
Outcome field_clear(View *view);

/* entries.c */

bool entry_rename(Form *form, const char *typed, GError **error);
Outcome entry_add(View *view);
Outcome entry_remove(View *view);
/* The `on_change` of a column that has one to choose; else nullptr. */
const char *entry_behaviour(const Form *form, const FormRow *row);

/* offers.c */

/* The Choices for a setting; `path` is that of its value. */
GArray *offers_for(const Form *form, const Setting *setting, const char *path);
void offers_entities(const Model *model, bool has_facts, GArray *choices);
void offers_sources(const Model *model, GArray *choices);
/* What a choice means, or nullptr. */
const char *offers_note(const char *choice);
/* A setting's choices, ending in nullptr; a boolean has two. */
const char *const *offers_fixed(const Setting *setting);

/* form_keys.c, form_draw.c, row_draw.c and save.c */

/* Moves to the next row, as after an answer. */
void form_go_on(Form *form);
Outcome form_press(View *view, const Press *press);
/* Binds the actions that suit the selected row. */
void form_bind(Form *form);
bool form_has_preview(const Form *form);
bool form_row_has_fault(const Form *form, const FormRow *row);
/* The cells before its value, or `most` if that is less. */
int form_label_width(const FormRow *row, int most);
/* A row's label and value, with the values in a column that starts at `value_x`. */
void form_draw_row(const Form *form, Canvas *canvas, Rect line, int index, int value_x);
void form_draw(View *view, Canvas *canvas, Rect area);
/* Shows what would change, and stores it once the operator agrees. */
Outcome form_save(Form *form);
/* While a save is under way the form can't be edited, and the console's own keys answer. */
void form_freeze(Form *form, bool is_frozen);

/* For forms that lead to others. */

/* For `saved`: selects what was saved on its screen, and says what can be done next. */
Outcome form_lead_to(const Form *form, ScreenId screen, const char *advice);
/* `draft` may be nullptr. */
Form *job_form_new(Model *model, const Doc *draft);
Form *load_form_new(Model *model, const char *entity, const char *path, const char *source);
/* The key of `draft`, if it has one, suggests the name. */
Form *entity_form_new(Model *model, const Doc *draft);
/* Drafts the form's origin again, as its input settings say, and takes the columns and the key. */
Outcome entity_suggest_again(View *view);
