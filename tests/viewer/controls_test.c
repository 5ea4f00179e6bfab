#include "support/driver.h"

#include <string.h>

static Camera camera_of(const Driver *driver) { return driver->app->view.request.frame.camera; }

static Driver open_builtin(BuiltinScene scene) {
    Settings settings = driver_settings(NULL, 0);
    settings.scene = scene;
    return driver_open(&settings);
}

static void flying_is_level_and_goes_by_the_second(void **state) {
    (void)state;
    Driver driver = open_builtin(BUILTIN_WAVE);
    driver_hold(&driver, ACTION_FORWARD, 0.5);
    assert_point(camera_of(&driver).position, 50, 80, 20, 1e-9);
    for (int i = 0; i < 10; i++) driver_hold(&driver, ACTION_RIGHT, 0.05);
    assert_point(camera_of(&driver).position, 80, 80, 20, 1e-9);
    driver.held.keys[ACTION_FASTER] = true;
    driver_hold(&driver, ACTION_DOWN, 0.1);
    assert_point(camera_of(&driver).position, 80, 56, 20, 1e-9);
    driver_press(&driver, ACTION_RESET_VIEW);
    assert_point(camera_of(&driver).position, 50, 80, 50, 0);
    driver_close(&driver);
}

static void a_diagonal_is_no_faster_and_the_wheel_sets_the_speed(void **state) {
    (void)state;
    Driver driver = open_builtin(BUILTIN_WAVE);
    driver_send(&driver, (Event){EVENT_WHEEL, .dy = 1});
    driver.held.keys[ACTION_LEFT] = true;
    driver_hold(&driver, ACTION_BACK, 1);
    assert_near(vec3_distance(camera_of(&driver).position, (Vec3){50, 80, 50}), 75, 1e-9);
    driver_close(&driver);
}

static void a_count_of_the_captured_mouse_is_a_thirtieth_of_a_degree(void **state) {
    (void)state;
    Driver driver = open_builtin(BUILTIN_WAVE);
    driver_send(&driver, (Event){EVENT_MOTION, .dx = 2700, .dy = -900});
    Camera camera = camera_of(&driver);
    assert_point(camera_axes(&camera).forward, 1, 0, 0, 1e-4);
    assert_point(camera.position, 50, 80, 50, 0);
    driver_close(&driver);
}

static void pitch_stops_at_the_vertical_and_keeps_the_heading(void **state) {
    (void)state;
    Driver driver = open_builtin(BUILTIN_WAVE);
    for (int i = 0; i < 3; i++) driver_send(&driver, (Event){EVENT_MOTION, .dy = 5000});
    Camera camera = camera_of(&driver);
    assert_point(camera_axes(&camera).forward, 0, -1, 0, 1e-9);
    driver_hold(&driver, ACTION_FORWARD, 1);
    assert_point(camera_of(&driver).position, 50, 80, -10, 1e-6);
    driver_send(&driver, (Event){EVENT_MOTION, .dy = -2700});
    camera = camera_of(&driver);
    assert_point(camera_axes(&camera).forward, 0, 0, -1, 1e-9);
    assert_point(camera.view_up, 0, 1, 0, 0);
    driver_close(&driver);
}

static void built_in_scenes_capture_the_mouse_and_files_do_not(void **state) {
    (void)state;
    Driver driver = open_builtin(BUILTIN_CUBE);
    assert_true(driver.app->controls.captured);
    driver_press(&driver, ACTION_RELEASE);
    driver_drag(&driver, BUTTON_LEFT, false, 30, 0);
    assert_false(driver.app->controls.captured);
    driver_drag(&driver, BUTTON_LEFT, false, 0, 0);
    assert_true(driver.app->controls.captured);
    driver_send(&driver, (Event){.kind = EVENT_FOCUS_LOST});
    assert_false(driver.app->controls.captured);
    driver_close(&driver);

    driver = driver_open_box(6);
    driver_drag(&driver, BUTTON_LEFT, false, 0, 0);
    assert_false(driver.app->controls.captured);
    driver_press(&driver, ACTION_CAPTURE);
    assert_true(driver.app->controls.captured);
    driver_close(&driver);
}

static void pausing_stops_time_but_not_the_camera(void **state) {
    (void)state;
    Driver driver = open_builtin(BUILTIN_WAVE);
    driver_press(&driver, ACTION_PAUSE);
    double seconds = driver.app->view.request.seconds;
    Camera before = camera_of(&driver);
    driver_hold(&driver, ACTION_ORBIT_RIGHT, 2);
    assert_near(driver.app->view.request.seconds, seconds, 0);
    assert_vec3_near(camera_of(&driver).focal_point, before.focal_point, 0);
    assert_point(camera_of(&driver).position, 50, 80, 2 * before.focal_point.z - 50, 1e-9);
    driver_press(&driver, ACTION_PAUSE);
    driver_frame(&driver, 0.5);
    assert_near(driver.app->view.model->scene->posed_seconds, seconds + 0.5, 1e-12);
    driver_close(&driver);
}

