#include "db/error.h"

G_DEFINE_QUARK(starkeep_error, starkeep_error)

void error_set(GError **error, ErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(STARKEEP_ERROR, (int)code, format, arguments));
    va_end(arguments);
}
