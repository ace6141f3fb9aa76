/* How an input is read: the `input` settings of an entity, a job and a call, laid over each other.
 */
#pragma once

#include "core/model/doc.h"

#include <stdint.h>

typedef enum { FEED_DEFAULT, FEED_SNAPSHOT, FEED_CHANGES, FEED_HISTORY } Feed;
typedef enum { DELETES_CLOSE, DELETES_IGNORE } Deletes;
typedef enum { SHORT_ROWS_REJECT, SHORT_ROWS_PAD } ShortRows;
typedef enum { NEW_COLUMNS_IGNORE, NEW_COLUMNS_ADD } NewColumns;
typedef enum { DATE_ORDER_UNSET, DATE_ORDER_DMY, DATE_ORDER_MDY } DateOrder;

/* `50%` or a number of rows. */
typedef struct {
    double amount;
    bool percent;
} Share;

/* Text that isn't set is nullptr, and a character that isn't set is 0. */
typedef struct {
    Feed feed;
    char *effective, *effective_end, *sequence;
    char *deleted_when, *filter;
    Deletes deletes;
    char *timezone;
    char separator;
    char *encoding, *sheet;
    ShortRows short_rows;
    NewColumns new_columns;
    GStrv nulls;
    char decimal_mark;
    DateOrder date_order;
    bool recycle;
    Share max_deletes, max_rejects;
} InputSettings;

/* Later layers override earlier ones, setting by setting; a layer may be nullptr. */
InputSettings *input_settings_new(const Doc *const *layers, size_t count, GError **error);
void input_settings_free(InputSettings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InputSettings, input_settings_free)

/* Checks a flag's `SETTING=VALUE` and adds it to the map `layer`. Fails with ERROR_USAGE. */
bool input_settings_assign(Doc *layer, const char *assignment, GError **error);

const char *feed_name(Feed feed);
