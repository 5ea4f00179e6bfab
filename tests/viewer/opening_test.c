#include "support/driver.h"

#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char bad_model[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n";

static Bounds box_of_width(double width) { return (Bounds){{0, 0, 0}, {width, 1, 1}}; }
static double shown_width(const Driver *driver) { return driver->app->view.model->bounds.max.x; }

static void drop(Driver *driver, const char *path) {
    driver_send(driver, (Event){EVENT_DROP, .paths = &path, .path_count = 1});
}

static void press_and_settle(Driver *driver, Action action) {
    driver_press(driver, action);
    driver_settle(driver);
}

static void a_first_file_that_cannot_be_read_ends_with_status_1(void **state) {
    (void)state;
    const char *path = scratch_text("bad.obj", bad_model);
    Settings settings = driver_settings(&path, 1);
    Driver driver = driver_open(&settings);
    assert_true(driver.app->quitting.done);
    assert_int_equal(driver.app->quitting.status, 1);
    driver_close(&driver);
}

static void a_bad_file_shows_its_message_and_keeps_the_model(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    const Model *model = driver.app->view.model;
    drop(&driver, scratch_text("bad\x1b[2J.obj", bad_model));
    driver_run(&driver, 1000);
    assert_ptr_equal(driver.app->view.model, model);
    assert_false(driver.app->quitting.done);
    assert_non_null(strstr(driver.app->hud.overlay.problem.message, "bad?[2J.obj"));
    assert_string_equal(driver.app->outbox.title, "swoop - box.obj");

    drop(&driver, scratch_box("far.obj", (Bounds){{100, 0, 0}, {102, 2, 2}}, 6));
    driver_settle(&driver);
    assert_string_equal(driver.app->hud.overlay.problem.message, "");
    assert_point(driver.app->view.request.frame.camera.focal_point, 101, 1, 1, 0.5);
    driver_close(&driver);
}

static void a_folder_is_browsed_in_order_past_bad_files(void **state) {
    (void)state;
    scratch_box("folder/part2.obj", box_of_width(2), 6);
    scratch_text("folder/part3.obj", bad_model);
    scratch_box("folder/part10.obj", box_of_width(10), 6);
    scratch_text("folder/notes.md", "no model");
    const char *folder = scratch_path("folder");
    Settings settings = driver_settings(&folder, 1);
    Driver driver = driver_open(&settings);
    const struct {
        Action action;
        double width;
    } steps[] = {
        {ACTION_NEXT_FILE, 2}, {ACTION_NEXT_FILE, 10}, {ACTION_NEXT_FILE, 2}, {ACTION_PREVIOUS_FILE, 10}};
    for (size_t i = 0; i < 4; i++) {
        press_and_settle(&driver, steps[i].action);
        assert_near(shown_width(&driver), steps[i].width, 0);
    }
    driver_close(&driver);
}

static void a_folder_without_models_is_named(void **state) {
    (void)state;
    const char *folder = scratch_path("empty/");
    Settings settings = driver_settings(&folder, 1);
    Error error;
    assert_null(app_create(&settings, &(Display){320, 240, .text_scale = 1}, 0, &error));
    assert_non_null(strstr(error.message, "empty/: there is no model"));
}

static void the_latest_request_wins(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    for (int i = 0; i < 5; i++) commands_run(driver.app, ACTION_SCENE_5 - i, &(Answer){0});
    driver_settle(&driver);
    assert_string_equal(driver.app->outbox.title, "swoop - wave");
    assert_point(driver.app->view.request.frame.camera.position, 50, 80, 50, 0);
    driver_close(&driver);
}

// A pipe holds the reader up for exactly as long as the test wants.
static void a_slow_file_shows_a_bar_and_leaves_the_camera_live(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    const char *path = scratch_path("slow.obj");
    assert_int_equal(mkfifo(path, 0600), 0);
    drop(&driver, path);
    int writer = open(path, O_WRONLY);
    driver_hold(&driver, ACTION_ORBIT_RIGHT, 2);
    assert_non_null(strstr(driver.app->hud.overlay.task, "slow.obj"));
    assert_near(driver.app->view.request.frame.camera.position.z, -20, 1e-9);

    const char triangle[] = "v 0 0 0\nv 7 0 0\nv 0 1 0\nf 1 2 3\n";
    assert_int_equal(write(writer, triangle, strlen(triangle)), strlen(triangle));
    close(writer);
    driver_settle(&driver);
    assert_near(shown_width(&driver), 7, 0);
    assert_string_equal(driver.app->hud.overlay.task, "");
    driver_close(&driver);
}