static void rolling_turns_the_top_of_the_picture(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    driver_hold(&driver, ACTION_ROLL_RIGHT, 1.5);
    Camera camera = camera_of(&driver);
    assert_point(camera_axes(&camera).up, 1, 0, 0, 1e-9);
    driver_hold(&driver, ACTION_ROLL_LEFT, 1.5);
    assert_point(camera_of(&driver).view_up, 0, 1, 0, 0);
    driver_close(&driver);
}

static void dragging_turns_the_model_with_the_mouse(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    driver_drag(&driver, BUTTON_LEFT, false, 20, 20);
    Vec3 front = driver_place(&driver, (Vec3){0, 0, 3});
    assert_true(front.x > 165 && front.y > 125);
    assert_near(vec3_length(camera_of(&driver).position), 20, 1e-9);
    Vec3 eye = camera_of(&driver).position;
    driver_drag(&driver, BUTTON_RIGHT, false, 50, 0);
    assert_vec3_near(camera_of(&driver).position, eye, 0);
    assert_true(driver_place(&driver, (Vec3){0, 0, 0}).x < 150);
    driver_close(&driver);
}

static void panning_keeps_the_surface_under_the_cursor(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    driver_drag(&driver, BUTTON_MIDDLE, false, 15, -10);
    assert_point(driver_place(&driver, (Vec3){0, 0, 3}), 175, 110, 17, 0.01);
    driver_drag(&driver, BUTTON_LEFT, true, -40, 0);
    assert_point(driver_place(&driver, (Vec3){0, 0, 3}), 135, 110, 17, 0.01);
    driver_close(&driver);
}

static void the_wheel_zooms_to_the_cursor_in_each_flat_projection(void **state) {
    (void)state;
    for (int orthographic = 0; orthographic < 2; orthographic++) {
        Driver driver = driver_open_box(6);
        if (orthographic) driver_press(&driver, ACTION_NEXT_PROJECTION);
        Vec3 point = {0.5, 1.5, 3}, at = driver_place(&driver, point);
        driver_send(&driver, (Event){EVENT_WHEEL, .x = at.x, .y = at.y, .dy = 5});
        Vec3 after = driver_place(&driver, point);
        assert_near(hypot(after.x - at.x, after.y - at.y), 0, 0.01);
        Camera camera = camera_of(&driver);
        assert_near(camera_distance(&camera), 20 / pow(1.15, 5), 1e-9);
        driver_close(&driver);
    }
}

static void zooming_without_end_leaves_a_usable_camera(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    for (int direction = -1; direction <= 1; direction += 2) {
        for (int i = 0; i < 40; i++)
            driver_send(&driver, (Event){EVENT_WHEEL, .x = 10, .y = 10, .dy = 500.0 * direction});
        Camera camera = camera_of(&driver);
        assert_true(camera_distance(&camera) > 1e-6 && camera_distance(&camera) < 1e4);
    }
    driver_close(&driver);
}

static void a_double_click_sets_the_focal_point(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    Vec3 point = {0.5, 1.5, 3}, at = driver_place(&driver, point);
    driver_send(&driver, (Event){EVENT_DOUBLE_CLICK, .button = BUTTON_LEFT, .x = at.x, .y = at.y});
    assert_vec3_near(camera_of(&driver).focal_point, point, 0.04);
    driver_close(&driver);
}

static void named_views_look_along_the_axes(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    const struct {
        Action action;
        Vec3 forward;
    } views[] = {{ACTION_VIEW_RIGHT, {-1, 0, 0}},
                 {ACTION_VIEW_OPPOSITE, {1, 0, 0}},
                 {ACTION_VIEW_TOP, {0, -1, 0}},
                 {ACTION_VIEW_OPPOSITE, {0, 1, 0}},
                 {ACTION_VIEW_FRONT, {0, 0, -1}}};
    for (size_t i = 0; i < 5; i++) {
        driver_press(&driver, views[i].action);
        Camera camera = camera_of(&driver);
        assert_vec3_near(camera_axes(&camera).forward, views[i].forward, 1e-9);
    }
    driver_close(&driver);
}

static void a_stick_flies_the_camera_where_nothing_is_driven(void **state) {
    (void)state;
    Driver driver = open_builtin(BUILTIN_WAVE);
    driver.held.sticks = (Sticks){.forward = 0.5, .rise = 1};
    driver_frame(&driver, 1);
    assert_point(camera_of(&driver).position, 50, 140, 20, 1e-9);
    driver_close(&driver);
}

