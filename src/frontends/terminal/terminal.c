// Each picture is followed by a question that every terminal answers. The next waits for that answer, so none
// pile up on the way, and a slow terminal skips to the newest.
#include "frontends/terminal/terminal.h"

#include "base/clock.h"
#include "base/memory.h"
#include "frontends/terminal/input.h"
#include "frontends/terminal/screen.h"
#include "frontends/terminal/tty.h"
#include "settings/settings.h"

#include <math.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

// How long to wait for an answer, for the rest of what began with Esc, and before looking at the size again.
static const double answer_seconds = 2, escape_seconds = 0.05, glance_seconds = 0.1;
enum { LARGEST_SIDE = 4096 };

// What is printed to this terminal would vanish with the alternate screen, so it waits in a file.
typedef struct {
    int descriptor, original;
    FILE *file; // NULL if it goes elsewhere
} Withheld;

typedef struct {
    TerminalKind kind;
    bool has_true_colour, has_pixel_mouse;
    int cell[2]; // in pixels
    char unread[4096];
    size_t unread_size;
    double read_at;
    TerminalInput input;
    bool is_captured, lets_go; // a terminal cannot capture the mouse

    Picture picture;
    Pixel *sent;
    ScreenCell *cells;
    bool is_blank, is_due, is_odd;
    double asked_at; // 0 once it is answered
    Withheld withheld[2];
} Terminal;

static Withheld withhold(int descriptor) {
    Withheld withheld = {descriptor, -1, isatty(descriptor) ? tmpfile() : NULL};
    if (withheld.file) withheld.original = dup(descriptor);
    if (withheld.original >= 0) dup2(fileno(withheld.file), descriptor);
    return withheld;
}

static void hand_over(Withheld withheld) {
    if (!withheld.file) return;
    if (withheld.original >= 0) {
        dup2(withheld.original, withheld.descriptor);
        close(withheld.original);
    }
    rewind(withheld.file);
    char bytes[4096];
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, withheld.file)) > 0;)
        if (write(withheld.descriptor, bytes, size) < 0) break;
    fclose(withheld.file);
}

static void say(const char *text) { tty_write(text, strlen(text)); }

static bool next_report(Terminal *terminal, Report *report) {
    double now = clock_seconds();
    long size =
        tty_read(terminal->unread + terminal->unread_size, sizeof terminal->unread - terminal->unread_size);
    if (size < 0) raise(SIGHUP);
    if (size > 0) terminal->unread_size += (size_t)size, terminal->read_at = now;
    size_t used = report_parse(terminal->unread, terminal->unread_size,
                               now - terminal->read_at >= escape_seconds ||
                                   terminal->unread_size == sizeof terminal->unread,
                               report);
    memmove(terminal->unread, terminal->unread + used, terminal->unread_size -= used);
    return used > 0;
}

// For kitty's pictures, the name, the cell's size, the mouse in pixels, and last the attributes, which all
// have.
static void ask_what_it_can(Terminal *terminal) {
    const char *term = getenv("TERM"), *colours = getenv("COLORTERM");
    terminal->has_true_colour =
        colours && (strcmp(colours, "truecolor") == 0 || strcmp(colours, "24bit") == 0);
    bool is_multiplexed = term && (strncmp(term, "tmux", 4) == 0 || strncmp(term, "screen", 6) == 0);
    TerminalKind best = TERMINAL_BLOCKS;
    if (terminal->kind == TERMINAL_AUTO && is_multiplexed) terminal->kind = best;
    if (terminal->kind == TERMINAL_BLOCKS) return;
    say("\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\\x1b[>q\x1b[16t\x1b[?1016$p\x1b[c");
    Report report = {0};
    for (double end = clock_seconds() + answer_seconds;
         report.kind != REPORT_ATTRIBUTES && clock_seconds() < end;) {
        if (!next_report(terminal, &report)) tty_wait(escape_seconds);
        if (report.kind == REPORT_KITTY_PICTURES) best = TERMINAL_KITTY;
        if (report.kind == REPORT_ITERM_PICTURES && best == TERMINAL_BLOCKS) best = TERMINAL_ITERM;
        if (report.kind == REPORT_ATTRIBUTES && report.numbers[0] && best == TERMINAL_BLOCKS)
            best = TERMINAL_SIXEL;
        if (report.kind == REPORT_CELL_SIZE) memcpy(terminal->cell, report.numbers, sizeof terminal->cell);
        terminal->has_pixel_mouse |= report.kind == REPORT_PIXEL_MOUSE;
    }
    if (terminal->kind == TERMINAL_AUTO) terminal->kind = best;
    terminal->has_pixel_mouse &= terminal->kind != TERMINAL_BLOCKS;
}

