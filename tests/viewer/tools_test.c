#include "support/driver.h"

#include "images/picture_file.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *tool(const Driver *driver, const char *name) {
    return panel_value(&driver->app->hud.overlay.tools, name);
}

static const char *statistic(const Driver *driver, const char *name) {
    return panel_value(&driver->app->hud.overlay.statistics, name);
}

static bool shows_surface(Driver *driver, Vec3 point) {
    Vec3 at = driver_place(driver, point);
    driver_settle(driver);
    return isfinite(driver->app->refiner.shown.picture.depth[(int)at.y * driver->screen.width + (int)at.x]);
}

static void the_ruler_gives_the_distance_and_its_parts(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    driver_resize(&driver, 640, 480);
    driver_press(&driver, ACTION_MARK);
    assert_int_equal(driver.app->tools.ruler.line.count, 0);
    driver_press_over(&driver, ACTION_MARK, (Vec3){-0.6, -0.8, 3});
    driver_press_over(&driver, ACTION_MARK, (Vec3){0.6, 0.8, 3});
    const double pixel = 0.04;
    assert_near(strtod(tool(&driver, "distance"), NULL), 2, 2 * pixel);
    assert_near(strtod(tool(&driver, "  x"), NULL), 1.2, pixel);
    assert_near(strtod(tool(&driver, "  y"), NULL), 1.6, pixel);
    assert_string_equal(tool(&driver, "  z"), "0");
    assert_int_equal(driver_pixel(&driver, driver.app->tools.ruler.shown[0]),
                     pixel_from_colour(ruler_colour));

    driver_press_over(&driver, ACTION_MARK, (Vec3){0, 0, 3});
    assert_string_equal(tool(&driver, "distance"), "");
    driver_press(&driver, ACTION_RELEASE);
    assert_int_equal(driver.app->hud.overlay.tools.count, 0);
    driver_close(&driver);
}

static void a_line_is_marked_from_a_few_pixels_away(void **state) {
    (void)state;
    const char *path = scratch_text("line.obj", "v 1 -2 0\nv 1 2 0\nl 1 2\n");
    Settings settings = driver_settings(&path, 1);
    Driver driver = driver_open(&settings);
    driver_press_over(&driver, ACTION_MARK, (Vec3){1.13, 0, 0});
    assert_int_equal(driver.app->tools.ruler.line.count, 1);
    assert_point(driver.app->tools.ruler.shown[0], 1, 0, 0, 0.05);
    driver_close(&driver);
}

static void statistics_give_counts_size_and_volume(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    driver_press(&driver, ACTION_STATISTICS);
    driver_settle(&driver);
    assert_string_equal(statistic(&driver, "triangles"), "12");
    assert_string_equal(statistic(&driver, "size"), "2 × 4 × 6");
    assert_string_equal(statistic(&driver, "area"), "88");
    assert_string_equal(statistic(&driver, "volume"), "48");
    assert_string_equal(statistic(&driver, "watertight"), "yes");
    assert_non_null(strstr(statistic(&driver, frame_step_names[FRAME_STEP_SHADING]), "ms"));
    driver_close(&driver);
}

static void the_rim_of_a_hole_is_highlighted(void **state) {
    (void)state;
    Driver driver = driver_open_box(5);
    Vec3 rim = {1, -1, 3};
    Pixel red = pixel_from_colour(fault_colours[EDGE_BOUNDARY]);
    driver_press(&driver, ACTION_DEFECTS);
    driver_run(&driver, 400); // until the first message has gone
    assert_string_equal(tool(&driver, "open edges"), "4");
    assert_string_equal(tool(&driver, "non-manifold"), "0");
    assert_int_equal(driver_pixel(&driver, rim), red);
    driver_press(&driver, ACTION_DEFECTS);
    assert_int_not_equal(driver_pixel(&driver, rim), red);
    driver_close(&driver);
}

static void an_edge_of_three_triangles_is_highlighted(void **state) {
    (void)state;
    const char *path = scratch_text(
        "fins.obj", "v 0 -2 0\nv 0 2 0\nv 2 0 -1\nv -2 0 -1\nv 0 0 -3\nf 1 2 3\nf 1 2 4\nf 1 2 5\n");
    Settings settings = driver_settings(&path, 1);
    Driver driver = driver_open(&settings);
    driver_press(&driver, ACTION_DEFECTS);
    driver_settle(&driver);
    assert_string_equal(tool(&driver, "non-manifold"), "1");
    assert_int_equal(driver_pixel(&driver, (Vec3){0, -1, 0}),
                     pixel_from_colour(fault_colours[EDGE_NON_MANIFOLD]));
    driver_close(&driver);
}

static void parts_are_hidden_isolated_and_shown_again(void **state) {
    (void)state;
    const char *paths[] = {scratch_box("left.obj", (Bounds){{-4, -1, -1}, {-2, 1, 1}}, 6),
                           scratch_box("right.obj", (Bounds){{2, -1, -1}, {3, 1, 1}}, 6)};
    Settings settings = driver_settings(paths, 2);
    Driver driver = driver_open(&settings);
    Vec3 left = {-3, 0, 1}, right = {2.5, 0, 1};
    driver_press_over(&driver, ACTION_HIDE, left);
    assert_true(!shows_surface(&driver, left) && shows_surface(&driver, right));
    assert_string_equal(tool(&driver, "hidden"), "1 of 2 parts");
    driver_press(&driver, ACTION_SHOW_ALL);
    driver_press_over(&driver, ACTION_ISOLATE, left);
    driver_press(&driver, ACTION_RELOAD);
    driver_press(&driver, ACTION_STATISTICS);
    driver_settle(&driver);
    assert_true(shows_surface(&driver, left) && !shows_surface(&driver, right));
    assert_string_equal(statistic(&driver, "volume"), "8");
    driver_press(&driver, ACTION_SHOW_ALL);
    driver_settle(&driver);
    assert_string_equal(statistic(&driver, "volume"), "12");
    driver_close(&driver);
}

