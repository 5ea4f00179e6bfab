#include "support/driver.h"
#include "support/program.h"

#include <string.h>
#include <unistd.h>

static const char *tool(const Driver *driver, const char *name) {
    return panel_value(&driver->app->hud.overlay.tools, name);
}

static Vec3 place(double x, double y) { return (Vec3){500000 + x, 6000000 + y, x / 10}; }

// A slope of points ten metres apart, each a millimetre further east than the one before, seen from above.
static Driver open_survey(void) {
    static const char *path;
    Bytes text = {0};
    bytes_print(&text, "x,y,z,intensity,classification\n");
    for (int y = 0; y <= 10; y++)
        for (int x = 0; x <= 10; x++)
            bytes_print(&text, "%.3f,%d,%d,%d,%d\n", 500000 + x * 10.001, 6000000 + 10 * y, x, 100 * x + y,
                        y > 5 ? 6 : 2);
    path = scratch_write("site.csv", text.data, text.size);
    free(text.data);
    Settings settings = driver_settings(&path, 1);
    settings.camera = (Camera){{500090, 6000050, 300}, {500090, 6000050, 0}, {0, 1, 0}, 30};
    Driver driver = driver_open(&settings);
    driver_resize(&driver, 800, 400);
    driver_settle(&driver);
    return driver;
}

static bool shows(Driver *driver, Vec3 point) {
    Vec3 at = driver_place(driver, point);
    driver_settle(driver);
    return isfinite(framebuffer_depth_at(refiner_shown(&driver->app->refiner), at.x, at.y));
}

static void marks_snap_to_points_and_tell_their_values(void **state) {
    Driver driver = open_survey();
    driver_press_over(&driver, ACTION_MARK, place(98, 21));
    assert_string_equal(tool(&driver, "point"), "500100.010, 6000020.000, 10.000");
    assert_string_equal(tool(&driver, "intensity"), "1002");
    assert_string_equal(tool(&driver, "classification"), "2 ground");
    assert_string_equal(tool(&driver, "file"), "site.csv");
    driver_press_over(&driver, ACTION_MARK, place(2, 19));
    assert_string_equal(tool(&driver, "horizontal"), "100.01");
    assert_string_equal(tool(&driver, "  z"), "-10");
    assert_string_equal(tool(&driver, "slope"), "-5.71°, -10.00%");
    driver_press_over(&driver, ACTION_EXTEND_LINE, place(1, 41));
    assert_string_equal(tool(&driver, "plan area"), "1000.1");
    driver_press(&driver, ACTION_PRINT_MEASUREMENT);
    assert_contains(driver.copied.text, "point 3\t500000.000, 6000040.000, 0.000\ndistance\t20\n");
    driver_press(&driver, ACTION_UNMARK);
    assert_string_equal(tool(&driver, "plan area"), "");
    driver_close(&driver);
}

static void the_cursor_has_coordinates_on_a_map(void **state) {
    Driver driver = open_survey();
    Vec3 at = driver_place(&driver, place(50, 50));
    driver_send(&driver, (Event){.kind = EVENT_HOVER, .x = at.x, .y = at.y});
    assert_near(strtod(driver.app->hud.overlay.cursor, NULL), 500050, 0.5);
    driver_close(&driver);
}

static Event at_legend(const Driver *driver, EventKind kind, Button button, int row, double share) {
    for (int y = 0; y < driver->screen.height; y++) {
        LegendSpot spot = legend_find(&driver->app->tools.legend, overlay_text_size(1), driver->screen.width,
                                      driver->screen.height, 770, y);
        if (spot.is_inside && spot.row == row && spot.share <= share)
            return (Event){.kind = kind, .button = button, .x = 770, .y = y, .dy = 2};
    }
    fail();
    return (Event){0};
}

