/* Reading the command line. */
#pragma once

#include "tui/cli/command.h"

typedef struct {
    const Command *command; /* once it is known */
    bool wants_help, wants_version;
    GStrv words; /* the command's arguments */
    Call call;
} Arguments;

/* The flags that every command takes, and those of every listing. */
extern const GOptionEntry arguments_common_flags[], arguments_listing_flags[];

constexpr int FLAG_LISTS = 3;

typedef struct {
    const GOptionEntry *lists[FLAG_LISTS]; /* some may be nullptr */
} KnownFlags;

/* The flags that may stand before a command (nullptr) or after one. */
KnownFlags arguments_known_flags(const Command *command);
/* `-` is standard input, and `-5` a key. */
bool arguments_is_flag(const char *word);

/* Sets the command's own flags too. Fails with ERROR_USAGE. */
bool arguments_parse(Arguments *arguments, char **argv, GError **error);
void arguments_clear(Arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)