static void the_section_cuts_the_near_half_and_moves_within_the_model(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    const Section *section = &driver.app->view.request.frame.section;
    driver_press(&driver, ACTION_SECTION);
    assert_point(section->normal, 0, 0, 1, 0);
    assert_string_equal(tool(&driver, "section"), "z = 0");
    driver_hold(&driver, ACTION_SECTION_DEEPER, 1);
    assert_near(section->offset, -0.12 * sqrt(56), 1e-9);
    driver_hold(&driver, ACTION_SECTION_SHALLOWER, 100);
    assert_string_equal(tool(&driver, "section"), "z = 3");

    driver_press(&driver, ACTION_SECTION_AXIS);
    assert_true(shows_surface(&driver, (Vec3){-0.5, 0, 3}) && !shows_surface(&driver, (Vec3){0.5, 0, 3}));
    driver_drag(&driver, BUTTON_RIGHT, true, 10, 30);
    assert_near(driver_place(&driver, (Vec3){section->offset, 0, 0}).x, 170, 1e-6);
    driver_press(&driver, ACTION_SECTION);
    assert_true(shows_surface(&driver, (Vec3){0.9, 0, 3}));
    driver_close(&driver);
}

static void the_grid_names_its_step_in_the_unit_of_the_file(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    driver.app->view.model->prepared->scene->unit = "mm";
    driver_press(&driver, ACTION_GUIDES);
    assert_string_equal(tool(&driver, "grid"), "0.5 mm");
    driver_close(&driver);
}

static void clips_are_stepped_through_in_a_ring(void **state) {
    (void)state;
    const char *path = shared_model("gltf/Fox/Fox.glb");
    Settings settings = driver_settings(&path, 1);
    Driver driver = driver_open(&settings);
    driver_press(&driver, ACTION_PREVIOUS_CLIP);
    assert_string_equal(driver.app->hud.overlay.message.message, "Clip 3 of 3  Run");
    assert_int_equal(driver.app->view.model->scene->posed_clip, 2);
    driver_press(&driver, ACTION_NEXT_CLIP);
    assert_int_equal(driver.app->view.model->scene->posed_clip, 0);
    driver_close(&driver);
}

static void a_screenshot_is_the_best_picture_without_the_overlay(void **state) {
    (void)state;
    assert_int_equal(chdir(scratch_path("")), 0);
    Driver driver = driver_open_box(6);
    const char *earlier = scratch_text("swoop-box-001.png", "not to be overwritten");
    driver_press(&driver, ACTION_HELP);
    driver_drag(&driver, BUTTON_LEFT, false, 20, 20);
    driver_press(&driver, ACTION_SCREENSHOT);
    driver_settle(&driver);

    Error error;
    FrameRequest shot = view_state_best(&driver.app->view);
    assert_true(shot.frame.anti_aliased && shot.frame.shadows && !shot.frame.auto_detail);
    Viewport *viewport = viewport_create(NULL, SIMD_AUTO, &error);
    assert_true(
        viewport_render(viewport, driver.app->view.model->prepared, &shot, &driver.screen, NULL, &error));
    viewport_destroy(viewport);
    Pixel *saved = picture_file_read_png("swoop-box-002.png", 320, 240, &error);
    assert_non_null(saved);
    assert_memory_equal(saved, driver.screen.pixels, sizeof(Pixel) * 320 * 240);
    assert_null(picture_file_read_png(earlier, 320, 240, &error));
    free(saved);

    // The same from the finished picture in the window, which is not drawn again.
    picture_row(&driver.app->refiner.shown.picture, 0)[0] = 0xff123456;
    driver_press(&driver, ACTION_SCREENSHOT);
    driver_settle(&driver);
    saved = picture_file_read_png("swoop-box-003.png", 320, 240, &error);
    assert_non_null(saved);
    assert_int_equal(saved[0], 0xff123456);
    free(saved);
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ruler_gives_the_distance_and_its_parts),
        cmocka_unit_test(a_line_is_marked_from_a_few_pixels_away),
        cmocka_unit_test(statistics_give_counts_size_and_volume),
        cmocka_unit_test(the_rim_of_a_hole_is_highlighted),
        cmocka_unit_test(an_edge_of_three_triangles_is_highlighted),
        cmocka_unit_test(parts_are_hidden_isolated_and_shown_again),
        cmocka_unit_test(the_section_cuts_the_near_half_and_moves_within_the_model),
        cmocka_unit_test(the_grid_names_its_step_in_the_unit_of_the_file),
        cmocka_unit_test(clips_are_stepped_through_in_a_ring),
        cmocka_unit_test(a_screenshot_is_the_best_picture_without_the_overlay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