static void *terminal_open(const Settings *settings, Error *error) {
    Terminal *terminal = memory_zeroed(1, sizeof *terminal);
    if (terminal ? !tty_open(error) : !error_out_of_memory(error)) {
        free(terminal);
        return NULL;
    }
    terminal->kind = settings->terminal;
    ask_what_it_can(terminal);
    terminal->withheld[0] = withhold(STDOUT_FILENO);
    terminal->withheld[1] = withhold(STDERR_FILENO);
    return terminal;
}

static void terminal_close(void *self) {
    Terminal *terminal = self;
    tty_close();
    for (size_t i = 0; i < COUNT_OF(terminal->withheld); i++) hand_over(terminal->withheld[i]);
    free(terminal->picture.pixels);
    free(terminal->picture.letters);
    free(terminal->sent);
    free(terminal->cells);
    free(terminal);
}

static Display terminal_display(void *self) {
    static const KeyLayout layout = {.lacks_ctrl = true};
    Terminal *terminal = self;
    TtySize size = tty_size();
    int cell[2] = {1, 2};
    bool has_pixels = terminal->kind != TERMINAL_BLOCKS;
    if (has_pixels) {
        cell[0] = terminal->cell[0] > 0        ? int_min(terminal->cell[0], 99)
                  : size.width >= size.columns ? size.width / size.columns
                                               : 8;
        cell[1] = terminal->cell[1] > 0      ? int_min(terminal->cell[1], 99)
                  : size.height >= size.rows ? size.height / size.rows
                                             : 16;
    }
    for (int i = 0; i < 2; i++) terminal->input.scale[i] = terminal->has_pixel_mouse ? 1 : cell[i];
    // Those pictures move the cursor below them, which in the last row would scroll.
    int rows = int_max(size.rows - (terminal->kind == TERMINAL_SIXEL || terminal->kind == TERMINAL_ITERM), 1);
    return (Display){.width = int_min(size.columns * cell[0], LARGEST_SIDE),
                     .height = int_min(rows * cell[1], LARGEST_SIDE),
                     .text_scale = has_pixels ? clamp(cell[1] / 20.0, 1, 3) : LETTERS_SCALE,
                     .frame_seconds = 1.0 / 30,
                     .layout = &layout};
}

static void send_picture(Terminal *terminal) {
    const Picture *picture = &terminal->picture;
    size_t count = (size_t)picture->width * (size_t)picture->height;
    if (!terminal->is_due ||
        (terminal->asked_at > 0 && clock_seconds() < terminal->asked_at + answer_seconds))
        return;
    terminal->is_due = false;
    if (terminal->kind != TERMINAL_BLOCKS && !terminal->is_blank &&
        memcmp(terminal->sent, picture->pixels, count * sizeof(Pixel)) == 0)
        return;
    memcpy(terminal->sent, picture->pixels, count * sizeof(Pixel));
    char *bytes = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&bytes, &size);
    if (!file) return;
    if (terminal->is_blank) {
        memset(terminal->cells, 0, count / 2 * sizeof *terminal->cells);
        fputs(terminal->has_pixel_mouse ? "\x1b[?1016h\x1b[0m\x1b[2J" : "\x1b[0m\x1b[2J", file);
    }
    terminal->is_blank = false;
    if (terminal->kind == TERMINAL_BLOCKS)
        screen_write_blocks(file, picture, terminal->has_true_colour, terminal->cells);
    if (terminal->kind == TERMINAL_KITTY)
        screen_write_kitty(file, picture, terminal->is_odd = !terminal->is_odd);
    if (terminal->kind == TERMINAL_SIXEL) screen_write_sixels(file, picture);
    if (terminal->kind == TERMINAL_ITERM) screen_write_iterm(file, picture);
    if (fclose(file) == 0 && size > 0) {
        tty_write(bytes, size);
        say("\x1b[5n");
        terminal->asked_at = clock_seconds();
    }
    free(bytes);
}

