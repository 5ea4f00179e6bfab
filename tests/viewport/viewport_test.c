// One way to a picture: it is the same alone or among others, on any thread, and can be cancelled.
#include "base/memory.h"
#include "base/thread.h"
#include "support/program.h"
#include "viewport/viewport.h"

#include <string.h>

enum { WIDTH = 96, HEIGHT = 64 };

static void one_picture_and_a_frame_of_many_are_the_same_file(void **state) {
    (void)state;
    scratch_cuboid("box.obj");
    must_run("cp '%s/tests/fuzz/corpus/glb/animated.glb' .", SWOOP_SOURCE_DIR);
    static const char *const cases[] = {
        "box.obj --grid",
        "--scene wave --style solid",
        "--scene wave --style solid --engine ray",
        "--scene wave --style solid --projection orthographic --shadows",
        "--scene robot --detail auto",
        "--scene room",
        "animated.glb --ambient-occlusion",
    };
    // The frames are at -0.5, -0.25, 0 and 0.25 s. Time 0 is the pose in which a scene is prepared.
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        must_run("draw() { swoop %s --resolution 96,64 \"$@\"; }; "
                 "draw --animation-time=-0.5 --frames 4 --frame-rate 4 -o 'f{frame}.png' --depth-output "
                 "'f{frame}.pfm' && "
                 "draw -o a.png --depth-output a.pfm && cmp a.png f*2.png && cmp a.pfm f*2.pfm && "
                 "draw --animation-time 0.25 -o a.png --depth-output a.pfm && cmp a.png f*3.png && cmp a.pfm "
                 "f*3.pfm",
                 cases[i]);
}

typedef struct {
    Viewport *viewport;
    PreparedScene *prepared;
    FrameRequest request;
    Pixel pixels[WIDTH * HEIGHT];
    float depth[WIDTH * HEIGHT];
    bool drawn;
    Picked picked;
    Pick pick;
} Task;

static void open_wave(Task *task, Engine engine) {
    Error error;
    Settings settings = settings_default();
    settings.resolution[0] = WIDTH;
    settings.resolution[1] = HEIGHT;
    task->viewport = viewport_create(NULL, SIMD_AUTO, &error);
    task->prepared = viewport_open(&settings, &(OpenDef){0}, &error);
    assert_true(task->viewport && task->prepared);
    task->request = frame_request_from_settings(&settings, task->prepared, NULL);
    task->request.frame.look.style = STYLE_SOLID;
    task->request.frame.look.engine = engine;
    task->request.seconds = 0.3;
}

static void close_wave(Task *task) {
    viewport_destroy(task->viewport);
    prepared_scene_destroy(task->prepared);
}

static void pose_draw_and_pick(void *context) {
    Task *task = context;
    Error error;
    Picture picture = {.width = WIDTH, .height = HEIGHT, .pixels = task->pixels, .depth = task->depth};
    const Snapshot *snapshot = viewport_pose(task->viewport, task->prepared, &task->request, &error);
    task->drawn = viewport_draw(task->viewport, snapshot, &task->request, &picture, NULL, &error);
    task->picked =
        viewport_pick(task->viewport, snapshot, &task->request, WIDTH / 2, HEIGHT / 2, &task->pick, &error);
    snapshot_release(snapshot);
}

static void another_thread_poses_draws_and_picks_until_it_is_cancelled(void **state) {
    (void)state;
    for (Engine engine = 0; engine < ENGINE_COUNT; engine++) {
        Task here, there;
        open_wave(&here, engine);
        open_wave(&there, engine);
        Progress progress = {.cancelled = true};
        there.request.frame.progress = &progress;
        thread_join(thread_start(pose_draw_and_pick, &there));
        assert_false(there.drawn);
        assert_int_equal(there.picked, PICK_FAILED);

        progress.cancelled = false;
        Thread *thread = thread_start(pose_draw_and_pick, &there);
        pose_draw_and_pick(&here);
        thread_join(thread);
        assert_true(here.drawn && there.drawn);
        assert_memory_equal(here.pixels, there.pixels, sizeof here.pixels);
        assert_int_equal(there.picked, PICKED_SURFACE);
        Vec3 p = there.pick.position;
        assert_near(p.y, 30 + 4 * sin(radians(5 * (p.x - p.z + 0.3 * TICKS_PER_SECOND))), 0.05);
        close_wave(&here);
        close_wave(&there);
    }
}

static void the_camera_frames_the_models_that_are_shown_where_they_are_placed(void **state) {
    (void)state;
    Error error;
    scratch_cuboid("box.obj");
    const char *path = scratch_path("box.obj");
    Settings settings = settings_default();
    settings.files = &path;
    settings.file_count = 1;
    PreparedScene *prepared = viewport_open(&settings, &(OpenDef){0}, &error);
    PreparedModel *model = viewport_open_model(&settings, &(OpenDef){0}, &error);
    assert_true(prepared && model);
    Affine shift = affine_translation((Vec3){10, 0, 0});
    assert_true(prepared_scene_place(prepared, prepared_scene_add(prepared, model, &error), &shift));
    assert_near(frame_request_from_settings(&settings, prepared, NULL).frame.camera.focal_point.x, 6, 1e-6);
    assert_true(prepared_scene_hide(prepared, 1, true));
    assert_near(frame_request_from_settings(&settings, prepared, NULL).frame.camera.focal_point.x, 11, 1e-6);
    prepared_scene_destroy(prepared);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_picture_and_a_frame_of_many_are_the_same_file),
        cmocka_unit_test(another_thread_poses_draws_and_picks_until_it_is_cancelled),
        cmocka_unit_test(the_camera_frames_the_models_that_are_shown_where_they_are_placed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
