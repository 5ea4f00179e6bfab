#include "support/desktop.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

enum { ROUNDS = 4, BURSTS_PER_ROUND = 15, KEYS_PER_BURST = 40 };

// All but Q and C, which the test needs for itself, and F11, which needs a window manager.
static const char *const keys[] = {"w",         "a",           "s",
                                   "d",         "space",       "Control_L",
                                   "f",         "Escape",      "i",
                                   "j",         "k",           "l",
                                   "Left",      "Right",       "Up",
                                   "Down",      "z",           "x",
                                   "r",         "F6",          "F7",
                                   "F8",        "F9",          "Tab",
                                   "Tab",       "v",           "b",
                                   "o",         "t",           "p",
                                   "comma",     "period",      "g",
                                   "m",         "m",           "n",
                                   "backslash", "bracketleft", "bracketright",
                                   "e",         "Delete",      "slash",
                                   "u",         "F3",          "h",
                                   "F5",        "Prior",       "Next"};

static void random_burst(Random *random) {
    const char *words[KEYS_PER_BURST + 8] = {"xdotool", "key", "--delay", "2"};
    const char *const rare[] = {"1", "2", "3", "4", "5", "F12"};
    for (int i = 0; i < KEYS_PER_BURST; i++)
        words[4 + i] = random_next(random) % 50 ? keys[random_next(random) % COUNT_OF(keys)]
                                                : rare[random_next(random) % COUNT_OF(rare)];
    assert_non_null(desktop_run(words));

    char numbers[5][16];
    bool tiny = random_next(random) % 4 == 0;
    for (int i = 0; i < 4; i++)
        snprintf(numbers[i], sizeof numbers[i], "%u", 1 + random_next(random) % (tiny ? 2 : 300));
    snprintf(numbers[4], sizeof numbers[4], "%u", 1 + random_next(random) % 5);
    XDOTOOL("windowsize", swoop_window(), numbers[0], numbers[1], "mousemove", "0", "0", "mousedown",
            numbers[4], "mousemove", numbers[2], numbers[3], "mouseup", numbers[4]);
    swoop_flags(); // it has caught up, and is still there
}

// In the same small scene each time, so that only what was left behind differs.
static long resident_kib(void) {
    XDOTOOL("key", "1");
    WAIT_UNTIL(swoop_has_title("swoop - wave"));
    XDOTOOL("key", "2");
    WAIT_UNTIL(swoop_has_title("swoop - cube"));
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/status", swoop_process());
    const char *line = desktop_run(WORDS("grep", "RssAnon:", path));
    assert_non_null(line);
    return strtol(line + strlen("RssAnon:"), NULL, 10);
}

// Buffers keep the largest size that they have had, so the most demanding pictures come before measuring.
static void warm_up(void) {
    XDOTOOL("windowsize", swoop_window(), "300", "300", "key", "1");
    WAIT_UNTIL(swoop_has_title("swoop - wave"));
    XDOTOOL("key", "3");
    WAIT_UNTIL(swoop_has_title("swoop - robot"));
    XDOTOOL("key", "F12", "Tab", "F12", "Tab", "F12");
    swoop_flags();
}

static void thousands_of_random_inputs_neither_crash_it_nor_make_it_grow(void **state) {
    (void)state;
    scratch_box("folder/a.obj", TEST_BOX, 5);
    scratch_box("folder/b.obj", TEST_BOX, 6);
    scratch_text("folder/c.obj", "v 0 0 0\nf 1 2 3\n");
    swoop_open("swoop - a.obj", WORDS("folder", "--watch"));
    Random random = {7};
    long resident[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        for (int burst = 0; burst < BURSTS_PER_ROUND; burst++) random_burst(&random);
        if (round == 0) warm_up();
        resident[round] = resident_kib();
    }
    swoop_quit();
    print_message("resident after the first round: %ld KiB; after the last: %ld KiB\n", resident[0],
                  resident[ROUNDS - 1]);
    // A sanitizer holds on to freed memory, and looks for leaks itself.
    if (!SWOOP_SANITIZED) assert_true(resident[ROUNDS - 1] - resident[0] < 6L * 1024);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(thousands_of_random_inputs_neither_crash_it_nor_make_it_grow,
                                  desktop_clear),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