// Changes whenever anything that is shown moves or is replaced.
static double pose_digest(const Scene *scene) {
    double sum = 0;
    for (size_t i = 0; i < scene->instance_count; i++)
        if (scene_shows(scene, &scene->instances[i]))
            sum +=
                vec3_length(affine_point(&scene->instances[i].transform, (Vec3){1, 2, 3})) * (double)(i + 1);
    return sum;
}

static double digest_after_steering(Held held) {
    Settings settings = driver_settings(NULL, 0);
    settings.scene = BUILTIN_ROBOT;
    settings.given[OPTION_ANIMATION_TIME] = true; // so that every run starts at the same moment
    Driver driver = driver_open(&settings);
    Camera camera = camera_of(&driver);
    driver_press(&driver, ACTION_PAUSE);
    driver.held = held;
    driver_frame(&driver, 0.5);
    assert_vec3_near(camera_of(&driver).position, camera.position, 0);
    double digest = pose_digest(driver.app->view.model->scene);
    driver_close(&driver);
    return digest;
}

static void keys_and_the_first_stick_walk_the_robot_alike(void **state) {
    (void)state;
    double patrolling = digest_after_steering((Held){0});
    double back = digest_after_steering((Held){.keys[ACTION_WALK_BACK] = true});
    double left = digest_after_steering((Held){.keys[ACTION_WALK_LEFT] = true});
    assert_true(back != patrolling && left != patrolling && left != back);
    assert_near(digest_after_steering((Held){.sticks.forward = -1}), back, 0);
    assert_near(digest_after_steering((Held){.sticks.right = -1}), left, 0);
}

static void quitting_takes_two_presses_in_a_row(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    driver_press(&driver, ACTION_QUIT);
    assert_non_null(strstr(driver.app->hud.overlay.message.message, "again"));
    driver_frame(&driver, 5);
    driver_press(&driver, ACTION_QUIT);
    driver_press(&driver, ACTION_PAUSE);
    driver_press(&driver, ACTION_QUIT);
    assert_false(driver.app->quitting.done);
    driver_press(&driver, ACTION_QUIT);
    assert_true(driver.app->quitting.done);
    assert_int_equal(driver.app->quitting.status, 0);
    driver_close(&driver);
}

static void the_keys_for_scenery_change_the_picture_and_are_printed_as_flags(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    driver_settle(&driver);
    Pixel bare = driver.screen.pixels[driver.screen.width * driver.screen.height / 2];
    const Action presses[] = {ACTION_NEXT_ENVIRONMENT, ACTION_NEXT_ENVIRONMENT, ACTION_GROUND_SHADOW,
                              ACTION_NEXT_CHANNEL, ACTION_PRINT_VIEW};
    for (size_t i = 0; i < sizeof presses / sizeof *presses; i++) driver_press(&driver, presses[i]);
    driver_settle(&driver);
    assert_int_not_equal(driver.screen.pixels[driver.screen.width * driver.screen.height / 2], bare);
    const char *flags[] = {"--hdri-ambient", "--hdri-skybox", "--ground-shadow", "base-color"};
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        assert_non_null(strstr(driver.copied.text, flags[i]));
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_keys_for_scenery_change_the_picture_and_are_printed_as_flags),
        cmocka_unit_test(flying_is_level_and_goes_by_the_second),
        cmocka_unit_test(a_diagonal_is_no_faster_and_the_wheel_sets_the_speed),
        cmocka_unit_test(a_count_of_the_captured_mouse_is_a_thirtieth_of_a_degree),
        cmocka_unit_test(pitch_stops_at_the_vertical_and_keeps_the_heading),
        cmocka_unit_test(built_in_scenes_capture_the_mouse_and_files_do_not),
        cmocka_unit_test(pausing_stops_time_but_not_the_camera),
        cmocka_unit_test(rolling_turns_the_top_of_the_picture),
        cmocka_unit_test(dragging_turns_the_model_with_the_mouse),
        cmocka_unit_test(panning_keeps_the_surface_under_the_cursor),
        cmocka_unit_test(the_wheel_zooms_to_the_cursor_in_each_flat_projection),
        cmocka_unit_test(zooming_without_end_leaves_a_usable_camera),
        cmocka_unit_test(a_double_click_sets_the_focal_point),
        cmocka_unit_test(named_views_look_along_the_axes),
        cmocka_unit_test(a_stick_flies_the_camera_where_nothing_is_driven),
        cmocka_unit_test(keys_and_the_first_stick_walk_the_robot_alike),
        cmocka_unit_test(quitting_takes_two_presses_in_a_row),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
