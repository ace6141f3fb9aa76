/* The zip file of XML parts that a workbook is. Parts are streamed, never held whole. */
#pragma once

#include "core/spool.h"

typedef struct Package Package;
typedef struct Element Element;

/* Names come without their namespace. `text` is what stands since the last tag. Either may be
 * nullptr; one that returns false has set `error`. */
typedef struct {
    bool (*start)(void *context, const char *name, Element *element, GError **error);
    bool (*end)(void *context, const char *name, const GString *text, GError **error);
} PartReader;

/* The spool and the label outlive the package. */
Package *package_open(const Spool *spool, const char *label, GError **error);
void package_free(Package *package);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Package, package_free)

bool package_read(Package *package, const char *part, const PartReader *reader, void *context,
                  GError **error);
/* Sets the error for a file that isn't what it should be, and is false. */
bool package_fail(const Package *package, const char *why, GError **error);

/* Empty if there is none. It holds until the next call. */
const char *element_attribute(Element *element, const char *name);
