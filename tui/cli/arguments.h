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

/* Sets the command's own flags too. Fails with ERROR_USAGE. */
bool arguments_parse(Arguments *arguments, char **argv, GError **error);
void arguments_clear(Arguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)
