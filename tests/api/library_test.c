#include "api/swoop.h"
#include "base/thread.h"
#include "support/program.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = 20 };

// Seen by square_camera(), it covers the picture's top left quarter.
static const float square_positions[] = {-5, 0, 0, 0, 0, 0, 0, 5, 0, -5, 5, 0};
static const uint32_t square_indices[] = {0, 1, 2, 0, 2, 3};
static const uint8_t square_colors[] = {255, 51, 0, 255, 51, 0, 255, 51, 0, 255, 51, 0};
static const swoop_mesh square = {sizeof square,           .vertex_count = 4,   .positions = square_positions,
                                  .colors = square_colors, .triangle_count = 2, .indices = square_indices};

static bool square_camera(swoop_context *swoop) {
    return swoop_set_camera(swoop, (double[]){0, 0, 5}, (double[]){0, 0, 0}, (double[]){0, 1, 0}, 90);
}

static swoop_context *open_square(void) {
    swoop_context *swoop = swoop_create(2);
    assert_true(swoop_open_mesh(swoop, &square) && square_camera(swoop));
    assert_true(swoop_set(swoop, "shading", "unlit") && swoop_set(swoop, "background-color", "#0000ff") &&
                swoop_set(swoop, "anti-aliasing", "none"));
    return swoop;
}

static void arrays_are_drawn_into_the_callers_rows(void **state) {
    swoop_context *swoop = open_square();
    uint8_t rows[SIDE][4 * SIDE + 3]; // rows need not be aligned
    float depth[SIDE][SIDE];
    memset(rows, 7, sizeof rows);
    assert_true(swoop_render(swoop, SIDE, SIDE, rows[0], sizeof rows[0], depth[0]));
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            bool covered = x < SIDE / 2 && y < SIDE / 2;
            assert_memory_equal(rows[y] + 4 * x, covered ? "\xff\x33\x00\xff" : "\x00\x00\xff\xff", 4);
            assert_near(depth[y][x], covered ? 5 : INFINITY, 1e-5);
        }
        assert_memory_equal(rows[y] + 4 * SIDE, "\7\7\7", 3);
    }
    assert_true(swoop_set(swoop, "background-color", NULL) && swoop_set(swoop, "grid", "true"));
    assert_true(swoop_render(swoop, SIDE, SIDE, rows[0], sizeof rows[0], NULL));
    assert_memory_equal(rows[0] + 4 * (SIDE - 1), "\x33\x33\x33\xff", 4);
    assert_true(swoop_render(swoop, SIDE, SIDE, NULL, 0, depth[0]));
    swoop_destroy(swoop);
}