static void the_legend_switches_classes_and_sets_the_range(void **state) {
    Driver driver = open_survey();
    const Legend *legend = &driver.app->tools.legend;
    assert_string_equal(legend->title, "intensity");
    driver_press(&driver, ACTION_NEXT_FIELD);
    assert_string_equal(legend->rows[1].text, "6 building");
    driver_send(&driver, at_legend(&driver, EVENT_PRESS, BUTTON_LEFT, 1, 1));
    assert_true(shows(&driver, place(50, 20)) && !shows(&driver, place(50, 80)));
    driver_press(&driver, ACTION_PRINT_VIEW);
    assert_contains(driver.copied.text, "--coloring-array=classification --filter='classification!=6'");
    driver_send(&driver, at_legend(&driver, EVENT_PRESS, BUTTON_RIGHT, 0, 1));
    assert_true(shows(&driver, place(50, 80)));

    driver_press(&driver, ACTION_NEXT_FIELD);
    Camera camera = driver.app->view.request.frame.camera;
    driver_send(&driver, at_legend(&driver, EVENT_PRESS, BUTTON_LEFT, -1, 0.75));
    assert_near(legend->high, 0.75 * 1010, 8);
    driver_send(&driver, at_legend(&driver, EVENT_WHEEL, BUTTON_NONE, -1, 0.25));
    assert_near(legend->low, 0.075 * 1010, 1);
    assert_true(camera_equals(&camera, &driver.app->view.request.frame.camera));
    driver_close(&driver);
}

static void marks_give_a_profile_and_a_clip_box(void **state) {
    Driver driver = open_survey();
    Camera camera = driver.app->view.request.frame.camera;
    driver_press_over(&driver, ACTION_MARK, place(20, 20));
    driver_press_over(&driver, ACTION_MARK, place(80, 80));
    driver_press(&driver, ACTION_PROFILE);
    assert_string_equal(tool(&driver, "slab"), "1");
    assert_near(driver_place(&driver, place(20, 20)).x, 800.0 / 12, 1);
    driver_press(&driver, ACTION_THICKER_SLAB);
    assert_string_equal(tool(&driver, "slab"), "2");
    assert_true(shows(&driver, place(50, 50)) && !shows(&driver, place(70, 20)));
    driver_press(&driver, ACTION_PROFILE);
    assert_true(camera_equals(&camera, &driver.app->view.request.frame.camera));
    driver_press(&driver, ACTION_CLIP_BOX);
    assert_true(shows(&driver, place(20, 20)) && shows(&driver, place(80, 30)) &&
                !shows(&driver, place(100, 50)));
    driver_close(&driver);
}

static void the_printed_flags_draw_the_screenshot_again(void **state) {
    Driver driver = open_survey();
    assert_int_equal(chdir(scratch_path("")), 0);
    driver_press_over(&driver, ACTION_MARK, place(20, 20));
    driver_press_over(&driver, ACTION_MARK, place(80, 80));
    const Action actions[] = {ACTION_NEXT_RAMP, ACTION_SMALLER_POINTS, ACTION_SCALE_BAR,  ACTION_CONTOURS,
                              ACTION_TURN_SUN,  ACTION_CLIP_BOX,       ACTION_PRINT_VIEW, ACTION_SCREENSHOT};
    for (size_t i = 0; i < sizeof actions / sizeof *actions; i++) driver_press(&driver, actions[i]);
    driver_settle(&driver);
    must_run("swoop site.csv %s --reference swoop-site-001.png --reference-threshold=0", driver.copied.text);
    driver_close(&driver);
}

static void flying_slows_near_a_surface_and_keys_widen_the_view(void **state) {
    Driver driver = driver_open_box(6);
    Camera *camera = &driver.app->view.request.frame.camera;
    double steps[2];
    for (int i = 0; i < 2; i++) {
        camera->position.z = i ? 3.2 : 9;
        driver_settle(&driver);
        double before = camera->position.z;
        driver_hold(&driver, ACTION_FORWARD, 0.1);
        steps[i] = before - camera->position.z;
    }
    assert_true(steps[1] > 0 && steps[1] < steps[0] / 5);
    double angle = camera->view_angle;
    driver_hold(&driver, ACTION_WIDER_VIEW, 1);
    assert_near(camera->view_angle, 1.8 * angle, 1e-6);
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(marks_snap_to_points_and_tell_their_values),
        cmocka_unit_test(the_cursor_has_coordinates_on_a_map),
        cmocka_unit_test(the_legend_switches_classes_and_sets_the_range),
        cmocka_unit_test(marks_give_a_profile_and_a_clip_box),
        cmocka_unit_test(the_printed_flags_draw_the_screenshot_again),
        cmocka_unit_test(flying_slows_near_a_surface_and_keys_widen_the_view),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
