// What a frame gives besides colour and depth: part ids and normals.
#include "base/memory.h"
#include "support/set.h"

enum { SIDE = 150, PIXELS = SIDE * SIDE, MIDDLE = SIDE / 2 * SIDE + SIDE / 2 };

typedef struct {
    Pixel pixels[PIXELS];
    float depth[PIXELS], normals[PIXELS][3];
    uint32_t part_ids[PIXELS];
} Outputs;

static Outputs *draw_all(Set *set) {
    Outputs *outputs = memory_array(1, sizeof *outputs);
    memset(outputs, 0xff, sizeof *outputs);
    Picture picture = {SIDE,
                       SIDE,
                       outputs->pixels,
                       .depth = outputs->depth,
                       .part_ids = outputs->part_ids,
                       .normals = outputs->normals[0]};
    Error error;
    Renderer *renderer = renderer_create(NULL, SIMD_AUTO, &error);
    assert_true(renderer_draw(renderer, set_snapshot(set, NULL), &set->def, &picture, NULL, &error));
    renderer_destroy(renderer);
    return outputs;
}

static void assert_normal(const Outputs *outputs, int pixel, Vec3 expected, double tolerance) {
    assert_near(vec3_distance(vec3_from_floats(outputs->normals[pixel]), expected), 0, tolerance);
}

static void a_ball_has_its_own_normals_in_the_scene_s_axes(void **state) {
    (void)state;
    Set set = set_create(SIDE, SIDE);
    set_add(&set, shape_ball((Vec3){0, 0, 0}, 2, 60), material_default());
    set.def.camera.position = (Vec3){6, 5, -4};
    for (int variant = 0; variant < 3; variant++) {
        set.def.anti_aliased = variant == 1;
        set.def.look.projection = variant == 2 ? PROJECTION_ORTHOGRAPHIC : PROJECTION_PERSPECTIVE;
        Outputs *outputs = draw_all(&set);
        int covered = 0;
        for (int i = 0; i < PIXELS; i++) {
            Pick pick;
            bool hit = isfinite(outputs->depth[i]);
            covered += hit;
            assert_int_equal(outputs->part_ids[i], hit);
            if (!hit) assert_normal(outputs, i, (Vec3){0, 0, 0}, 0);
            if (hit && i % 401 == 0 && set_pick(&set, i % SIDE, i / SIDE, &pick))
                assert_normal(outputs, i, vec3_normalize(pick.position), 0.01);
        }
        assert_true(covered > 4000);
        // Asking for them changes nothing else.
        Photo photo = set_shoot(&set);
        assert_memory_equal(photo.pixels, outputs->pixels, sizeof outputs->pixels);
        assert_memory_equal(photo.depth, outputs->depth, sizeof outputs->depth);
        photo_release(&photo);
        free(outputs);
    }
    set_destroy(&set);
}

static void glass_is_a_part_and_what_is_clear_is_not(void **state) {
    (void)state;
    Set set = set_create_flat(SIDE, SIDE);
    Vec3 right = {20, 0, 0}, up = {0, 20, 0};
    set_add(&set, shape_square((Vec3){75, -75, 0}, (Vec3){70, 0, 0}, (Vec3){0, 70, 0}), material_default());
    set_add(&set, shape_square((Vec3){75, -75, 50}, (Vec3){20, 0, 20}, up), paint((Colour){1, 0, 0, 0.5F}));
    set_add(&set, shape_square((Vec3){30, -75, 50}, right, up), paint((Colour){1, 0, 0, 0}));
    Outputs *outputs = draw_all(&set);
    assert_int_equal(outputs->part_ids[MIDDLE], 2);
    assert_normal(outputs, MIDDLE, vec3_normalize((Vec3){-1, 0, 1}), 0.005);
    assert_int_equal(outputs->part_ids[MIDDLE - 45], 1);
    assert_normal(outputs, MIDDLE - 45, (Vec3){0, 0, 1}, 0.005);
    assert_int_equal(outputs->part_ids[0], 0);
    free(outputs);
    set_destroy(&set);
}

static void a_cut_has_the_normal_of_its_plane_and_a_point_faces_the_eye(void **state) {
    (void)state;
    Set set = set_create_flat(SIDE, SIDE);
    set_add(&set, shape_ball((Vec3){75, -75, 0}, 30, 20), material_default());
    set_add(&set, shape_from(PRIMITIVE_POINTS, &(Vec3){10.5, -0.5, -100}, 1), material_default());
    set.def.section = (Section){{0.6, 0, 0.8}, 45};
    Outputs *outputs = draw_all(&set);
    assert_int_equal(outputs->part_ids[MIDDLE], 1);
    assert_normal(outputs, MIDDLE, set.def.section.normal, 1e-5);
    assert_int_equal(outputs->part_ids[10], 2);
    assert_normal(outputs, 10, (Vec3){0, 0, 1}, 1e-5);
    free(outputs);
    set_destroy(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_has_its_own_normals_in_the_scene_s_axes),
        cmocka_unit_test(glass_is_a_part_and_what_is_clear_is_not),
        cmocka_unit_test(a_cut_has_the_normal_of_its_plane_and_a_point_faces_the_eye),
    };
    return run_with_every_engine(tests);
}
