#include "support/desktop.h"

#include "images/picture_file.h"
#include "viewer/tools/marks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Pixel white = 0xffffffff, green = 0xff00ff00;
#define PLAIN "--shading=unlit", "--color=0,1,0", "--background-color=1,1,1"

static void the_still_window_and_its_screenshot_are_the_printed_view(void **state) {
    (void)state;
    swoop_open_box(5, NULL);
    XDOTOOL("mousedown", "1", "mousemove", "280", "210", "mouseup", "1", "key", "g", "F12");
    XDOTOOL("mousemove", "2", "2"); // or it would show what a mark snaps to
    const char *printed = swoop_draw_printed_view("box.obj");
    assert_true(strstr(swoop_flags(), "--shadows") && strstr(swoop_flags(), "--grid"));
    WAIT_UNTIL(desktop_shows(printed));
    swoop_quit(); // which waits for the screenshot

    Error error;
    Pixel *expected = picture_file_read_png(printed, DESKTOP_WIDTH, DESKTOP_HEIGHT, &error);
    Pixel *saved = picture_file_read_png("swoop-box-001.png", DESKTOP_WIDTH, DESKTOP_HEIGHT, &error);
    assert_true(expected && saved);
    assert_memory_equal(saved, expected, sizeof(Pixel) * DESKTOP_WIDTH * DESKTOP_HEIGHT);
    free(expected);
    free(saved);
}

static void the_counter_help_and_statistics_lie_over_the_picture(void **state) {
    (void)state;
    swoop_open_box(6, WORDS(PLAIN));
    WAIT_UNTIL(desktop_pixel(12, 22) != white && desktop_pixel(240, 180) == green);
    XDOTOOL("key", "h");
    WAIT_UNTIL(desktop_pixel(240, 180) != green);
    XDOTOOL("key", "F1");
    WAIT_UNTIL(desktop_pixel(240, 180) == green && desktop_pixel(460, 100) == white);
    XDOTOOL("key", "F3");
    WAIT_UNTIL(desktop_pixel(467, 100) != white);
    swoop_quit();
}

static void the_ruler_joins_two_marked_points(void **state) {
    (void)state;
    swoop_open_box(6, WORDS(PLAIN));
    XDOTOOL("mousemove", "220", "215", "key", "m", "mousemove", "260", "245", "key", "m");
    Pixel amber = pixel_from_colour(ruler_colour);
    WAIT_UNTIL(desktop_pixel(220, 215) == amber && desktop_pixel(260, 245) == amber &&
               desktop_pixel(248, 236) == amber);
    XDOTOOL("key", "Escape");
    WAIT_UNTIL(desktop_count(amber) == 0);
    swoop_quit();
}

static void a_hole_is_outlined(void **state) {
    (void)state;
    swoop_open_box(5, WORDS(PLAIN));
    XDOTOOL("key", "e");
    WAIT_UNTIL(desktop_count(pixel_from_colour(fault_colours[EDGE_BOUNDARY])) > 500);
    swoop_quit();
}

static void the_section_follows_keys_and_the_mouse(void **state) {
    (void)state;
    swoop_open_box(6, WORDS(PLAIN));
    XDOTOOL("key", "n", "backslash");
    assert_non_null(strstr(swoop_flags(), "--section=1,0,0,0"));
    WAIT_UNTIL(desktop_pixel(225, 180) == green && desktop_pixel(265, 180) == white);
    XDOTOOL("keydown", "shift", "mousedown", "3", "mousemove", "300", "180", "mouseup", "3", "keyup",
            "shift");
    WAIT_UNTIL(desktop_pixel(265, 180) == green);
    XDOTOOL("keydown", "bracketleft");
    WAIT_UNTIL(strstr(swoop_flags(), "--section=1,0,0,-"));
    XDOTOOL("keyup", "bracketleft", "key", "n");
    assert_null(strstr(swoop_flags(), "--section"));
    swoop_quit();
}

static void the_part_under_the_cursor_is_hidden_or_isolated(void **state) {
    (void)state;
    const char *other = scratch_box("other.obj", (Bounds){{3, -1, -1}, {5, 1, 1}}, 6);
    swoop_open("swoop - box.obj and 1 more", WORDS(scratch_box("box.obj", TEST_BOX, 6), other, PLAIN,
                                                   "--camera-position=0,0,20", "--camera-focal-point=0,0,0"));
    XDOTOOL("key", "Delete");
    WAIT_UNTIL(desktop_pixel(240, 180) == white && desktop_pixel(380, 180) == green);
    XDOTOOL("key", "u", "slash");
    WAIT_UNTIL(desktop_pixel(240, 180) == green && desktop_pixel(380, 180) == white);
    swoop_quit();
}

static void a_folder_is_paged_through(void **state) {
    (void)state;
    scratch_box("folder/a.obj", TEST_BOX, 6);
    scratch_text("folder/b.obj", "v 0 0 0\nf 1 2 3\n");
    scratch_box("folder/c.obj", TEST_BOX, 6);
    swoop_open("swoop - a.obj", WORDS("folder"));
    XDOTOOL("key", "Next");
    WAIT_UNTIL(swoop_has_reported("b.obj"));
    assert_true(swoop_has_title("swoop - a.obj"));
    XDOTOOL("key", "Next");
    WAIT_UNTIL(swoop_has_title("swoop - c.obj"));
    XDOTOOL("key", "Prior", "Prior");
    WAIT_UNTIL(swoop_has_title("swoop - a.obj"));
    swoop_quit();
}

static void a_watched_file_is_reloaded_under_the_same_camera(void **state) {
    (void)state;
    swoop_open_box(6, WORDS("--watch", PLAIN));
    XDOTOOL("click", "5");
    Vec3 eye = swoop_camera().position;
    scratch_text("box.obj", "v 0 0 0\nf 1 2 3\n");
    WAIT_UNTIL(swoop_has_reported("box.obj"));
    WAIT_UNTIL(desktop_pixel(240, 180) == green && desktop_pixel(400, 180) == white);
    assert_int_equal(rename(scratch_box("wide.tmp", (Bounds){{-9, -1, -1}, {9, 1, 1}}, 6), "box.obj"), 0);
    WAIT_UNTIL(desktop_pixel(400, 180) == green);
    assert_near(vec3_distance(swoop_camera().position, eye), 0, 0);
    swoop_quit();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_still_window_and_its_screenshot_are_the_printed_view, desktop_clear),
        cmocka_unit_test_teardown(the_counter_help_and_statistics_lie_over_the_picture, desktop_clear),
        cmocka_unit_test_teardown(the_ruler_joins_two_marked_points, desktop_clear),
        cmocka_unit_test_teardown(a_hole_is_outlined, desktop_clear),
        cmocka_unit_test_teardown(the_section_follows_keys_and_the_mouse, desktop_clear),
        cmocka_unit_test_teardown(the_part_under_the_cursor_is_hidden_or_isolated, desktop_clear),
        cmocka_unit_test_teardown(a_folder_is_paged_through, desktop_clear),
        cmocka_unit_test_teardown(a_watched_file_is_reloaded_under_the_same_camera, desktop_clear),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