static void escape_cancels_a_load(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    commands_run(driver.app, ACTION_SCENE_2, &(Answer){0});
    press_and_settle(&driver, ACTION_RELEASE);
    press_and_settle(&driver, ACTION_RELOAD);
    assert_string_equal(driver.app->hud.overlay.message.message, "Reloaded box.obj");
    driver_close(&driver);
}

static void keys_typed_during_a_quick_load_are_for_the_new_model(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    app_receive(driver.app, &(Event){EVENT_COMMAND, .action = ACTION_SCENE_3});
    driver_press(&driver, ACTION_NEXT_STYLE);
    driver_settle(&driver);
    assert_string_equal(driver.app->outbox.title, "swoop - robot");
    assert_int_equal(driver.app->view.request.frame.look.style, STYLE_EDGES);
    driver_close(&driver);
}

static void escape_is_answered_at_once_though_the_reader_is_stuck(void **state) {
    (void)state;
    Driver driver = driver_open_box(6);
    const char *path = scratch_path("stuck.obj");
    assert_int_equal(mkfifo(path, 0600), 0);
    drop(&driver, path);
    int writer = open(path, O_WRONLY);
    driver_frame(&driver, 1);
    driver_press(&driver, ACTION_RELEASE);
    assert_string_equal(driver.app->hud.overlay.message.message, "Cancelled");
    assert_string_equal(driver.app->hud.overlay.task, "");
    close(writer);
    driver_settle(&driver);
    assert_string_equal(driver.app->hud.overlay.problem.message, "");
    driver_close(&driver);
}

static void a_clip_that_the_model_lacks_gets_a_warning(void **state) {
    (void)state;
    const char *path = scratch_box("still.obj", box_of_width(1), 6);
    Settings settings = driver_settings(&path, 1);
    settings.animation_index = 3;
    settings.quiet = false;
    Driver driver = driver_open(&settings);
    assert_non_null(strstr(driver.app->messages.note.message, "there is no clip 3"));
    driver_press(&driver, ACTION_PRINT_VIEW);
    assert_null(strstr(driver.copied.text, "--animation-indices"));
    driver_close(&driver);
}

static void a_files_up_axis_is_not_printed_for_a_built_in_scene(void **state) {
    (void)state;
    const char *path = scratch_box("lying.obj", box_of_width(1), 6);
    Settings settings = driver_settings(&path, 1);
    settings.up = (Vec3){1, 0, 0};
    settings.given[OPTION_UP] = true;
    Driver driver = driver_open(&settings);
    driver_press(&driver, ACTION_PRINT_VIEW);
    assert_non_null(strstr(driver.copied.text, "--up=+X"));
    press_and_settle(&driver, ACTION_SCENE_2);
    driver_press(&driver, ACTION_PRINT_VIEW);
    assert_non_null(strstr(driver.copied.text, "--scene=cube"));
    assert_null(strstr(driver.copied.text, "--up"));
    driver_close(&driver);
}

static const char *scene_with_look(const char *look) {
    char text[256];
    snprintf(text, sizeof text,
             "{\"swoop-scene\": 1, \"look\": {%s}, \"objects\": [{\"group\": \"a\"}],"
             "\"groups\": {\"a\": [{\"primitive\": \"cube\"}]}}",
             look);
    return scratch_text("scene.json", text);
}

static void reloading_takes_an_edited_look_but_keeps_what_the_user_chose(void **state) {
    (void)state;
    const char *path = scene_with_look("");
    Settings settings = driver_settings(&path, 1);
    Driver driver = driver_open(&settings);
    driver_press(&driver, ACTION_NEXT_STYLE);
    scene_with_look("\"style\": \"points\", \"shading\": \"flat\"");
    press_and_settle(&driver, ACTION_RELOAD);
    assert_int_equal(driver.app->view.request.frame.look.style, STYLE_EDGES);
    assert_int_equal(driver.app->view.request.frame.look.shading, SHADING_FLAT);
    driver_close(&driver);
}

static void reloading_leaves_nothing_on_the_heap(void **state) {
    (void)state;
    if (SWOOP_SANITIZED) skip(); // it has a heap of its own, and looks for leaks itself
    enum { WARM_UP = 10, RELOADS = 40 };
    Driver driver = driver_open_box(5);
    driver_resize(&driver, 32, 24);
    driver_press(&driver, ACTION_DEFECTS);
    size_t in_use[RELOADS];
    for (int i = 0; i < RELOADS; i++) {
        press_and_settle(&driver, ACTION_RELOAD);
        struct mallinfo2 heap = mallinfo2();
        in_use[i] = heap.uordblks + heap.hblkhd;
    }
    driver_close(&driver);
    assert_in_range(in_use[RELOADS - 1], 0, in_use[WARM_UP] + 64 * 1024);
}

