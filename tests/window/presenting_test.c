#include "support/desktop.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void without_a_display_it_points_to_output(void **state) {
    (void)state;
    char display[32];
    snprintf(display, sizeof display, "%s", getenv("DISPLAY"));
    unsetenv("DISPLAY");
    swoop_start(NULL);
    setenv("DISPLAY", display, 1);
    assert_int_equal(swoop_wait(), 1);
    assert_true(swoop_has_reported("--output"));
}

static void a_file_that_cannot_be_read_ends_it_with_a_message(void **state) {
    (void)state;
    swoop_start(WORDS("absent.stl"));
    assert_int_equal(swoop_wait(), 1);
    assert_true(swoop_has_reported("absent.stl"));
}

static void it_can_be_quit_while_a_file_never_arrives(void **state) {
    (void)state;
    assert_int_equal(mkfifo("pipe.stl", 0600), 0);
    swoop_open("swoop", WORDS("pipe.stl"));
    swoop_quit();
}

static void presenting_loads_no_opengl_driver(void **state) {
    (void)state;
    swoop_open("swoop - wave", NULL);
    swoop_flags();
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/maps", swoop_process());
    assert_non_null(desktop_run(WORDS("grep", "-q", "libSDL2", path)));
    assert_null(desktop_run(WORDS("grep", "-qE", "_dri|libgallium|libGLX_", path)));
    kill(swoop_process(), SIGTERM); // SDL treats this as closing the window
    assert_int_equal(swoop_wait(), 0);
}

static void the_picture_follows_the_window_down_to_one_pixel_and_back(void **state) {
    (void)state;
    swoop_open_box(6, WORDS("--shading=unlit", "--color=0,1,0", "--anti-aliasing=none"));
    XDOTOOL("windowsize", swoop_window(), "1", "1");
    WAIT_UNTIL(strstr(swoop_flags(), "--resolution=1,1") && desktop_pixel(0, 0) == 0xff00ff00);
    XDOTOOL("windowsize", swoop_window(), "480", "360");
    WAIT_UNTIL(strstr(swoop_flags(), "--resolution=480,360"));
    const char *printed = swoop_draw_printed_view("box.obj");
    WAIT_UNTIL(desktop_shows(printed));
    swoop_quit();
}

static void a_window_too_large_for_the_screen_shrinks_in_proportion(void **state) {
    (void)state;
    swoop_open("swoop - wave", WORDS("--resolution=4000,1000"));
    assert_true(swoop_has_size(441, 110));
    swoop_quit();
}

static void f11_fills_the_screen_and_gives_it_back(void **state) {
    (void)state;
    desktop_start_window_manager();
    swoop_open_box(6, WORDS("--resolution=200,100"));
    XDOTOOL("key", "F11");
    WAIT_UNTIL(strstr(swoop_flags(), "--resolution=480,360"));
    XDOTOOL("key", "F11");
    WAIT_UNTIL(swoop_has_size(200, 100));
    swoop_quit();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(without_a_display_it_points_to_output, desktop_clear),
        cmocka_unit_test_teardown(a_file_that_cannot_be_read_ends_it_with_a_message, desktop_clear),
        cmocka_unit_test_teardown(it_can_be_quit_while_a_file_never_arrives, desktop_clear),
        cmocka_unit_test_teardown(presenting_loads_no_opengl_driver, desktop_clear),
        cmocka_unit_test_teardown(the_picture_follows_the_window_down_to_one_pixel_and_back, desktop_clear),
        cmocka_unit_test_teardown(a_window_too_large_for_the_screen_shrinks_in_proportion, desktop_clear),
        cmocka_unit_test_teardown(f11_fills_the_screen_and_gives_it_back, desktop_clear),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
