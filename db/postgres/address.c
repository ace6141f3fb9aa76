/* Naming a server without showing a password. libpq's own complaints about a connection string
 * quote it, so they are never passed on. */
#include "db/postgres/postgres.h"

static const char *option(const PQconninfoOption *options, const char *keyword)
{
    while (strcmp(options->keyword, keyword) != 0) {
        options++;
    }
    return options->val ? options->val : "";
}

/* After a bare `@` or `/` in a URL's password, libpq takes the rest for a host or a database. */
static bool spills_password(const char *conninfo, const PQconninfoOption *options)
{
    const char *port = option(options, "port");
    return port[strspn(port, "0123456789,")] ||
           g_regex_match_simple("^\\w+://([^/@]*@[^?]*@|[^/]*/[^?]*@)", conninfo, G_REGEX_RAW, 0);
}

static char *label_of(const PQconninfoOption *options)
{
    const char *user = option(options, "user"), *port = option(options, "port");
    const char *service = option(options, "service");
    g_autofree char *host = g_uri_escape_string(option(options, "host"), ",", TRUE);
    return g_strconcat("postgresql://", user, *user ? "@" : "", host, *port ? ":" : "", port, "/",
                       option(options, "dbname"), *service ? "?service=" : "", service, nullptr);
}

char *postgres_label(const char *conninfo, GError **error)
{
    PQconninfoOption *options = PQconninfoParse(conninfo, nullptr);
    char *label = options && !spills_password(conninfo, options) ? label_of(options) : nullptr;
    PQconninfoFree(options);
    if (!label) {
        error_set(error, ERROR_FAILED,
                  "the PostgreSQL address can't be read: write postgresql://USER@HOST:PORT/DATABASE"
                  ", with any @, / or %% inside a part as %%40, %%2F or %%25");
    }
    return label;
}
