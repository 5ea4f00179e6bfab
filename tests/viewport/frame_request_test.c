// The camera that the settings choose, and a view printed back as flags.

#include "base/memory.h"
#include "render/frame/view.h"
#include "settings/arguments.h"
#include "support/program.h"
#include "viewport/viewport.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    char line[sizeof(RequestFlags)];
    const char *files[64];
    Settings settings;
    PreparedScene *prepared;
    FrameRequest request;
} Opened;

// `file` may be NULL. The flags are separated by spaces.
static void open_with(Opened *opened, const char *file, const char *flags) {
    const char *words[COUNT_OF(opened->files)] = {file};
    size_t count = file != NULL;
    snprintf(opened->line, sizeof opened->line, "%s", flags);
    for (char *word = strtok(opened->line, " "); word; word = strtok(NULL, " ")) words[count++] = word;
    Error error;
    opened->settings = settings_default();
    if (!arguments_apply(&opened->settings, words, count, opened->files, &error))
        fail_msg("%s", error.message);
    Scene *scene = viewport_load(&opened->settings, &(OpenDef){0}, &error);
    assert_non_null(scene);
    opened->prepared = viewport_prepare(scene, &opened->settings, &(OpenDef){0}, &error);
    assert_non_null(opened->prepared);
    opened->request = frame_request_from_settings(&opened->settings, opened->prepared, NULL);
}

static void close_opened(Opened *opened) { prepared_scene_destroy(opened->prepared); }

// How far out the model's corners lie in the picture: 0 at its centre and 1 at its edge.
static double spread(const Opened *opened, const Camera *camera) {
    const FrameRequest *request = &opened->request;
    Error error;
    const Snapshot *snapshot = prepared_scene_snapshot(opened->prepared, NULL, &error);
    Scene *scene = snapshot_extract(snapshot, NULL, &error);
    View view = view_create(camera, request->frame.look.projection, request->width, request->height,
                            opened->prepared->bounds);
    double furthest = 0;
    for (size_t i = 0; i < 3 * scene->meshes[0].primitive_count; i++) {
        Vec3 p =
            view_project(&view, affine_point(&view.from_scene, placed_corner(scene, 0, i / 3, (int)(i % 3))));
        furthest =
            fmax(furthest, fmax(fabs(2 * p.x / request->width - 1), fabs(2 * p.y / request->height - 1)));
    }
    scene_destroy(scene);
    snapshot_release(snapshot);
    return furthest;
}

// Enough triangles for a tree of clusters, far from the origin.
static const char *write_soup(void) {
    Bytes obj = {0};
    Random random = {7};
    for (int i = 0; i < 9000; i++) {
        double x = random_between(&random, -3, 3), y = random_between(&random, -1, 1);
        bytes_print(&obj, "v %.4f %.4f %.4f\n%s", 5e5 + x, x / 2 + y, random_between(&random, 0, 2),
                    i % 3 == 2 ? "f -3 -2 -1\n" : "");
    }
    const char *path = scratch_write("soup.obj", obj.data, obj.size);
    free(obj.data);
    return path;
}

static void the_model_just_fills_the_picture(void **state) {
    static const char *const cases[] = {"",
                                        "--view top --up +Z",
                                        "--view left --resolution 100,900",
                                        "--view iso --camera-orthographic",
                                        "--camera-view-angle 70 --camera-view-up 1,1,0",
                                        "--camera-focal-point 500002,1,1"};
    const char *soup = write_soup();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Opened opened;
        open_with(&opened, soup, cases[i]);
        assert_near(spread(&opened, &opened.request.frame.camera), 0.9, 1e-4);
        close_opened(&opened);
    }
}

static void a_turntable_keeps_the_model_in_the_picture(void **state) {
    Opened opened;
    open_with(&opened, write_soup(), "--turntable --view left --resolution 100,100");
    for (int angle = 0; angle < 360; angle += 7) {
        Camera turned = camera_turned(&opened.request.frame.camera, radians(angle));
        assert_true(spread(&opened, &turned) < 1);
    }
    close_opened(&opened);
}

