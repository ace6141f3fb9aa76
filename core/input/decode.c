#include "core/input/decode.h"

#include "core/input/format.h"
#include "core/input/text.h"
#include "db/cancel.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>
#include <zlib.h>

constexpr int SPOOL_MEMORY = 4 << 20;
constexpr int CHUNK = 64 << 10;
constexpr int CANCEL_POLL_MS = 100;

/* Appends to a spool, and refuses a line past the limit before the rest is decoded. */
typedef struct {
    Spool *out;
    const char *label;
    int64_t lines_ended;
    size_t line_length;
    bool after_cr;
} Sink;

static bool sink_append(Sink *sink, const char *bytes, size_t length, GError **error)
{
    int64_t lines = text_count_lines(bytes, length);
    sink->line_length = lines ? 0 : sink->line_length + length;
    if (length > 0) {
        sink->lines_ended += lines - (sink->after_cr && bytes[0] == '\n');
        sink->after_cr = bytes[length - 1] == '\r';
    }
    if (sink->line_length > LIMIT_ROW_BYTES) {
        return fail_row_too_long(sink->label, sink->lines_ended + 1, error);
    }
    return cancel_check(error) && spool_append(sink->out, bytes, length, error);
}

Spool *decode_spool_new(const char *folder)
{
    return spool_new(folder ? folder : g_get_tmp_dir(), SPOOL_MEMORY);
}

bool decode_check_growth(uint64_t packed, uint64_t unpacked, const char *label, GError **error)
{
    return unpacked <= LIMIT_UNPACKED_FREELY || unpacked / LIMIT_UNPACKED_FACTOR <= packed ||
           FAIL(error,
                "%s unpacks past the limit of %d MiB and %d times its size; if it is genuine, "
                "load it as plain delimited text",
                label, LIMIT_UNPACKED_FREELY >> 20, LIMIT_UNPACKED_FACTOR);
}

bool decode_stream(int fd, Spool *out, const char *label, GError **error)
{
    Sink sink = {.out = out, .label = label};
    char chunk[CHUNK];
    while (cancel_check(error)) {
        if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, CANCEL_POLL_MS) <= 0) {
            continue;
        }
        ssize_t got = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof chunk));
        if (got <= 0) {
            return got == 0 || FAIL(error, "cannot read %s: %s", label, g_strerror(errno));
        }
        if (!sink_append(&sink, chunk, (size_t)got, error)) {
            return false;
        }
    }
    return false;
}

static bool inflate_members(z_stream *stream, Bytef packed[CHUNK], const Spool *in, Sink *sink,
                            GError **error)
{
    char chunk[CHUNK];
    uint64_t offset = 0;
    int status = Z_OK;
    while (status != Z_STREAM_END || stream->avail_in > 0 || offset < spool_size(in)) {
        if (stream->avail_in == 0) {
            stream->next_in = packed;
            stream->avail_in = (uInt)MIN(CHUNK, spool_size(in) - offset);
            if (!spool_read(in, offset, packed, stream->avail_in, error)) {
                return false;
            }
            offset += stream->avail_in;
        }
        if (status == Z_STREAM_END) {
            inflateReset(stream);
        }
        stream->next_out = (Bytef *)chunk;
        stream->avail_out = sizeof chunk;
        status = inflate(stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END) {
            return FAIL(error, "%s: the gzip data is %s; get a complete copy of the file",
                        sink->label, status == Z_BUF_ERROR ? "cut short" : "damaged");
        }
        if (!sink_append(sink, chunk, sizeof chunk - stream->avail_out, error) ||
            !decode_check_growth(offset, spool_size(sink->out), sink->label, error)) {
            return false;
        }
    }
    return true;
}

bool decode_gzip(const Spool *in, Spool *out, const char *label, GError **error)
{
    constexpr int WITH_GZIP_HEADER = 16;
    Bytef packed[CHUNK];
    z_stream stream = {};
    if (inflateInit2(&stream, MAX_WBITS + WITH_GZIP_HEADER) != Z_OK) {
        return FAIL(error, "cannot unpack %s: out of memory", label);
    }
    bool ok = inflate_members(&stream, packed, in, &(Sink){.out = out, .label = label}, error);
    inflateEnd(&stream);
    return ok;
}

static bool convert_all(GIConv converter, const Spool *in, const char *encoding, Sink *sink,
                        GError **error)
{
    char source[CHUNK];
    char chunk[CHUNK];
    for (uint64_t offset = 0; offset < spool_size(in);) {
        gsize left = MIN(sizeof source, spool_size(in) - offset);
        gsize room = sizeof chunk;
        char *from = source;
        char *to = chunk;
        if (!spool_read(in, offset, source, left, error)) {
            return false;
        }
        /* It stops before a character that is split or wrong; the next round tells which. */
        g_iconv(converter, &from, &left, &to, &room);
        offset += (size_t)(from - source);
        if (from == source) {
            return FAIL(error,
                        "%s, line %" G_GINT64_FORMAT ": the text is not %s; correct `encoding` "
                        "under input",
                        sink->label, sink->lines_ended + 1, encoding);
        }
        if (!sink_append(sink, chunk, sizeof chunk - room, error)) {
            return false;
        }
    }
    /* Some encodings hold a letter back in case an accent follows. */
    gsize room = sizeof chunk;
    g_iconv(converter, nullptr, nullptr, &(char *){chunk}, &room);
    return sink_append(sink, chunk, sizeof chunk - room, error);
}

bool decode_encoding(const Spool *in, const char *encoding, Spool *out, const char *label,
                     GError **error)
{
    GIConv converter = g_iconv_open("UTF-8", encoding);
    if (converter == (GIConv)-1) {
        return FAIL(error, "%s: there is no encoding \"%s\"; `iconv -l` lists the names", label,
                    encoding);
    }
    bool ok = convert_all(converter, in, encoding, &(Sink){.out = out, .label = label}, error);
    g_iconv_close(converter);
    return ok;
}
