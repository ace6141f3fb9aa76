#include "tui/console/terminal.h"

#include "core/limits.h"
#include "db/error.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum { ESCAPE_WAIT_MS = 25, KEY_PASTE_START = KEY_MAX + 1000, KEY_PASTE_END };
/* A role's own pair has its number, and its pair on the selected row follows these. */
constexpr int PAIR_SELECTED = ROLE_COUNT;
constexpr int PAIR_CURSOR = 2 * ROLE_COUNT;
constexpr int WHITE = 231;
constexpr int SELECTION_BLUE = 24;
constexpr int CURSOR_BLUE = 32;
constexpr int DEFAULT = -1;

#define PASTE_ON "\033[?2004h"
#define PASTE_OFF "\033[?2004l"

/* The shades among 256 colours are middle tones, which read on light and on dark backgrounds. */
static const struct {
    short of_256, on_selection, of_8;
    attr_t always, without_colour;
} looks[ROLE_COUNT] = {
    [ROLE_PLAIN] = {DEFAULT, WHITE, DEFAULT, A_NORMAL, A_NORMAL},
    [ROLE_MUTED] = {244, 252, DEFAULT, A_NORMAL, A_DIM},
    [ROLE_STRONG] = {DEFAULT, WHITE, DEFAULT, A_BOLD, A_NORMAL},
    [ROLE_ACCENT] = {32, 117, COLOR_CYAN, A_NORMAL, A_NORMAL},
    [ROLE_HEADING] = {32, WHITE, COLOR_CYAN, A_BOLD, A_NORMAL},
    [ROLE_GOOD] = {29, 114, COLOR_GREEN, A_NORMAL, A_NORMAL},
    [ROLE_WARNING] = {166, 215, COLOR_YELLOW, A_NORMAL, A_NORMAL},
    [ROLE_BAD] = {161, 217, COLOR_RED, A_BOLD, A_NORMAL},
    [ROLE_CHANGED] = {134, 219, COLOR_MAGENTA, A_BOLD, A_NORMAL},
    [ROLE_MARK] = {103, 189, COLOR_MAGENTA, A_NORMAL, A_DIM},
};

static struct {
    SCREEN *screen;
    int colours; /* 0, 8 or 256 */
    bool mouse;
    GString *paste;
    bool is_pasting;
    /* What terminal_restore needs, made ready beforehand. */
    volatile sig_atomic_t is_taken;
    struct termios modes;
    char *farewell;
} terminal;

static void emit(const char *sequence)
{
    /* A terminal that has gone needs nothing more. */
    [[maybe_unused]] ssize_t written = write(STDOUT_FILENO, sequence, strlen(sequence));
}

static short colour_of(Role role)
{
    if (terminal.colours == 0) {
        return DEFAULT;
    }
    if (terminal.colours == 256) {
        return looks[role].of_256;
    }
    return looks[role].of_8;
}

static void choose_colours(void)
{
    const char *refusal = g_getenv("NO_COLOR");
    if ((refusal && *refusal) || !has_colors() || start_color() == ERR ||
        use_default_colors() == ERR) {
        return;
    }
    terminal.colours = COLORS == 256 ? 256 : 8;
    for (Role role = ROLE_PLAIN + 1; role < ROLE_COUNT; role++) {
        init_pair((short)role, colour_of(role), DEFAULT);
    }
    if (terminal.colours == 256) {
        for (Role role = ROLE_PLAIN; role < ROLE_COUNT; role++) {
            init_pair((short)(PAIR_SELECTED + role), looks[role].on_selection, SELECTION_BLUE);
        }
        init_pair(PAIR_CURSOR, WHITE, CURSOR_BLUE);
    }
}

static const char *capability(const char *name)
{
    const char *sequence = tigetstr(name);
    return sequence ? sequence : "";
}

bool terminal_open(GError **error)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)) {
        return FAIL(error, "the console needs a terminal; `starkeep --help` lists the commands");
    }
    tcgetattr(STDIN_FILENO, &terminal.modes);
    terminal.screen = newterm(nullptr, stdout, stdin);
    if (!terminal.screen || !*capability("cup")) {
        terminal_close();
        return FAIL(error, "the console can't draw on this kind of terminal; set TERM, "
                           "for example to xterm-256color");
    }
    terminal.farewell =
        g_strconcat(PASTE_OFF "\033[?1000;1006l", capability("sgr0"), capability("cnorm"),
                    capability("rmkx"), capability("rmcup"), nullptr);
    terminal.paste = g_string_new(nullptr);
    terminal.is_taken = true;
    raw();
    noecho();
    nonl();
    keypad(stdscr, true);
    nodelay(stdscr, true);
    set_escdelay(ESCAPE_WAIT_MS);
    mouseinterval(0);
    define_key("\033[200~", KEY_PASTE_START);
    define_key("\033[201~", KEY_PASTE_END);
    choose_colours();
    emit(PASTE_ON);
    return true;
}

void terminal_restore(void)
{
    if (terminal.is_taken) {
        terminal.is_taken = false;
        emit(terminal.farewell);
        tcsetattr(STDIN_FILENO, TCSANOW, &terminal.modes);
    }
}

void terminal_lend(bool lend)
{
    terminal.is_taken = !lend;
    emit(lend ? PASTE_OFF : PASTE_ON);
    if (lend) {
        endwin();
    } else {
        refresh();
    }
}

void terminal_close(void)
{
    if (terminal.screen) {
        terminal_lend(true);
        delscreen(terminal.screen);
    }
    if (terminal.paste) {
        g_string_free(terminal.paste, true);
    }
    g_free(terminal.farewell);
    memset(&terminal, 0, sizeof terminal);
}

