// The window strands no one.
#include "support/driver.h"
#include "support/glb.h"
#include "support/program.h"

static const Overlay *overlay(const Driver *driver) { return &driver->app->hud.overlay; }

static void a_blank_screen_points_the_way_back(void **state) {
    Driver driver = driver_open_box(6);
    assert_string_equal(overlay(&driver)->way_back, "");
    for (int i = 0; i < 200; i++) driver_hold(&driver, ACTION_RIGHT, 0.05);
    assert_string_equal(overlay(&driver)->way_back, "← The scene is that way   R returns to it");
    driver_press(&driver, ACTION_RESET_VIEW);
    assert_string_equal(overlay(&driver)->way_back, "");
    driver_close(&driver);
}

static void the_first_hint_changes_when_the_mouse_is_released(void **state) {
    Settings settings = driver_settings(NULL, 0);
    Driver driver = driver_open(&settings);
    assert_contains(overlay(&driver)->message.message,
                    "Space, Ctrl up, down   1 to 5 scenes   P pauses   Esc releases");
    driver_press(&driver, ACTION_RELEASE);
    assert_contains(overlay(&driver)->message.message, "Click to fly");
    driver_close(&driver);
}

static void the_users_model_is_kept_as_it_was_left(void **state) {
    Driver driver = driver_open_box(6);
    driver_hold(&driver, ACTION_RIGHT, 0.05);
    ViewState before = driver.app->view;
    for (Action scene = ACTION_SCENE_1; scene <= ACTION_SCENE_2; scene++) {
        driver_press(&driver, scene);
        driver_settle(&driver);
        assert_contains(overlay(&driver)->message.message, "0 goes back to box");
    }
    driver_press(&driver, ACTION_OWN_MODEL);
    driver_settle(&driver);
    assert_ptr_equal(driver.app->view.model, before.model);
    assert_true(camera_equals(&driver.app->view.request.frame.camera, &before.request.frame.camera));
    driver_press(&driver, ACTION_RELOAD);
    driver_settle(&driver);
    assert_contains(overlay(&driver)->message.message, "Reloaded box");
    driver_press(&driver, ACTION_SCENE_2);
    driver_settle(&driver);
    driver_close(&driver);
}

static void three_projections_end_on_the_engine_that_they_began_with(void **state) {
    Driver driver = driver_open_box(6);
    for (Engine engine = 0; engine < ENGINE_COUNT; engine++) {
        for (int i = 0; i < PROJECTION_COUNT; i++) driver_press(&driver, ACTION_NEXT_PROJECTION);
        assert_int_equal(driver.app->view.request.frame.look.engine, engine);
        driver_press(&driver, ACTION_NEXT_ENGINE);
    }
    driver_close(&driver);
}

static void the_framing_follows_a_change_of_clip(void **state) {
    Glb glb = glb_with_triangle();
    GLB_ARRAY(&glb, 1, "", float, 0, 1);
    GLB_ARRAY(&glb, 3, "", float, 100, 0, 0, 100, 0, 0);
    Bytes file = glb_finish(
        &glb,
        TRIANGLE_MESH("", "") ",'nodes':[{'mesh':0}],'animations':[{},{'channels':[{'sampler':0,'target':"
                              "{'node':0,'path':'translation'}}],'samplers':[{'input':1,'output':2}]}]");
    const char *path = scratch_write("two.glb", file.data, file.size);
    free(file.data);
    Settings settings = driver_settings(&path, 1);
    settings.given[OPTION_CAMERA_POSITION] = settings.given[OPTION_CAMERA_FOCAL_POINT] = false;
    Driver driver = driver_open(&settings);
    driver_press(&driver, ACTION_NEXT_CLIP);
    assert_near(driver.app->view.request.frame.camera.focal_point.x, 101, 1e-6);
    driver_close(&driver);
}

static void the_ruler_measures_true_heights(void **state) {
    const char *path =
        scratch_text("slope.asc", "ncols 2\nnrows 2\nxllcenter -4\nyllcenter -4\ncellsize 8\n-1 1 -1 1\n");
    Settings settings = driver_settings(&path, 1);
    settings.vertical_scale = 4;
    Driver driver = driver_open(&settings);
    driver_press_over(&driver, ACTION_MARK, (Vec3){-2, 0, -2});
    driver_press_over(&driver, ACTION_MARK, (Vec3){2, 0, 2});
    assert_near(strtod(panel_value(&overlay(&driver)->tools, "  z"), NULL), 1, 0.03);
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blank_screen_points_the_way_back),
        cmocka_unit_test(the_first_hint_changes_when_the_mouse_is_released),
        cmocka_unit_test(the_users_model_is_kept_as_it_was_left),
        cmocka_unit_test(three_projections_end_on_the_engine_that_they_began_with),
        cmocka_unit_test(the_framing_follows_a_change_of_clip),
        cmocka_unit_test(the_ruler_measures_true_heights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
