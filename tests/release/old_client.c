// A program written for 0.1.0: it sees only a frozen copy of that swoop.h, and links today's libswoop.so.0.
#include <swoop.h>

#include "support/test.h"

#include <math.h>
#include <string.h>

enum { SIDE = 17, CENTRE = SIDE * SIDE / 2 };

static const float corners[] = {-1, -1, 2, 1, -1, 2, 1, 1, 2, -1, 1, 2};
static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
static const double eye[] = {0, 0, 12}, focal_point[] = {0, 0, 2}, view_up[] = {0, 1, 0};

static int create(void **state) {
    *state = swoop_create(2);
    return *state ? 0 : -1;
}

static int destroy(void **state) {
    swoop_destroy(*state);
    swoop_destroy(NULL);
    return 0;
}

static void a_mesh_is_drawn_into_the_callers_rows(void **state) {
    swoop_context *swoop = *state;
    const float normals[] = {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1};
    const uint8_t colours[] = {200, 100, 50, 200, 100, 50, 200, 100, 50, 200, 100, 50};
    // By position, which holds the order of the fields.
    swoop_mesh mesh = {sizeof mesh, 4, corners, normals, colours, 2, indices};
    assert_true(swoop_open_mesh(swoop, &mesh));
    assert_true(swoop_set_camera(swoop, eye, focal_point, view_up, 30));
    assert_true(swoop_set(swoop, "shading", "unlit") && swoop_set(swoop, "background-color", "#010203"));

    uint8_t rows[SIDE][SIDE + 1][4];
    float depth[SIDE * SIDE];
    memset(rows, 7, sizeof rows);
    assert_true(swoop_render(swoop, SIDE, SIDE, &rows[0][0][0], sizeof rows[0], depth));
    assert_memory_equal(rows[SIDE / 2][SIDE / 2], ((uint8_t[]){200, 100, 50, 255}), 4);
    assert_memory_equal(rows[0][0], ((uint8_t[]){1, 2, 3, 255}), 4);
    assert_memory_equal(rows[0][SIDE], ((uint8_t[]){7, 7, 7, 7}), 4);
    assert_near(depth[CENTRE], 10, 1e-4);
    assert_true(isinf(depth[0]));

    uint8_t packed[SIDE * SIDE][4];
    assert_true(swoop_set(swoop, "background-color", NULL) && swoop_set_camera(swoop, NULL, NULL, NULL, 0));
    assert_true(swoop_render(swoop, SIDE, SIDE, &packed[0][0], 0, NULL));
    assert_memory_equal(packed[0], ((uint8_t[]){51, 51, 51, 255}), 4);
    assert_memory_equal(packed[CENTRE], ((uint8_t[]){200, 100, 50, 255}), 4);
}

static void points_and_unindexed_triangles_open(void **state) {
    swoop_context *swoop = *state;
    double bounds[6];
    assert_true(swoop_open_mesh(swoop, &(swoop_mesh){sizeof(swoop_mesh), 4, corners, NULL, NULL, 0, NULL}));
    assert_true(swoop_open_mesh(swoop, &(swoop_mesh){sizeof(swoop_mesh), 3, corners, NULL, NULL, 1, NULL}));
    assert_true(swoop_get_bounds(swoop, bounds));
    for (int i = 0; i < 6; i++) assert_near(bounds[i], ((double[]){-1, -1, 2, 1, 1, 2})[i], 1e-6);
}

static void files_open_with_their_warnings_and_errors(void **state) {
    swoop_context *swoop = *state;
    assert_string_equal(swoop_error(swoop), "");
    assert_true(swoop_open_file(swoop, SWOOP_SOURCE_DIR "/tests/release/models/moving.gltf"));
    assert_null(swoop_warning(swoop, 0));
    assert_false(swoop_open_file(swoop, "absent.obj"));
    assert_non_null(strstr(swoop_error(swoop), "absent.obj"));

    float depth[SIDE * SIDE];
    assert_true(swoop_set(swoop, "animation-indices", "1") && swoop_set(swoop, "animation-time", "1"));
    assert_true(swoop_set_camera(swoop, eye, focal_point, view_up, 0));
    assert_true(swoop_render(swoop, SIDE, SIDE, NULL, 0, depth));
    assert_near(depth[CENTRE], 14, 1e-4);
    assert_false(swoop_render(swoop, 0, SIDE, NULL, 0, depth));

    static const char obj[] = "mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n";
    assert_true(swoop_open_memory(swoop, obj, sizeof obj - 1, "model.obj"));
    assert_non_null(swoop_warning(swoop, 0));
    assert_non_null(strstr(swoop_warning(swoop, 0), "absent.mtl"));
    assert_null(swoop_warning(swoop, 100));
}

static void every_option_is_set_and_reset(void **state) {
    swoop_context *swoop = *state;
    static const char *const options[][2] = {
        {"cell-size", "2"},
        {"vertical-scale", "2"},
        {"drape", "a.png"},
        {"max-size", "1"},
        {"camera-position", "1,2,3"},
        {"camera-focal-point", "0,0,0"},
        {"camera-view-up", "0,0,1"},
        {"camera-view-angle", "40"},
        {"view", "iso"},
        {"up", "+Z"},
        {"projection", "angular"},
        {"camera-orthographic", "true"},
        {"engine", "span"},
        {"shading", "sun"},
        {"style", "points"},
        {"edges", "true"},
        {"color", "1,0,0"},
        {"background-color", "white"},
        {"no-background", "true"},
        {"backface-type", "auto"},
        {"anti-aliasing", "none"},
        {"ambient-occlusion", "true"},
        {"shadows", "false"},
        {"detail", "auto"},
        {"point-size", "2"},
        {"light-intensity", "2"},
        {"grid", "true"},
        {"axis", "true"},
        {"section", "1,0,0,0"},
        {"animation-time", "1"},
        {"animation-indices", "0"},
    };
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        if (!swoop_set(swoop, options[i][0], options[i][1]) || !swoop_set(swoop, options[i][0], NULL))
            fail_msg("%s: %s", options[i][0], swoop_error(swoop));
    assert_false(swoop_set(swoop, "no-such-option", "1"));
    assert_false(swoop_set(swoop, "engine", "no-such-engine"));
    assert_int_equal(strspn(swoop_version(), "0123456789."), strlen(swoop_version()));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_mesh_is_drawn_into_the_callers_rows, create, destroy),
        cmocka_unit_test_setup_teardown(points_and_unindexed_triangles_open, create, destroy),
        cmocka_unit_test_setup_teardown(files_open_with_their_warnings_and_errors, create, destroy),
        cmocka_unit_test_setup_teardown(every_option_is_set_and_reset, create, destroy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