static bool terminal_poll(void *self, Event *event) {
    Terminal *terminal = self;
    if (tty_was_resumed() || terminal->lets_go) {
        terminal->is_blank |= !terminal->lets_go;
        terminal->is_due |= terminal->is_blank && terminal->picture.pixels;
        terminal->lets_go = false;
        *event = (Event){.kind = EVENT_FOCUS_LOST};
        return true;
    }
    for (Report report; !terminal_input_poll(&terminal->input, clock_seconds(), event);) {
        if (!next_report(terminal, &report)) {
            send_picture(terminal);
            return false;
        }
        if (report.kind == REPORT_READY) terminal->asked_at = 0;
        // With kitty's keyboard the system does not see these.
        if (report.kind == REPORT_CONTROL && report.numbers[0] == 'c') raise(SIGINT);
        if (report.kind == REPORT_CONTROL && report.numbers[0] == 'z') raise(SIGTSTP);
        terminal_input_take(&terminal->input, &report, clock_seconds());
    }
    return true;
}

static void terminal_wait(void *self, double seconds) {
    tty_wait(fmin(seconds, ((Terminal *)self)->unread_size ? escape_seconds : glance_seconds));
}

static bool terminal_lock(void *self, Picture *picture, Error *error) {
    Terminal *terminal = self;
    Display display = terminal_display(self);
    Picture *own = &terminal->picture;
    size_t count = (size_t)display.width * (size_t)display.height;
    if (own->width != display.width || own->height != display.height) {
        free(own->pixels), free(own->letters), free(terminal->sent), free(terminal->cells);
        *own = (Picture){
            .width = display.width, .height = display.height, .pixels = memory_array(count, sizeof(Pixel))};
        if (terminal->kind == TERMINAL_BLOCKS) own->letters = memory_array(count / 2, sizeof(Letter));
        terminal->sent = memory_array(count, sizeof(Pixel));
        terminal->cells = memory_array(count / 2, sizeof(ScreenCell));
        terminal->is_blank = true;
        if (!own->pixels || !terminal->sent || !terminal->cells ||
            (terminal->kind == TERMINAL_BLOCKS && !own->letters))
            return error_out_of_memory(error);
    }
    if (own->letters) memset(own->letters, 0, count / 2 * sizeof(Letter));
    *picture = *own;
    return true;
}

static void terminal_present(void *self) {
    ((Terminal *)self)->is_due = true;
    send_picture(self);
}

static void terminal_follow(void *self, const Requests *requests) {
    Terminal *terminal = self;
    terminal->input.wants_text = requests->wants_text;
    terminal->lets_go |= requests->captured && !terminal->is_captured;
    terminal->is_captured = requests->captured;
    if (!requests->copied) return;
    puts(requests->copied);
    fflush(stdout);
    char *bytes = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&bytes, &size);
    if (file) screen_write_clipboard(file, requests->copied);
    if (file && fclose(file) == 0) tty_write(bytes, size);
    free(bytes);
}

const Frontend terminal_frontend = {.open = terminal_open,
                                    .close = terminal_close,
                                    .display = terminal_display,
                                    .poll = terminal_poll,
                                    .wait = terminal_wait,
                                    .lock = terminal_lock,
                                    .present = terminal_present,
                                    .follow = terminal_follow};
