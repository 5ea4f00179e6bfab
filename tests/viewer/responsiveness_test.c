// A gate holds one of the viewer's threads for as long as the test likes, as a slow model would. An event
// thread that waited for it would hang here, so nothing needs timing.
#include "support/driver.h"

#include "base/clock.h"
#include "base/stamp.h"
#include "images/picture_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Runs frames in which no time passes.
#define RUN_UNTIL(driver, condition)                                               \
    for (double end = clock_seconds() + 120; !(condition); thread_sleep(0.0005)) { \
        assert_true(clock_seconds() < end);                                        \
        driver_frame(driver, 0);                                                   \
    }

static Gate *hold(Driver *driver, Job *job) {
    driver->hurried = true;
    job->hold = gate_create();
    assert_non_null(job->hold);
    return job->hold;
}

static void finish(Driver *driver, Gate *gate) {
    gate_open(gate);
    driver_close(driver);
    gate_destroy(gate);
}

static const FrameDef *shown(const Driver *driver) { return &driver->app->refiner.shown.request.frame; }
static Vec3 eye(const Driver *driver) { return driver->app->view.request.frame.camera.position; }
static const Overlay *overlay(const Driver *driver) { return &driver->app->hud.overlay; }

static void keys_act_over_the_last_picture_while_a_frame_is_held_up(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    Pixel *middle = &picture_row(&driver.screen, 120)[160], box = *middle;
    Gate *gate = hold(&driver, &driver.app->refiner.job);
    driver_hold(&driver, ACTION_ORBIT_RIGHT, 2);
    assert_point(eye(&driver), 0, 0, -20, 1e-9);

    driver_press(&driver, ACTION_HELP);
    assert_int_not_equal(*middle, box);
    driver_press(&driver, ACTION_HELP);
    assert_int_equal(*middle, box);
    driver_press(&driver, ACTION_PRINT_VIEW);
    assert_non_null(strstr(driver.copied.text, ",-20 "));
    driver_frame(&driver, 2);
    assert_string_equal(overlay(&driver)->task, "Drawing");
    driver_press(&driver, ACTION_QUIT);
    driver_press(&driver, ACTION_QUIT);
    assert_true(driver.app->quitting.done);
    assert_point(shown(&driver)->camera.position, 0, 0, 20, 0);
    finish(&driver, gate);
}

static void picks_and_new_models_do_not_wait_for_a_frame(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    Gate *gate = hold(&driver, &driver.app->refiner.job);
    driver_hold(&driver, ACTION_ORBIT_RIGHT, 2);
    driver_press_over(&driver, ACTION_MARK, (Vec3){0, 0, -3});
    RUN_UNTIL(&driver, driver.app->tools.ruler.line.count == 1);
    assert_point(driver.app->tools.ruler.shown[0], 0, 0, -3, 0.05);
    driver_press(&driver, ACTION_SCENE_2);
    RUN_UNTIL(&driver, strcmp(driver.app->outbox.title, "swoop - cube") == 0);
    gate_open(gate);
    driver_settle(&driver);
    assert_non_null(refiner_shown(&driver.app->refiner));
    finish(&driver, gate);
}

static void steady_motion_lets_a_slow_frame_finish(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    Gate *gate = hold(&driver, &driver.app->refiner.job);
    driver_hold(&driver, ACTION_ORBIT_RIGHT, 0.1);
    Vec3 first = eye(&driver);
    for (int i = 0; i < 30; i++) driver_hold(&driver, ACTION_ORBIT_RIGHT, 0.1);
    int new_views = driver.new_views;
    gate_open(gate);
    RUN_UNTIL(&driver, driver.new_views > new_views);
    assert_vec3_near(shown(&driver)->camera.position, first, 0);
    RUN_UNTIL(&driver, driver.new_views > new_views + 1); // all the views between are skipped
    assert_vec3_near(shown(&driver)->camera.position, eye(&driver), 0);
    finish(&driver, gate);
}

static void a_slow_frame_gives_way_to_another_look_or_a_view_at_rest(void **state) {
    (void)state;
    for (int rests = 0; rests < 2; rests++) {
        Driver driver = driver_open_box(6);
        Gate *gate = hold(&driver, &driver.app->refiner.job);
        driver_hold(&driver, ACTION_ORBIT_RIGHT, 0.1);
        driver_hold(&driver, ACTION_ORBIT_RIGHT, 0.1);
        if (rests)
            driver_frame(&driver, 1);
        else
            driver_press(&driver, ACTION_NEXT_STYLE);
        int new_views = driver.new_views;
        gate_open(gate);
        RUN_UNTIL(&driver, driver.new_views > new_views);
        assert_vec3_near(shown(&driver)->camera.position, eye(&driver), 0);
        finish(&driver, gate);
    }
}