static void the_bounds_follow_the_animation(void **state) {
    (void)state;
    static const char scene[] = "{\"swoop-scene\": 1, \"groups\": {\"box\": [{\"primitive\": \"cube\"}]},"
                                " \"objects\": [{\"group\": \"box\", \"drift\": [3, 0, 0]}]}";
    swoop_context *swoop = swoop_create(1);
    double start[6] = {0}, later[6] = {0};
    assert_true(swoop_open_memory(swoop, scene, strlen(scene), "drift.json") &&
                swoop_get_bounds(swoop, start));
    assert_true(swoop_set(swoop, "animation-time", "2") && swoop_get_bounds(swoop, later));
    for (int i = 0; i < 6; i++) assert_near(later[i], start[i] + (i % 3 == 0 ? 6 : 0), 1e-12);
    assert_true(swoop_set(swoop, "animation-time", NULL) && swoop_get_bounds(swoop, later));
    assert_near(later[0], start[0], 0);
    const double beside[16] = {1, 0, 0, -90, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    assert_true(swoop_place_model(swoop, swoop_add_mesh(swoop, &square), beside));
    assert_true(swoop_set(swoop, "animation-time", "2") && swoop_get_bounds(swoop, later));
    assert_near(later[0], -95, 1e-6);
    assert_near(later[3], start[3] + 6, 1e-6);
    swoop_destroy(swoop);
}

static void a_file_gives_the_programs_picture(void **state) {
    scratch_cuboid("box.obj");
    must_run("swoop box.obj --up z --edges --resolution %d,%d --output box.png", SIDE, SIDE);
    Pixel *expected = scratch_read_png("box.png", SIDE, SIDE);

    swoop_context *swoop = swoop_create(0);
    uint8_t rgba[SIDE * SIDE][4];
    double bounds[6] = {0};
    assert_true(swoop_set(swoop, "up", "z") && swoop_set(swoop, "edges", "true"));
    assert_true(swoop_open_file(swoop, scratch_path("box.obj")) && swoop_get_bounds(swoop, bounds));
    assert_true(bounds[0] == 0 && bounds[4] == 4 && bounds[5] == 6);
    assert_true(swoop_render(swoop, SIDE, SIDE, rgba[0], 0, NULL));
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_int_equal(pixel_from_bytes(rgba[i][0], rgba[i][1], rgba[i][2], rgba[i][3]), expected[i]);
    free(expected);
    swoop_destroy(swoop);
}

static void memory_opens_with_its_warnings(void **state) {
    static const char obj[] = "mtllib absent.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    swoop_context *swoop = swoop_create(1);
    assert_true(swoop_open_memory(swoop, obj, strlen(obj), scratch_path("model.obj")));
    assert_contains(swoop_warning(swoop, 0), "absent.mtl");
    assert_null(swoop_warning(swoop, 100));
    swoop_destroy(swoop);
}

#define assert_refused(call, cause) assert_contains((call) ? "success" : swoop_error(swoop), cause)

static void failures_are_messages_and_change_nothing(void **state) {
    swoop_context *swoop = swoop_create(1);
    uint8_t rgba[SIDE * SIDE][4];
    assert_refused(swoop_render(swoop, SIDE, SIDE, rgba[0], 0, NULL), "no model is open");
    swoop_destroy(swoop);

    swoop = open_square();
    swoop_mesh short_of_vertices = square, unsized = square;
    short_of_vertices.vertex_count = 3;
    unsized.struct_size = 0;
    assert_refused(swoop_open_mesh(swoop, &short_of_vertices), "triangle 1 uses vertex 3");
    assert_refused(swoop_open_mesh(swoop, &unsized), "struct_size");
    assert_refused(swoop_open_file(swoop, scratch_path("absent\033.stl")), "absent?.stl");
    assert_refused(swoop_set(swoop, "shadng", "flat"), "did you mean shading?");
    assert_refused(swoop_set(swoop, "shading", "shiny"), "shading: expected auto");
    assert_refused(swoop_set(swoop, "output", "a.png"), "only the program");
    assert_refused(swoop_set_camera(swoop, (double[]){NAN, 0, 0}, NULL, NULL, 0), "finite");
    assert_refused(swoop_render(swoop, 0, SIDE, rgba[0], 0, NULL), "1 to 16384");
    assert_refused(swoop_render(swoop, SIDE, SIDE, rgba[0], SIDE, NULL), "stride");
    assert_true(swoop_set(swoop, "animation-indices", "2"));
    assert_refused(swoop_render(swoop, SIDE, SIDE, rgba[0], 0, NULL), "there is no clip 2");
    assert_true(swoop_set(swoop, "animation-indices", NULL));
    assert_true(swoop_render(swoop, SIDE, SIDE, rgba[0], 0, NULL));
    assert_memory_equal(rgba[0], "\xff\x33\x00\xff", 4);
    swoop_destroy(swoop);
}

static void a_newer_callers_mesh_opens_unless_it_uses_new_fields(void **state) {
    struct {
        swoop_mesh known;
        const void *added;
    } newer = {square, NULL};
    newer.known.struct_size = sizeof newer;
    swoop_context *swoop = swoop_create(1);
    assert_true(swoop_open_mesh(swoop, &newer.known));
    newer.added = &newer;
    assert_refused(swoop_open_mesh(swoop, &newer.known), "newer libswoop");
    swoop_destroy(swoop);
}

typedef struct {
    const char *colour;
    uint8_t rgba[SIDE * SIDE][4];
    bool ok;
} Job;

static void draw_job(void *context) {
    Job *job = context;
    swoop_context *swoop = swoop_create(2);
    swoop_mesh plain = square;
    plain.colors = NULL;
    job->ok = swoop_set(swoop, "color", job->colour) && swoop_set(swoop, "shading", "unlit");
    for (int i = 0; i < 20 && job->ok; i++)
        job->ok = swoop_open_mesh(swoop, &plain) && square_camera(swoop) &&
                  swoop_render(swoop, SIDE, SIDE, job->rgba[0], 0, NULL);
    swoop_destroy(swoop);
}

static void contexts_on_different_threads_are_independent(void **state) {
    Job red = {.colour = "1,0,0"}, green = {.colour = "0,1,0"};
    Thread *thread = thread_start(draw_job, &red);
    draw_job(&green);
    thread_join(thread);
    assert_true(red.ok && green.ok);
    assert_memory_equal(red.rgba[SIDE + 1], "\xff\x00\x00\xff", 4);
    assert_memory_equal(green.rgba[SIDE + 1], "\x00\xff\x00\xff", 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(arrays_are_drawn_into_the_callers_rows),
                                       cmocka_unit_test(the_bounds_follow_the_animation),
                                       cmocka_unit_test(a_file_gives_the_programs_picture),
                                       cmocka_unit_test(memory_opens_with_its_warnings),
                                       cmocka_unit_test(failures_are_messages_and_change_nothing),
                                       cmocka_unit_test(a_newer_callers_mesh_opens_unless_it_uses_new_fields),
                                       cmocka_unit_test(contexts_on_different_threads_are_independent)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