static Driver watch(const char *const *path) {
    Settings settings = driver_settings(path, 1);
    settings.watch = true;
    return driver_open(&settings);
}

static void watching_survives_renames_and_bad_saves_and_keeps_the_camera(void **state) {
    (void)state;
    const char *path = scratch_box("watched.obj", box_of_width(1), 6);
    Driver driver = watch(&path);
    driver_drag(&driver, BUTTON_LEFT, false, 20, 20);
    Camera camera = driver.app->view.request.frame.camera;

    assert_int_equal(rename(scratch_box("new.tmp", box_of_width(2), 6), path), 0);
    driver_run(&driver, 60);
    assert_near(shown_width(&driver), 2, 0);

    assert_int_equal(remove(path), 0);
    driver_run(&driver, 60);
    assert_string_equal(driver.app->hud.overlay.problem.message, "");
    scratch_text("watched.obj", bad_model);
    driver_run(&driver, 60);
    assert_near(shown_width(&driver), 2, 0);
    assert_non_null(strstr(driver.app->hud.overlay.problem.message, "watched.obj"));

    scratch_box("watched.obj", box_of_width(30), 6);
    driver_run(&driver, 60);
    assert_near(shown_width(&driver), 30, 0);
    assert_string_equal(driver.app->hud.overlay.problem.message, "");
    assert_vec3_near(driver.app->view.request.frame.camera.position, camera.position, 0);
    driver_close(&driver);
}

static void watching_waits_for_the_write_to_finish(void **state) {
    (void)state;
    const char *path = scratch_box("written.obj", box_of_width(1), 6);
    Driver driver = watch(&path);
    // Every part of this file is a valid model.
    for (int width = 2; width < 12; width++) {
        FILE *file = fopen(path, "a");
        fprintf(file, "v %d 0 0\nf 1 3 -1\n", width);
        fclose(file);
        for (int i = 0; i < 6; i++) driver_frame(&driver, DRIVER_FRAME_SECONDS);
        assert_false(loader_is_busy(&driver.app->opener.loader));
        assert_near(shown_width(&driver), 1, 0);
    }
    driver_run(&driver, 60);
    assert_near(shown_width(&driver), 11, 0);
    driver_close(&driver);
}

static void watching_follows_a_writer_that_pauses(void **state) {
    (void)state;
    const char *path = scratch_box("paused.obj", box_of_width(1), 6);
    Driver driver = watch(&path);
    FILE *file = fopen(path, "a");
    fputs("v 5 0 0\nf 1 3", file);
    fflush(file);
    driver_run(&driver, 60);
    fputs(" -1\n", file);
    fclose(file);
    driver_run(&driver, 60);
    assert_near(shown_width(&driver), 5, 0);
    driver_close(&driver);
}

static void watching_outlives_a_bad_first_save(void **state) {
    (void)state;
    const char *path = scratch_text("unfinished.obj", bad_model);
    Driver driver = watch(&path);
    assert_false(driver.app->quitting.done);
    scratch_box("unfinished.obj", box_of_width(3), 6);
    driver_run(&driver, 60);
    assert_near(shown_width(&driver), 3, 0);
    driver_close(&driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_first_file_that_cannot_be_read_ends_with_status_1),
        cmocka_unit_test(a_bad_file_shows_its_message_and_keeps_the_model),
        cmocka_unit_test(a_folder_is_browsed_in_order_past_bad_files),
        cmocka_unit_test(a_folder_without_models_is_named),
        cmocka_unit_test(the_latest_request_wins),
        cmocka_unit_test(escape_cancels_a_load),
        cmocka_unit_test(escape_is_answered_at_once_though_the_reader_is_stuck),
        cmocka_unit_test(keys_typed_during_a_quick_load_are_for_the_new_model),
        cmocka_unit_test(a_clip_that_the_model_lacks_gets_a_warning),
        cmocka_unit_test(a_files_up_axis_is_not_printed_for_a_built_in_scene),
        cmocka_unit_test(reloading_leaves_nothing_on_the_heap),
        cmocka_unit_test(reloading_takes_an_edited_look_but_keeps_what_the_user_chose),
        cmocka_unit_test(a_slow_file_shows_a_bar_and_leaves_the_camera_live),
        cmocka_unit_test(watching_survives_renames_and_bad_saves_and_keeps_the_camera),
        cmocka_unit_test(watching_waits_for_the_write_to_finish),
        cmocka_unit_test(watching_follows_a_writer_that_pauses),
        cmocka_unit_test(watching_outlives_a_bad_first_save),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