static void the_last_picture_follows_a_resize_until_the_next_comes(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    Pixel box = driver_pixel(&driver, (Vec3){0.5, 0.5, 3}), background = driver.screen.pixels[0];
    Gate *gate = hold(&driver, &driver.app->refiner.job);
    driver_resize(&driver, 900, 480);
    driver_frame(&driver, 0);
    assert_int_equal(driver_pixel(&driver, (Vec3){0.5, 0.5, 3}), box);
    assert_int_equal(picture_row(&driver.screen, 240)[899], background);
    finish(&driver, gate);
}

static void events_keep_their_order_behind_a_pick(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    Gate *gate = hold(&driver, &driver.app->inbox.querier.job);
    for (int i = 0; i < 2 * EVENT_QUEUE_SIZE; i++)
        app_receive(driver.app, &(Event){EVENT_WHEEL, .x = 160, .y = 120, .dy = 1.0 / EVENT_QUEUE_SIZE});
    driver_press(&driver, ACTION_PRINT_VIEW);
    driver_press(&driver, ACTION_HELP);
    assert_true(overlay(&driver)->help);
    assert_string_equal(driver.copied.text, "");
    gate_open(gate);
    RUN_UNTIL(&driver, *driver.copied.text);
    assert_near(eye(&driver).z, 3 + 17 / (1.15 * 1.15), 1e-4);
    assert_non_null(strstr(driver.copied.text, ",15.85"));
    finish(&driver, gate);
}

static void escape_cancels_a_slow_framing(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    Gate *gate = hold(&driver, &driver.app->inbox.querier.job);
    driver_press(&driver, ACTION_VIEW_TOP);
    driver_frame(&driver, 1);
    assert_non_null(strstr(overlay(&driver)->task, "Esc"));
    driver_press(&driver, ACTION_RELEASE);
    gate_open(gate);
    driver_settle(&driver);
    assert_point(eye(&driver), 0, 0, 20, 0);
    finish(&driver, gate);
}

static Gate *begin_held_screenshot(Driver *driver) {
    assert_int_equal(chdir(scratch_path("")), 0);
    remove("swoop-box-001.png");
    Gate *gate = hold(driver, &driver->app->screenshots.job);
    driver->hurried = false; // all else keeps up
    driver_hold(driver, ACTION_ORBIT_UP, 0.1);
    driver_press(driver, ACTION_SCREENSHOT);
    assert_non_null(strstr(overlay(driver)->task, "screenshot"));
    return gate;
}

static void escape_cancels_screenshots(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    Gate *gate = begin_held_screenshot(&driver);
    driver_press(&driver, ACTION_SCREENSHOT);
    driver_press(&driver, ACTION_RELEASE);
    assert_string_equal(overlay(&driver)->message.message, "Cancelled the screenshot");
    assert_string_equal(overlay(&driver)->task, "");
    gate_open(gate);
    driver_settle(&driver);
    assert_false(stamp_of("swoop-box-001.png").exists);
    assert_string_equal(overlay(&driver)->problem.message, "");
    finish(&driver, gate);
}

static void a_screenshot_is_of_its_moment_and_is_saved_before_quitting(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    Gate *gate = begin_held_screenshot(&driver);
    driver_press_over(&driver, ACTION_HIDE, (Vec3){0, 0, 3});
    Pixel background = driver.screen.pixels[0];
    assert_int_equal(picture_row(&driver.screen, 120)[160], background);
    driver_press(&driver, ACTION_SCENE_2);
    RUN_UNTIL(&driver, strcmp(driver.app->outbox.title, "swoop - cube") == 0);
    driver_press(&driver, ACTION_QUIT);
    driver_press(&driver, ACTION_QUIT);
    assert_false(driver.app->quitting.done);
    gate_open(gate);
    RUN_UNTIL(&driver, driver.app->quitting.done);

    Error error;
    Pixel *saved = picture_file_read_png("swoop-box-001.png", 320, 240, &error);
    assert_non_null(saved);
    assert_int_equal(saved[0], background);
    assert_int_not_equal(saved[120 * 320 + 160], background);
    free(saved);
    finish(&driver, gate);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_act_over_the_last_picture_while_a_frame_is_held_up),
        cmocka_unit_test(picks_and_new_models_do_not_wait_for_a_frame),
        cmocka_unit_test(steady_motion_lets_a_slow_frame_finish),
        cmocka_unit_test(a_slow_frame_gives_way_to_another_look_or_a_view_at_rest),
        cmocka_unit_test(the_last_picture_follows_a_resize_until_the_next_comes),
        cmocka_unit_test(events_keep_their_order_behind_a_pick),
        cmocka_unit_test(escape_cancels_a_slow_framing),
        cmocka_unit_test(escape_cancels_screenshots),
        cmocka_unit_test(a_screenshot_is_of_its_moment_and_is_saved_before_quitting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
