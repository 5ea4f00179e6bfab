#include "frontends/terminal/tty.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

// The alternate screen, no cursor, no wrapping, the mouse's every motion in SGR's form, the focus, and
// kitty's keyboard protocol with releases, the keys' places and their text. A terminal ignores what it lacks.
static const char enter[] = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?1003h\x1b[?1006h\x1b[?1004h\x1b[>31u\x1b[2J";
// It first ends any picture that was cut off.
static const char leave[] =
    "\x18\x1b\\\x1b[0m\x1b[<u\x1b[?1004l\x1b[?1016l\x1b[?1006l\x1b[?1003l\x1b[?7h\x1b[?25h\x1b[?1049l";

static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGABRT, SIGSEGV, SIGFPE, SIGILL, SIGPIPE};
static struct sigaction old_actions[COUNT_OF(endings)];
static int descriptor = -1;
static struct termios cooked;
static atomic_bool is_raw, was_resumed;

static void write_all(const char *bytes, size_t size, bool only_if_raw) {
    // In pieces, so that little of a picture follows a signal.
    enum { PIECE = 1024 };
    while (size > 0 && (is_raw || !only_if_raw)) {
        ssize_t done = write(descriptor, bytes, size < PIECE ? size : PIECE);
        if (done < 0 && errno != EINTR) return;
        if (done > 0) bytes += done, size -= (size_t)done;
    }
}

void tty_write(const void *bytes, size_t size) { write_all(bytes, size, true); }

// These two call only what a signal's handler may.
static void take_over(void) {
    struct termios raw = cooked;
    raw.c_iflag &= ~(tcflag_t)(ICRNL | INLCR | IXON);
    raw.c_lflag &= ~(tcflag_t)(ECHO | ICANON | IEXTEN);
    raw.c_cc[VMIN] = raw.c_cc[VTIME] = 0;
    tcsetattr(descriptor, TCSANOW, &raw);
    if (!atomic_exchange(&is_raw, true)) write_all(enter, sizeof enter - 1, false);
}

static void give_back(void) {
    if (!atomic_exchange(&is_raw, false)) return;
    write_all(leave, sizeof leave - 1, false);
    // Answers that are still on their way would land in the shell.
    char bytes[256];
    for (int i = 0; i < 20 && poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, 50) > 0; i++)
        if (read(descriptor, bytes, sizeof bytes) <= 0) break;
    tcsetattr(descriptor, TCSAFLUSH, &cooked);
}

static void on_ending(int number) {
    give_back();
    for (size_t i = 0; i < COUNT_OF(endings); i++) sigaction(endings[i], &old_actions[i], NULL);
    raise(number);
}

static void on_job_control(int number) {
    int kept = errno;
    if (number == SIGTSTP) {
        give_back();
        raise(SIGSTOP);
    } else {
        take_over();
        was_resumed = true;
    }
    errno = kept;
}

bool tty_open(Error *error) {
    descriptor = open("/dev/tty", O_RDWR | O_CLOEXEC);
    if (descriptor < 0 || tcgetattr(descriptor, &cooked) != 0)
        return error_set(error, "there is no terminal to draw in; over SSH, use ssh -t");
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (sigaction(endings[i], NULL, &old_actions[i]) == 0 && old_actions[i].sa_handler != SIG_IGN)
            sigaction(endings[i], &(struct sigaction){.sa_handler = on_ending}, NULL);
    sigaction(SIGTSTP, &(struct sigaction){.sa_handler = on_job_control, .sa_flags = SA_RESTART}, NULL);
    sigaction(SIGCONT, &(struct sigaction){.sa_handler = on_job_control, .sa_flags = SA_RESTART}, NULL);
    take_over();
    return true;
}

void tty_close(void) {
    signal(SIGTSTP, SIG_DFL);
    signal(SIGCONT, SIG_DFL);
    give_back();
    close(descriptor);
}

TtySize tty_size(void) {
    struct winsize size = {0};
    ioctl(descriptor, TIOCGWINSZ, &size);
    return (TtySize){size.ws_col ? size.ws_col : 80, size.ws_row ? size.ws_row : 24, size.ws_xpixel,
                     size.ws_ypixel};
}

bool tty_was_resumed(void) { return atomic_exchange(&was_resumed, false); }

void tty_wait(double seconds) {
    poll(&(struct pollfd){descriptor, POLLIN, 0}, 1, (int)ceil(fmax(seconds, 0) * 1000));
}

long tty_read(char *bytes, size_t room) {
    struct pollfd ready = {descriptor, POLLIN, 0};
    if (poll(&ready, 1, 0) <= 0) return 0;
    ssize_t size = read(descriptor, bytes, room);
    return size > 0 ? size : ready.revents & (POLLHUP | POLLERR) ? -1 : 0;
}
