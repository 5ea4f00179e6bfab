#include "cli/meter.h"
#include "support/program.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Appends to `text` until it holds `part`, or nothing comes for a long time.
static void read_until(int terminal, char *text, size_t capacity, const char *part) {
    while (!strstr(text, part) && poll(&(struct pollfd){terminal, POLLIN, 0}, 1, 20000) == 1) {
        size_t length = strlen(text);
        if (read(terminal, text + length, capacity - length - 1) <= 0) return;
    }
}

static void a_long_job_shows_progress_on_a_terminal_and_then_clears_it(void **state) {
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0 || unlockpt(terminal) != 0) skip();
    int screen = open(ptsname(terminal), O_WRONLY | O_NOCTTY), saved = dup(STDERR_FILENO);
    dup2(screen, STDERR_FILENO);

    char text[1 << 14] = "";
    Meter meter = {.input = 1, .input_count = 3};
    progress_begin(&meter.progress, "reading", 4);
    progress_advance(&meter.progress, 1);
    meter_start(&meter);
    read_until(terminal, text, sizeof text, "\r");
    meter_stop(&meter);
    read_until(terminal, text, sizeof text, "\r\033[K");

    dup2(saved, STDERR_FILENO);
    close(saved);
    close(screen);
    close(terminal);
    assert_contains(text, "[#####               ]  25% 2 of 3: reading");
    assert_contains(text, "\r\033[K");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_job_shows_progress_on_a_terminal_and_then_clears_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
