/* Opening a file: unpacking and decoding it, and choosing its reader. */
#include "core/input/decode.h"
#include "core/input/delimited.h"
#include "core/input/header.h"
#include "core/input/transcribe.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

constexpr int HEAD_BYTES = 255;

typedef struct {
    const char *path;
    Content content;
    char head[HEAD_BYTES + 1]; /* the spool's first bytes, terminated */
} Opening;

static bool has_extension(const char *path, const char *const *extensions)
{
    g_autofree char *name = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(name, ".gz")) {
        name[strlen(name) - strlen(".gz")] = '\0';
    }
    const char *dot = strrchr(name, '.');
    return dot && g_strv_contains(extensions, dot + 1);
}

bool input_path_is_html(const char *path)
{
    return has_extension(path, (const char *const[]){"html", "htm", "xhtml", nullptr});
}

/* Takes over the spool. */
static bool opening_use(Opening *opening, Spool *spool, GError **error)
{
    spool_free(opening->content.spool);
    opening->content.spool = spool;
    memset(opening->head, 0, sizeof opening->head);
    return spool_read(spool, 0, opening->head, MIN(HEAD_BYTES, spool_size(spool)), error);
}

static bool opening_read_stream(Opening *opening, int fd, GError **error)
{
    g_autoptr(Spool) out = decode_spool_new(opening->content.options->spill_folder);
    return decode_stream(fd, out, opening->content.label, error) &&
           opening_use(opening, g_steal_pointer(&out), error);
}

static bool opening_unpack(Opening *opening, GError **error)
{
    if (!g_str_has_prefix(opening->head, "\x1F\x8B")) {
        return true;
    }
    g_autoptr(Spool) out = decode_spool_new(opening->content.options->spill_folder);
    return decode_gzip(opening->content.spool, out, opening->content.label, error) &&
           opening_use(opening, g_steal_pointer(&out), error);
}

static bool opening_decode(Opening *opening, GError **error)
{
    const char *encoding = opening->content.options->settings->encoding;
    if (!encoding) {
        return true;
    }
    g_autoptr(Spool) out = decode_spool_new(opening->content.options->spill_folder);
    return decode_encoding(opening->content.spool, encoding, out, opening->content.label, error) &&
           opening_use(opening, g_steal_pointer(&out), error);
}

static Input *open_delimited(Opening *opening, GError **error)
{
    const char *text = opening->head + opening->content.start;
    char fixed[] = {opening->content.options->settings->separator, '\0'};
    /* Excel's own way to name the separator. The line itself is then passed over as a title. */
    if (!fixed[0] && g_ascii_strncasecmp(text, "sep=", 4) == 0 && text[4] &&
        strchr(",;\t|:~^", text[4]) && (text[5] == '\r' || text[5] == '\n')) {
        fixed[0] = text[4];
    }
    g_autoptr(Input) input = input_new(opening->content.label,
                                       g_steal_pointer(&opening->content.spool), &delimited_format);
    input->first.offset = opening->content.start;
    return header_find(input, opening->content.options->wanted, fixed[0] ? fixed : ",;\t|", error)
               ? g_steal_pointer(&input)
               : nullptr;
}

static bool starts_like(const Opening *opening, const char *pattern)
{
    const char *text = opening->head + opening->content.start;
    return g_regex_match_simple(pattern, text, G_REGEX_RAW | G_REGEX_CASELESS,
                                G_REGEX_MATCH_ANCHORED);
}

static Input *open_text(Opening *opening, GError **error)
{
    const char *path = opening->path;
    opening->content.start = g_str_has_prefix(opening->head, "\uFEFF") ? strlen("\uFEFF") : 0;
    /* The name decides; without a telling one, as on standard input, the first characters do. */
    if (has_extension(path, (const char *const[]){"csv", "tsv", nullptr})) {
        return open_delimited(opening, error);
    }
    if (input_path_is_html(path) || starts_like(opening, "\\s*<(!doctype html|html|table)")) {
        return transcribe_html(&opening->content, error);
    }
    if (has_extension(path, (const char *const[]){"jsonl", "ndjson", "json", nullptr}) ||
        starts_like(opening, "\\s*{\\s*\"")) {
        return transcribe_json_lines(&opening->content, error);
    }
    return open_delimited(opening, error);
}

static Input *open_content(Opening *opening, GError **error)
{
    if (!opening_unpack(opening, error)) {
        return nullptr;
    }
    if (g_str_has_prefix(opening->head, "PK\3\4")) {
        return transcribe_workbook(&opening->content, error);
    }
    if (g_str_has_prefix(opening->head, "\xD0\xCF\x11\xE0")) {
        error_set(error, ERROR_FAILED,
                  "%s is an old .xls workbook, or has a password; save it as .xlsx without one",
                  opening->content.label);
        return nullptr;
    }
    return opening_decode(opening, error) ? open_text(opening, error) : nullptr;
}

Input *input_open(const char *path, const InputOptions *options, GError **error)
{
    static const InputSettings defaults;
    InputOptions complete = *options;
    complete.settings = options->settings ? options->settings : &defaults;
    bool is_standard = strcmp(path, "-") == 0;
    Opening opening = {
        .path = path,
        .content = {.label = is_standard ? "standard input" : path, .options = &complete}};

    struct stat status;
    int fd =
        is_standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || fstat(fd, &status) != 0) {
        error_set(error, ERROR_FAILED, "cannot read %s: %s", opening.content.label,
                  g_strerror(errno));
        return nullptr;
    }
    bool in_place = S_ISREG(status.st_mode) && !is_standard;
    bool ok =
        in_place
            ? opening_use(&opening,
                          spool_of_file(fcntl(fd, F_DUPFD_CLOEXEC, 0), (uint64_t)status.st_size),
                          error)
            : opening_read_stream(&opening, fd, error);
    Input *input = ok ? open_content(&opening, error) : nullptr;
    spool_free(opening.content.spool);
    if (input && in_place) {
        input->file = fd;
        input->opened = status;
    } else {
        close(fd);
    }
    return input;
}