static void named_views_look_along_the_axes(void **state) {
    static const struct {
        const char *flags;
        Vec3 forward, up;
    } cases[] = {{"--view front", {0, 0, -1}, {0, 1, 0}},
                 {"--view right", {-1, 0, 0}, {0, 1, 0}},
                 {"--view top", {0, -1, 0}, {0, 0, -1}},
                 {"--view front --up +Z", {0, 1, 0}, {0, 0, 1}},
                 {"--camera-position 9,9,9 --view top --up +Z", {0, 0, -1}, {0, 1, 0}},
                 {"--camera-position 1,2,3", {0, 0, -1}, {0, 1, 0}}}; // from the very centre
    scratch_cuboid("box.obj");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Opened opened;
        open_with(&opened, scratch_path("box.obj"), cases[i].flags);
        CameraAxes axes = camera_axes(&opened.request.frame.camera);
        assert_near(vec3_distance(axes.forward, cases[i].forward), 0, 1e-12);
        assert_near(vec3_distance(axes.up, cases[i].up), 0, 1e-12);
        assert_true(camera_distance(&opened.request.frame.camera) > 0);
        close_opened(&opened);
    }
}

static RequestFlags flags_of(const Opened *opened) {
    return frame_request_to_flags(&opened->request, &opened->settings, opened->prepared->scene);
}

static void a_plain_view_prints_only_the_camera_and_the_time(void **state) {
    Opened opened;
    open_with(&opened, NULL, "");
    opened.request.frame.camera = (Camera){{1, 2.5, 3}, {0, -0.0, 0.1}, {0, 1, 0}, 45};
    opened.request.seconds = 0.25;
    assert_string_equal(flags_of(&opened).text,
                        "--camera-position=1,2.5,3 --camera-focal-point=0,0,0.1 --camera-view-up=0,1,0 "
                        "--camera-view-angle=45 --animation-time=0.25");
    opened.settings.drape = "my map's.png";
    assert_contains(flags_of(&opened).text, " --drape='my map'\\''s.png'");
    close_opened(&opened);
}

static void printed_flags_give_the_same_shot(void **state) {
    Opened first, second;
    open_with(&first, NULL, "--scene room --color #336699 --no-background --point-size 1.1 --grid");
    FrameRequest *request = &first.request;
    request->frame.camera = camera_turned(&request->frame.camera, 1);
    look_choose_engine(&request->frame.look, ENGINE_SPAN);
    request->frame.look.style = STYLE_EDGES;
    request->frame.section = (Section){{0.1, 0.2, 1.0 / 3}, 2};
    request->width = 333;
    request->grid = false;
    RequestFlags flags = flags_of(&first);
    assert_contains(flags.text, "--grid=false"); // it may have come from the config file

    open_with(&second, NULL, flags.text);
    const FrameDef *a = &request->frame, *b = &second.request.frame;
    assert_near(vec3_distance(a->camera.position, b->camera.position), 0, 0);
    assert_near(vec3_distance(a->section.normal, b->section.normal), 0, 0);
    assert_true(b->look.engine == ENGINE_SPAN && b->look.projection == PROJECTION_PERSPECTIVE);
    assert_true(b->look.style == STYLE_EDGES && b->look.background.a == 0 && b->point_size == a->point_size);
    assert_int_equal(pixel_from_colour(b->colour), 0xff336699);
    assert_int_equal(second.settings.scene, BUILTIN_ROOM);
    assert_int_equal(second.request.width, 333);
    assert_string_equal(flags_of(&second).text, flags.text);
    close_opened(&first);
    close_opened(&second);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_model_just_fills_the_picture),
                                       cmocka_unit_test(a_turntable_keeps_the_model_in_the_picture),
                                       cmocka_unit_test(named_views_look_along_the_axes),
                                       cmocka_unit_test(a_plain_view_prints_only_the_camera_and_the_time),
                                       cmocka_unit_test(printed_flags_give_the_same_shot)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
