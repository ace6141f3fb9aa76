#include "tui/cli/say.h"

#include "tui/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

constexpr int BAR_CELLS = 24;
constexpr int USUAL_COLUMNS = 80;

/* Quick work shows no bar at all. */
#define BAR_DELAY (400 * G_TIME_SPAN_MILLISECOND)

static struct {
    int64_t started; /* 0: no work is under way */
    bool shown;
} bar;

void say_progress_end(void)
{
    if (bar.shown) {
        (void)fputs("\r\033[K", stderr);
    }
    bar.started = 0;
    bar.shown = false;
}

static void say_line(FILE *file, const char *prefix, const char *format, va_list arguments)
    G_GNUC_PRINTF(3, 0);

static void say_line(FILE *file, const char *prefix, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    g_autofree char *drawn = text_drawn(text);
    say_progress_end();
    (void)fprintf(file, "%s%s\n", prefix, drawn);
    (void)fflush(file);
}

void say_result(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_line(stdout, "", format, arguments);
    va_end(arguments);
}

void say_message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say_line(stderr, "starkeep: ", format, arguments);
    va_end(arguments);
}

void say_progress(const char *label, double fraction)
{
    struct winsize size;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || g_strcmp0(g_getenv("TERM"), "dumb") == 0) {
        return;
    }
    int64_t now = g_get_monotonic_time();
    bar.started = bar.started ? bar.started : now;
    if (now - bar.started < BAR_DELAY) {
        return;
    }
    fraction = CLAMP(fraction, 0, 1);
    g_autofree char *filled = g_strnfill((size_t)(fraction * BAR_CELLS), '#');
    g_autofree char *text =
        g_strdup_printf("[%-*s] %3d%%  %s", BAR_CELLS, filled, (int)(fraction * 100), label);
    g_autoptr(GString) line = g_string_new(nullptr);
    text_append(line, text, strlen(text), (size_t)(size.ws_col ? size.ws_col : USUAL_COLUMNS) - 1);
    (void)fprintf(stderr, "\r%s\033[K", line->str);
    bar.shown = true;
}

void say_run_progress([[maybe_unused]] void *context, const DbProgress *progress)
{
    g_autofree char *label = g_strdup_printf("%s, %" PRId64 " row%s", progress->phase,
                                             progress->rows, plural(progress->rows));
    say_progress(label, progress->fraction);
}

const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}
