/* A sample warehouse: a small star with three years of history, loaded from generated files. */
#pragma once

#include "core/warehouse.h"

/* Where the demo lives unless it is given a place. Creates the folder. */
char *demo_default_target(GError **error);

/* Builds the demo at `target`, or what is still missing of it; its input files go into a folder
 * beside it. Refuses, untouched, a warehouse that has anything else in it. `*built` says whether
 * there was anything to do. */
bool demo_prepare(const char *target, bool *built, GError **error);
