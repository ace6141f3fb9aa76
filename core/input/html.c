/* Reading a table of an HTML page: the first that has the wanted fields and a row, or, where no
 * fields are wanted, the largest. Nothing that the page refers to is fetched. */
#include "core/input/format.h"
#include "core/input/grid.h"
#include "core/input/text.h"
#include "db/cancel.h"

#include <libxml/HTMLparser.h>
#include <libxml/SAX2.h>

constexpr int LONGEST_CHARACTER = 4;
constexpr int TAIL_BYTES = 256;

/* A cell that reaches into later rows. */
typedef struct {
    char *text;
    int64_t rows_left; /* this row included */
} Span;

typedef struct {
    Grid *grid;
    GArray *spans; /* of Span, by column */
    GString *cell; /* nullptr outside a cell */
    char gap;      /* the white space that comes before the cell's next character, or 0 */
    size_t column, columns_spanned;
    int64_t rows_spanned;
    int64_t line; /* of the row; 0 outside one */
    bool in_footer;
} Table;

typedef struct {
    const Content *content;
    htmlParserCtxtPtr parser;
    Position read;
    GPtrArray *open; /* of Table, the innermost last */
    int depth;

    Input *best;
    GError *no_header; /* of the largest table that has none */
    int64_t best_cells, no_header_cells;
    bool done;
    GError *fault;
} Page;

static void span_clear(void *span)
{
    g_free(((Span *)span)->text);
}

static void table_free(void *context)
{
    Table *table = context;
    grid_free(table->grid);
    g_array_unref(table->spans);
    if (table->cell) {
        g_string_free(table->cell, TRUE);
    }
    g_free(table);
}

static void start_table(Page *page)
{
    Table *table = g_new(Table, 1);
    *table = (Table){.grid = grid_new(page->content, page->content->label),
                     .spans = g_array_new(FALSE, TRUE, sizeof(Span))};
    g_array_set_clear_func(table->spans, span_clear);
    g_ptr_array_add(page->open, table);
}

/* The value stands in the first of the columns that it spans, and in each of the rows. */
static bool end_cell(Table *table, GError **error)
{
    g_autoptr(GString) cell = g_steal_pointer(&table->cell);
    if (!cell) {
        return true;
    }
    size_t first = table->column;
    table->column += table->columns_spanned;
    for (size_t i = first; table->rows_spanned > 1 && i < MIN(table->column, LIMIT_COLUMNS); i++) {
        g_array_set_size(table->spans, MAX(table->spans->len, (guint)i + 1));
        Span *span = &g_array_index(table->spans, Span, i);
        span_clear(span);
        *span = (Span){g_strdup(i == first ? cell->str : ""), table->rows_spanned};
    }
    return table->in_footer ||
           grid_set(table->grid, first, field_of(cell->str, cell->len), table->line, error);
}

static bool start_row(Table *table, int64_t line, GError **error)
{
    table->line = line;
    table->column = 0;
    for (guint i = 0; i < table->spans->len; i++) {
        Span *span = &g_array_index(table->spans, Span, i);
        if (--span->rows_left <= 0) {
            g_clear_pointer(&span->text, g_free);
        } else if (!grid_set(table->grid, i, field_of(span->text, strlen(span->text)), line,
                             error)) {
            return false;
        }
    }
    return true;
}

static bool end_row(Table *table, GError **error)
{
    bool ok = end_cell(table, error) && grid_end_row(table->grid, table->line, error);
    table->line = 0;
    return ok;
}

static int64_t span_of(const xmlChar **attributes, const char *name)
{
    for (; attributes && *attributes; attributes += 2) {
        if (attributes[1] && strcmp((const char *)attributes[0], name) == 0) {
            int64_t span = g_ascii_strtoll((const char *)attributes[1], nullptr, 10);
            bool to_the_end = attributes[1][0] == '0' && span == 0 && name[0] == 'r';
            return to_the_end ? INT_MAX : CLAMP(span, 1, INT_MAX);
        }
    }
    return 1;
}

