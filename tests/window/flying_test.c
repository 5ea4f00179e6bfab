#include "support/desktop.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Vec3 line_of_sight(void) {
    Camera camera = swoop_camera();
    return camera_axes(&camera).forward;
}

static bool is_looking_along(Vec3 direction) { return vec3_distance(line_of_sight(), direction) < 1e-4; }

// How far the eye goes while a key is held until it has moved.
static Vec3 flight_by(const char *key) {
    Vec3 start = swoop_camera().position;
    XDOTOOL("keydown", key);
    WAIT_UNTIL(vec3_distance(swoop_camera().position, start) > 0);
    XDOTOOL("keyup", key);
    return vec3_sub(swoop_camera().position, start);
}

static void the_wave_moves_until_it_is_paused(void **state) {
    (void)state;
    swoop_open("swoop - wave", NULL);
    double first = flag_number(swoop_flags(), "--animation-time");
    WAIT_UNTIL(flag_number(swoop_flags(), "--animation-time") > first);
    XDOTOOL("key", "p");
    double paused = flag_number(swoop_flags(), "--animation-time");
    assert_true(flight_by("Right").x < 0);
    assert_near(flag_number(swoop_flags(), "--animation-time"), paused, 0);
    const char *printed = swoop_draw_printed_view("");
    WAIT_UNTIL(desktop_shows(printed));
    swoop_quit();
}

static void movement_keys_fly_along_the_axes_of_the_heading(void **state) {
    (void)state;
    const char *const keys[] = {"w", "a", "s", "d", "space", "Control_L"};
    const Vec3 directions[] = {{0, 0, -1}, {-1, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
    swoop_open("swoop - wave", NULL);
    for (int i = 0; i < 6; i++)
        assert_near(vec3_dot(vec3_normalize(flight_by(keys[i])), directions[i]), 1, 1e-6);
    XDOTOOL("key", "r");
    assert_near(vec3_distance(swoop_camera().position, (Vec3){50, 80, 50}), 0, 0);
    swoop_quit();
}

static void the_captured_mouse_looks_until_escape_releases_it(void **state) {
    (void)state;
    swoop_open_box(6, NULL);
    XDOTOOL("key", "f");
    swoop_flags();
    for (int i = 0; i < 9; i++) XDOTOOL("mousemove_relative", "100", "0");
    Vec3 turned = {0.5, 0, -sqrt(0.75)};
    WAIT_UNTIL(is_looking_along(turned));
    XDOTOOL("key", "Escape");
    swoop_flags();
    XDOTOOL("mousemove_relative", "--", "-50", "20");
    assert_true(is_looking_along(turned));
    swoop_quit();
}

static bool cursor_can_leave(void) {
    XDOTOOL("mousemove", "0", "0");
    return strstr(XDOTOOL("getmouselocation"), "x:0 y:0 ");
}

static void losing_the_focus_releases_the_mouse(void **state) {
    (void)state;
    swoop_open("swoop - wave", WORDS("--resolution=200,100"));
    WAIT_UNTIL(!cursor_can_leave());
    char root[32];
    snprintf(root, sizeof root, "%ld", strtol(XDOTOOL("search", "--maxdepth", "0", "--name", ""), NULL, 10));
    XDOTOOL("windowfocus", root);
    WAIT_UNTIL(cursor_can_leave());
    XDOTOOL("mousemove", "240", "180", "windowfocus", "--sync", swoop_window());
    Vec3 before = line_of_sight();
    XDOTOOL("mousemove_relative", "50", "20");
    assert_true(is_looking_along(before));
    swoop_quit();
}

static void the_released_mouse_orbits_pans_zooms_and_looks(void **state) {
    (void)state;
    swoop_open_box(6, NULL);
    XDOTOOL("mousedown", "1", "mousemove", "402", "180", "mouseup", "1"); // 162 of 360 pixels is 90 degrees
    assert_true(is_looking_along((Vec3){1, 0, 0}));
    XDOTOOL("key", "r", "mousemove", "240", "180", "mousedown", "2", "mousemove", "240", "216", "mouseup",
            "2");
    assert_near(swoop_camera().focal_point.y, 0.2 * 17 * tan(radians(15)), 1e-4);
    XDOTOOL("key", "r", "mousemove", "240", "180", "click", "4");
    assert_near(swoop_camera().position.z, 3 + 17 / 1.15, 1e-4);
    XDOTOOL("key", "r", "mousedown", "3", "mousemove", "240", "80", "mouseup", "3");
    assert_near(line_of_sight().y, sin(radians(10)), 1e-6);
    XDOTOOL("key", "r", "mousemove", "240", "180");
    WAIT_UNTIL(swoop_camera().focal_point.z > 2.99) XDOTOOL("click", "--repeat", "2", "--delay", "1", "1");
    swoop_quit();
}

static void keys_change_the_scene_and_the_look(void **state) {
    (void)state;
    swoop_open("swoop - wave", NULL);
    const char *const keys[] = {"2", "4", "5", "3"};
    const char *const titles[] = {"swoop - cube", "swoop - room", "swoop - shards", "swoop - robot"};
    for (int i = 0; i < 4; i++) {
        XDOTOOL("key", keys[i]);
        WAIT_UNTIL(swoop_has_title(titles[i]));
    }
    XDOTOOL("key", "p", "Tab", "v", "o", "KP_Home");
    const char *flags = swoop_flags();
    assert_true(strstr(flags, "--scene=robot") && strstr(flags, "--engine=span") &&
                strstr(flags, "--style=edges") && strstr(flags, "--projection=orthographic"));
    assert_true(is_looking_along((Vec3){0, 0, -1}));
    const char *printed = swoop_draw_printed_view("");
    WAIT_UNTIL(desktop_shows(printed));
    swoop_quit();
}

static void the_printed_view_is_also_on_the_clipboard(void **state) {
    (void)state;
    swoop_open_box(6, NULL);
    const char *flags = swoop_flags();
    const char *start = "--camera-position=0,0,20 --camera-focal-point=0,0,0 --camera-view-up=0,1,0 "
                        "--camera-view-angle=30 --animation-time=0";
    assert_memory_equal(flags, start, strlen(start));
    const char *pasted;
    WAIT_UNTIL((pasted = desktop_run(WORDS("xclip", "-out", "-selection", "clipboard"))));
    assert_string_equal(pasted, flags);
    swoop_quit();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(the_wave_moves_until_it_is_paused, desktop_clear),
        cmocka_unit_test_teardown(movement_keys_fly_along_the_axes_of_the_heading, desktop_clear),
        cmocka_unit_test_teardown(the_captured_mouse_looks_until_escape_releases_it, desktop_clear),
        cmocka_unit_test_teardown(losing_the_focus_releases_the_mouse, desktop_clear),
        cmocka_unit_test_teardown(the_released_mouse_orbits_pans_zooms_and_looks, desktop_clear),
        cmocka_unit_test_teardown(keys_change_the_scene_and_the_look, desktop_clear),
        cmocka_unit_test_teardown(the_printed_view_is_also_on_the_clipboard, desktop_clear),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
