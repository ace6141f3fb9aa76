#include "tui/widgets/prose.h"

#include "db/arena.h"

#include <string.h>

typedef struct {
    const char *text; /* nullptr ends the line */
    Role role;
    int margin; /* a label's; else 0 */
} Span;

/* Part of a span, in its place. */
typedef struct {
    const char *text;
    size_t length;
    Role role;
    int x, y;
} Piece;

struct Prose {
    GArray *spans;
    Arena arena;
    GArray *pieces;
    int width, height; /* of the pieces; the width is 0 when they are stale */
};

typedef struct {
    int x, y, margin;
} Pen;

Prose *prose_new(void)
{
    Prose *prose = g_new0(Prose, 1);
    prose->spans = g_array_new(false, false, sizeof(Span));
    prose->pieces = g_array_new(false, false, sizeof(Piece));
    return prose;
}

void prose_free(Prose *prose)
{
    if (prose) {
        g_array_unref(prose->spans);
        g_array_unref(prose->pieces);
        arena_clear(&prose->arena);
        g_free(prose);
    }
}

static void add_span(Prose *prose, const char *text, size_t length, Role role, int margin)
{
    Span span = {text ? arena_copy(&prose->arena, text, length) : nullptr, role, margin};
    g_array_append_val(prose->spans, span);
    prose->width = 0;
}

void prose_add(Prose *prose, Role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (const char *line = text; *line;) {
        size_t length = strcspn(line, "\n");
        if (length) {
            add_span(prose, line, length, role, 0);
            line += length;
        } else {
            add_span(prose, nullptr, 0, role, 0);
            line++;
        }
    }
}

void prose_label(Prose *prose, Role role, int width, const char *label)
{
    if (prose->spans->len && g_array_index(prose->spans, Span, prose->spans->len - 1).text) {
        add_span(prose, nullptr, 0, role, 0);
    }
    add_span(prose, label, strlen(label), role, width);
}

/* Where the line should end in `text`: after a word, unless the word is longer than a line. */
static const char *break_place(const char *text, const Pen *pen, int width)
{
    const char *end = canvas_fit(text, width - pen->x);
    if (!*end || *end == ' ') {
        return end;
    }
    const char *space = memrchr(text, ' ', (size_t)(end - text));
    if (space) {
        return space + 1;
    }
    if (pen->x > pen->margin) {
        return text;
    }
    return end > text ? end : g_utf8_find_next_char(text, nullptr);
}

static void place_span(Prose *prose, const Span *span, Pen *pen)
{
    for (const char *text = span->text; *text;) {
        const char *end = break_place(text, pen, prose->width);
        Piece piece = {text, (size_t)(end - text), span->role, pen->x, pen->y};
        g_array_append_val(prose->pieces, piece);
        if (*end) {
            pen->x = pen->margin;
            pen->y++;
            text = end + (*end == ' ');
        } else {
            pen->x += canvas_measure(text, prose->width);
            text = end;
        }
    }
    if (span->margin) {
        pen->margin = MIN(span->margin, prose->width / 2);
        pen->x = MAX(pen->x + 1, pen->margin);
    }
}

int prose_height(Prose *prose, int width)
{
    if (prose->width == MAX(width, 1)) {
        return prose->height;
    }
    prose->width = MAX(width, 1);
    g_array_set_size(prose->pieces, 0);
    Pen pen = {};
    for (guint i = 0; i < prose->spans->len; i++) {
        const Span *span = &g_array_index(prose->spans, Span, i);
        if (span->text) {
            place_span(prose, span, &pen);
        } else {
            pen = (Pen){.y = pen.y + 1};
        }
    }
    prose->height = pen.y + (pen.x > 0);
    return prose->height;
}

void prose_draw(Prose *prose, Canvas *canvas, Rect area, int first)
{
    prose_height(prose, area.width);
    for (guint i = 0; i < prose->pieces->len; i++) {
        const Piece *piece = &g_array_index(prose->pieces, Piece, i);
        if (piece->y >= first + area.height) {
            break;
        }
        if (piece->y >= first) {
            g_autofree char *text = g_strndup(piece->text, piece->length);
            canvas_text(canvas, area.x + piece->x, area.y + piece->y - first, area.width - piece->x,
                        piece->role, text);
        }
    }
}