static void start_cell(Table *table, const xmlChar **attributes)
{
    while (table->column < table->spans->len &&
           g_array_index(table->spans, Span, table->column).rows_left > 0) {
        table->column++;
    }
    table->cell = g_string_new(nullptr);
    table->gap = 0;
    table->columns_spanned = (size_t)span_of(attributes, "colspan");
    table->rows_spanned = span_of(attributes, "rowspan");
}

/* The parser closes what is open at the end of the file, as if nothing were missing. */
static bool is_cut_short(const Page *page)
{
    const Spool *spool = page->content->spool;
    char tail[TAIL_BYTES + 1] = "";
    size_t length = MIN(TAIL_BYTES, spool_size(spool));
    return page->read.offset == spool_size(spool) && !*page->parser->input->cur &&
           spool_read(spool, spool_size(spool) - length, tail, length, nullptr) &&
           !g_regex_match_simple("</(table|body|html)\\s*>\\s*$", tail,
                                 G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static void end_table(Page *page, Table *table)
{
    const GPtrArray *wanted = page->content->options->wanted;
    int64_t cells = grid_cell_count(table->grid);
    g_autoptr(GError) fault = nullptr;
    g_autoptr(Input) input = grid_finish(table->grid, &fault);
    if (input && is_cut_short(page)) {
        error_set(&page->fault, ERROR_FAILED,
                  "%s ends inside its table; it was cut short, so get a complete copy",
                  page->content->label);
    } else if (input) {
        page->done = wanted && wanted->len > 0 && input_estimated_rows(input) > 0;
        if (page->done || cells > page->best_cells) {
            input_free(page->best);
            page->best = g_steal_pointer(&input);
            page->best_cells = cells;
        }
    } else if (cells > page->no_header_cells) {
        g_clear_error(&page->no_header);
        page->no_header = g_steal_pointer(&fault);
        page->no_header_cells = cells;
    }
    g_ptr_array_remove_index(page->open, page->open->len - 1);
}

/* nullptr outside tables, and once there is nothing more to do. */
static Table *current_table(const Page *page)
{
    return page->open->len && !page->done && !page->fault ? page->open->pdata[page->open->len - 1]
                                                          : nullptr;
}

static bool is_one_of(const xmlChar *name, const char *const *names)
{
    return g_strv_contains(names, (const char *)name);
}

static const char *const CELLS[] = {"td", "th", nullptr};
static const char *const SECTIONS[] = {"thead", "tbody", "tfoot", "table", nullptr};
static const char *const BREAKS[] = {"br", "p", "div", "li", "hr", nullptr};

static void on_start(void *context, const xmlChar *name, const xmlChar **attributes)
{
    Page *page = context;
    Table *table = current_table(page);
    int64_t line = xmlSAX2GetLineNumber(page->parser);
    if (page->done || page->fault) {
        return;
    }
    if (++page->depth > LIMIT_NESTING) {
        fail_too_deep(page->content->label, line, &page->fault);
    } else if (xmlStrEqual(name, BAD_CAST "table")) {
        start_table(page);
    } else if (!table) {
        return;
    } else if (is_one_of(name, CELLS)) {
        if (end_cell(table, &page->fault) &&
            (table->line || start_row(table, line, &page->fault))) {
            start_cell(table, attributes);
        }
    } else if (xmlStrEqual(name, BAD_CAST "tr")) {
        if (end_row(table, &page->fault)) {
            start_row(table, line, &page->fault);
        }
    } else if (is_one_of(name, SECTIONS)) {
        end_row(table, &page->fault);
        g_array_set_size(table->spans, 0);
        table->in_footer = xmlStrEqual(name, BAD_CAST "tfoot");
    } else if (is_one_of(name, BREAKS)) {
        table->gap = '\n';
    }
}

static void on_end(void *context, const xmlChar *name)
{
    Page *page = context;
    Table *table = current_table(page);
    page->depth--;
    if (!table) {
        return;
    }
    if (is_one_of(name, CELLS)) {
        end_cell(table, &page->fault);
    } else if (xmlStrEqual(name, BAD_CAST "tr")) {
        end_row(table, &page->fault);
    } else if (is_one_of(name, BREAKS)) {
        table->gap = '\n';
    } else if (is_one_of(name, SECTIONS) && end_row(table, &page->fault)) {
        g_array_set_size(table->spans, 0);
        table->in_footer = false;
        if (xmlStrEqual(name, BAD_CAST "table")) {
            end_table(page, table);
        }
    }
}

/* Browsers take U+0080 to U+009F for windows-1252: `&#150;` is a dash. `text` starts with 0xC2. */
static bool append_windows_character(GString *cell, const xmlChar *text, int length)
{
    bool is_control = length > 1 && text[1] < 0xA0;
    g_autofree char *character = is_control ? g_convert((const char *)text + 1, 1, "UTF-8",
                                                        "WINDOWS-1252", nullptr, nullptr, nullptr)
                                            : nullptr;
    g_string_append(cell, character ? character : "");
    return character != nullptr;
}

/* White space is drawn together as a browser does it, and a no-break space is a space. */
static void on_text(void *context, const xmlChar *text, int length)
{
    Page *page = context;
    Table *table = current_table(page);
    if (!table || !table->cell) {
        return;
    }
    for (int i = 0; i < length; i++) {
        bool no_break = text[i] == 0xC2 && i + 1 < length && text[i + 1] == 0xA0;
        if (no_break || g_ascii_isspace(text[i])) {
            table->gap = (char)(table->gap ? table->gap : ' ');
            i += no_break;
            continue;
        }
        if (table->gap && table->cell->len > 0) {
            g_string_append_c(table->cell, table->gap);
        }
        if (text[i] == 0xC2 && append_windows_character(table->cell, text + i, length - i)) {
            i++;
        } else {
            g_string_append_c(table->cell, (char)text[i]);
        }
        table->gap = 0;
    }
    if (table->cell->len > LIMIT_ROW_BYTES) {
        fail_row_too_long(page->content->label, table->line, &page->fault);
    }
}

static void on_script([[maybe_unused]] void *page, [[maybe_unused]] const xmlChar *text,
                      [[maybe_unused]] int length)
{
}

/* Gives the parser whole, checked characters, so that it guesses no encoding. */
static int read_page(void *context, char *into, int wanted)
{
    Page *page = context;
    const Content *content = page->content;
    uint64_t left = spool_size(content->spool) - page->read.offset;
    size_t length = MIN((size_t)wanted, left);
    if (page->done || page->fault || !cancel_check(&page->fault) ||
        !spool_read(content->spool, page->read.offset, into, length, &page->fault)) {
        return 0;
    }
    size_t valid = text_valid_length(into, length);
    if (length < left && valid > 1 && length - valid < LONGEST_CHARACTER) {
        length = valid - (into[valid - 1] == '\r');
    }
    if (!text_check_utf8(into, length, content->label, page->read.line, &page->fault)) {
        return 0;
    }
    page->read.offset += length;
    page->read.line += text_count_lines(into, length);
    return (int)length;
}

Input *transcribe_html(Content *content, GError **error)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new_with_free_func(table_free);
    Page page = {.content = content, .read = {content->start, 1}, .open = open};
    xmlInitParser();
    page.parser = htmlNewParserCtxt();
    *page.parser->sax = (xmlSAXHandler){.startElement = on_start,
                                        .endElement = on_end,
                                        .characters = on_text,
                                        .ignorableWhitespace = on_text,
                                        .cdataBlock = on_script};
    page.parser->userData = &page;
    htmlCtxtReadIO(page.parser, read_page, nullptr, &page, nullptr, "UTF-8",
                   HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC | HTML_PARSE_NOERROR |
                       HTML_PARSE_NOWARNING);
    htmlFreeParserCtxt(page.parser);

    g_autoptr(GError) no_header = page.no_header;
    g_autoptr(Input) best = page.best;
    if (page.fault || (!best && no_header)) {
        g_propagate_error(error, page.fault ? page.fault : g_steal_pointer(&no_header));
        return nullptr;
    }
    if (!best) {
        error_set(error, ERROR_FAILED, "%s has no table with text in it", content->label);
    }
    return g_steal_pointer(&best);
}
