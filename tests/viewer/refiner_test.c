#include "support/driver.h"

static const FrameDef *shown_frame(const Driver *driver) { return &driver->app->refiner.shown.request.frame; }

static void a_moving_view_is_quick_and_a_still_one_refines(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    driver_hold(&driver, ACTION_ORBIT_LEFT, 0.3);
    const FrameDef *frame = shown_frame(&driver);
    assert_true(frame->auto_detail && !frame->anti_aliased && !frame->ambient_occlusion && !frame->shadows);
    driver_settle(&driver);
    frame = shown_frame(&driver);
    assert_true(!frame->auto_detail && frame->anti_aliased && frame->ambient_occlusion && frame->shadows);

    driver_press(&driver, ACTION_EFFECTS);
    driver_settle(&driver);
    frame = shown_frame(&driver);
    assert_true(frame->anti_aliased && !frame->ambient_occlusion && !frame->shadows);
    driver_close(&driver);
}

static void a_finished_view_is_not_drawn_again(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    driver_run(&driver, 600);
    int paints = driver.paints;
    driver_run(&driver, 600);
    assert_int_equal(driver.paints, paints);
    assert_true(app_idle_timeout(driver.app) >= 0.5);
    driver_press(&driver, ACTION_HELP);
    assert_int_equal(driver.app->refiner.pass, PASS_LIT);
    driver_close(&driver);
}

static void input_interrupts_refining_in_the_same_frame(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    Refiner *refiner = &driver.app->refiner;
    driver_hold(&driver, ACTION_ORBIT_LEFT, 0.1);
    Gate *gate = refiner->job.hold = gate_create();
    driver_frame(&driver, 1);
    assert_true(refiner->job.started && refiner->drawing == PASS_SHARP);
    gate_open(gate);
    int new_views = driver.new_views;
    driver_hold(&driver, ACTION_ORBIT_LEFT, 0.1);
    assert_true(driver.new_views == new_views + 1 && !refiner->job.started);
    assert_vec3_near(shown_frame(&driver)->camera.position, driver.app->view.request.frame.camera.position,
                     0);
    driver_close(&driver);
    gate_destroy(gate);
}

static void the_lit_picture_fades_in(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    Refiner *refiner = &driver.app->refiner;
    driver_hold(&driver, ACTION_ORBIT_LEFT, 0.1);

    for (driver_frame(&driver, 1); refiner->pass != PASS_LIT; thread_sleep(0.001)) {
        assert_false(refiner_is_finished(refiner));
        driver_frame(&driver, 0);
    }
    Vec3 point = {0, 0, 3}, at = driver_place(&driver, point);
    picture_row(&refiner->drawer.spare.picture, (int)at.y)[(int)at.x] = 0xff000000;
    picture_row(&refiner->shown.picture, (int)at.y)[(int)at.x] = 0xffffffff;
    driver_frame(&driver, 0.125);
    assert_in_range(driver_pixel(&driver, point) & 255, 120, 135);
    driver_frame(&driver, 0.2);
    assert_int_equal(driver_pixel(&driver, point), 0xffffffff);
    driver_close(&driver);
}

static void a_quality_that_was_asked_for_holds_moving_and_still(void **state) {
    (void)state;
    const char *path = scratch_box("box.obj", TEST_BOX, 6);
    Settings settings = driver_settings(&path, 1);
    settings.given[OPTION_DETAIL] = settings.given[OPTION_ANTI_ALIASING] = settings.given[OPTION_SHADOWS] =
        true;
    settings.detail = DETAIL_FULL;
    settings.anti_aliasing = ANTI_ALIASING_NONE;
    Driver driver = driver_open(&settings);
    assert_true(!shown_frame(&driver)->anti_aliased && !shown_frame(&driver)->shadows);
    driver_hold(&driver, ACTION_ORBIT_LEFT, 0.1);
    assert_false(shown_frame(&driver)->auto_detail);
    assert_false(driver.app->view.model->detail.asked);
    driver_close(&driver);
}

static void the_rate_is_a_steady_average_that_stands_while_idle(void **state) {
    (void)state;
    FrameMeter meter = {0};
    FrameStats stats = {.seconds[FRAME_STEP_SHADING] = 0.002};
    for (int i = 0; i < 100; i++) frame_meter_add(&meter, i % 2 ? 0.01 : 0.03, &stats, i * 0.02);
    assert_near(frame_meter_rate(&meter), 50, 1.5);
    frame_meter_add(&meter, 0.02, &stats, 1000);
    assert_near(frame_meter_rate(&meter), 50, 1.5);
    assert_near(frame_meter_step_ms(&meter, FRAME_STEP_SHADING), 2, 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_moving_view_is_quick_and_a_still_one_refines),
        cmocka_unit_test(a_finished_view_is_not_drawn_again),
        cmocka_unit_test(input_interrupts_refining_in_the_same_frame),
        cmocka_unit_test(the_lit_picture_fades_in),
        cmocka_unit_test(a_quality_that_was_asked_for_holds_moving_and_still),
        cmocka_unit_test(the_rate_is_a_steady_average_that_stands_while_idle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
