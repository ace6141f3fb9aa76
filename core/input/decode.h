/* Turning bytes that can't be read in place into a spool that can. */
#pragma once

#include "core/spool.h"

/* A spool of the size that suits an input. A nullptr folder is the system's. */
Spool *decode_spool_new(const char *folder);

/* These append to `out`. `label` names the input in messages. */
bool decode_stream(int fd, Spool *out, const char *label, GError **error);
bool decode_gzip(const Spool *in, Spool *out, const char *label, GError **error);
bool decode_encoding(const Spool *in, const char *encoding, Spool *out, const char *label,
                     GError **error);

/* Fails once a packed file has grown past the limit. */
bool decode_check_growth(uint64_t packed, uint64_t unpacked, const char *label, GError **error);