void terminal_use_mouse(bool on)
{
    if (on != terminal.mouse) {
        terminal.mouse = on;
        mousemask(on ? BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON4_PRESSED | BUTTON5_PRESSED : 0,
                  nullptr);
    }
}

Canvas *terminal_canvas(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col &&
        is_term_resized(size.ws_row, size.ws_col)) {
        resize_term(size.ws_row, size.ws_col);
        clearok(curscr, true);
    }
    return canvas_new(COLS, LINES);
}

static void set_look(const CanvasCell *cell)
{
    attr_t attributes = looks[cell->role].always;
    short pair = (short)(terminal.colours ? cell->role : 0);
    if (cell->shade == SHADE_NONE) {
        attributes |= colour_of(cell->role) == DEFAULT ? looks[cell->role].without_colour : 0;
    } else if (terminal.colours == 256) {
        pair = (short)(cell->shade == SHADE_CURSOR ? PAIR_CURSOR : PAIR_SELECTED + cell->role);
    } else {
        pair = 0;
        attributes |= A_REVERSE | (cell->shade == SHADE_CURSOR ? A_BOLD | A_UNDERLINE : 0);
    }
    attr_set(attributes, pair, nullptr);
}

void terminal_show(const Canvas *canvas, bool anew)
{
    if (anew) {
        clearok(curscr, true);
    }
    erase();
    for (int y = 0; y < canvas->height; y++) {
        for (int x = 0; x < canvas->width; x++) {
            const CanvasCell *cell = &canvas->cells[y * canvas->width + x];
            if (cell->text[0]) {
                set_look(cell);
                mvaddstr(y, x, cell->text);
            }
        }
    }
    bool has_caret = canvas->caret_x >= 0 && move(canvas->caret_y, canvas->caret_x) == OK;
    curs_set(has_caret);
    refresh();
}

static gunichar code_of_key(wint_t key)
{
    static const struct {
        wint_t key;
        gunichar code;
    } codes[] = {
        {KEY_UP, PRESS_UP},         {KEY_DOWN, PRESS_DOWN},
        {KEY_LEFT, PRESS_LEFT},     {KEY_RIGHT, PRESS_RIGHT},
        {KEY_PPAGE, PRESS_PAGE_UP}, {KEY_NPAGE, PRESS_PAGE_DOWN},
        {KEY_HOME, PRESS_HOME},     {KEY_END, PRESS_END},
        {KEY_DC, PRESS_DELETE},     {KEY_BACKSPACE, PRESS_BACKSPACE},
        {KEY_BTAB, PRESS_BACK_TAB}, {KEY_ENTER, PRESS_ENTER},
        {KEY_F(1), PRESS_F1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(codes); i++) {
        if (codes[i].key == key) {
            return codes[i].code;
        }
    }
    return 0;
}

static Press read_mouse(void)
{
    MEVENT event;
    if (getmouse(&event) != OK) {
        return (Press){};
    }
    if (event.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED)) {
        return (Press){.code = event.bstate & BUTTON4_PRESSED ? PRESS_WHEEL_UP : PRESS_WHEEL_DOWN};
    }
    /* Of a tap, whose press and release come together, ncurses gives only the release. */
    return (Press){
        .code = event.bstate & BUTTON1_RELEASED ? PRESS_CLICK : 0, nullptr, event.x, event.y};
}

static Press end_paste(void)
{
    terminal.is_pasting = false;
    g_string_replace(terminal.paste, "\r\n", "\n", 0);
    g_strdelimit(terminal.paste->str, "\r", '\n');
    return (Press){.code = PRESS_PASTE, .text = terminal.paste->str};
}

/* A key that the terminal's description lacks, such as Ctrl-Left, arrives as Esc and characters,
 * which must not act as keys of their own. */
static Press read_after_escape(void)
{
    wint_t key;
    int kind = get_wch(&key);
    if (kind == OK && (key == '[' || key == 'O')) {
        while (get_wch(&key) == OK && key >= ' ' && key < '@') {
        }
        return (Press){};
    }
    if (kind != ERR) {
        kind == OK ? unget_wch((wchar_t)key) : ungetch((int)key);
    }
    return (Press){.code = PRESS_ESCAPE};
}

/* The code is 0 where there is nothing to tell yet. */
static Press interpret(wint_t key, bool is_function_key)
{
    if (terminal.is_pasting) {
        if (is_function_key) {
            return key == KEY_PASTE_END ? end_paste() : (Press){};
        }
        if (key && g_unichar_validate(key) && terminal.paste->len < LIMIT_MODEL_BYTES) {
            g_string_append_unichar(terminal.paste, key);
        }
        return (Press){};
    }
    if (!is_function_key && key == PRESS_ESCAPE) {
        return read_after_escape();
    }
    if (!is_function_key) {
        return (Press){.code = key == '\n' ? PRESS_ENTER : key == '\b' ? PRESS_BACKSPACE : key};
    }
    if (key == KEY_PASTE_START) {
        terminal.is_pasting = true;
        g_string_truncate(terminal.paste, 0);
    }
    return key == KEY_MOUSE ? read_mouse() : (Press){.code = code_of_key(key)};
}

bool terminal_read(Press *press)
{
    wint_t key;
    for (int kind; (kind = get_wch(&key)) != ERR;) {
        *press = interpret(key, kind == KEY_CODE_YES);
        if (press->code) {
            return true;
        }
    }
    return false;
}
