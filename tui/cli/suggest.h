/* Refusing a mistyped command or flag, with the name that was probably meant. */
#pragma once

#include "db/error.h"

typedef struct {
    char *typed, *best;
    size_t distance; /* that the next offer must be under */
} Suggestion;

Suggestion suggestion_for(const char *typed);
void suggestion_clear(Suggestion *suggestion);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Suggestion, suggestion_clear)

void suggestion_offer(Suggestion *suggestion, const char *name);
/* Fails with ERROR_USAGE; `what` is the kind of name. */
bool suggestion_refuse(const Suggestion *suggestion, const char *what, GError **error);
