/* Makes an input of rows that are produced one by one: by a parser, a query or the error table. */
#pragma once

#include "core/input/input.h"

typedef struct Tape Tape;

Tape *tape_new(const char *spill_folder);
void tape_free(Tape *tape);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tape, tape_free)

/* The text may be any bytes: a field that isn't UTF-8, or has a NUL, is marked as damaged. */
bool tape_add(Tape *tape, const Field *fields, size_t count, int64_t line, GError **error);
/* Frees the tape. `header` ends in nullptr, or is nullptr where it has yet to be found. */
Input *tape_finish(Tape *tape, const char *label, const char *const *header);

/* The stored form of a row's fields. It is part of the warehouse's format. */
void fields_pack(GString *out, const Field *fields, size_t count);
/* The array lives in `arena`; the text stays in `bytes`. */
Field *fields_unpack(const char *bytes, size_t length, Arena *arena, size_t *count);
