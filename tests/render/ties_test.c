// Surfaces that coincide, or nearly, and precision beside things that are far away.
#include "support/set.h"

static const Colour red = {1, 0, 0, 1}, green = {0, 1, 0, 1};
static const Vec3 right = {3, 0, 1}, up = {0, 3, -0.5};

static void assert_only_green(Set *set) {
    Photo photo = set_shoot(set);
    int seen = 0;
    for (int y = 0; y < photo.height; y++)
        for (int x = 0; x < photo.width; x++) {
            assert_int_equal(photo_pixel(&photo, x, y) >> 16 & 255, 0);
            seen += photo_pixel(&photo, x, y) == pixel_from_colour(green);
        }
    assert_true(seen > 1000);
    photo_release(&photo);
    set_destroy(set);
}

static void of_coplanar_faces_the_later_wins(void **state) {
    Set set = set_create(200, 150);
    set_add(&set, shape_square((Vec3){0, 0, 0}, vec3_scale(right, 0.5), vec3_scale(up, 0.5)), paint(red));
    set_add(&set, shape_square((Vec3){0, 0, 0}, right, up), paint(green));
    assert_only_green(&set);
}

static void of_doubled_faces_the_one_that_faces_the_eye_wins(void **state) {
    Set set = set_create(200, 150);
    set_add(&set, shape_square((Vec3){0, 0, 0}, right, up), paint(green));
    set_add(&set, shape_square((Vec3){0, 0, 0}, vec3_scale(right, -0.9), vec3_scale(up, 0.9)), paint(red));
    assert_only_green(&set);
}

static void a_sheet_just_in_front_wins_even_beside_a_far_point(void **state) {
    for (Projection projection = 0; projection <= PROJECTION_ORTHOGRAPHIC; projection++) {
        Set set = set_create(100, 80);
        set.def.look.projection = projection;
        set_add(&set, shape_square((Vec3){0, 0, 0.0005}, right, up), paint(green));
        set_add(&set, shape_square((Vec3){0, 0, 0}, vec3_scale(right, 0.9), vec3_scale(up, 0.9)), paint(red));
        set_add(&set, shape_square((Vec3){1e6, 0, 3e6}, right, up), paint(red));
        Photo photo = set_shoot(&set);
        for (int x = 41; x < 60; x++)
            assert_true(photo_depth(&photo, x, 40) < photo_depth(&photo, x - 1, 40));
        photo_release(&photo);
        assert_only_green(&set);
    }
}

static void a_fine_mask_keeps_its_coverage_at_a_distance(void **state) {
    static Pixel wires[512 * 512];
    for (int i = 0; i < 512 * 512; i++) wires[i] = i % 4 ? 0 : 0xffffffff;
    Set set = set_create(64, 64);
    set.def.anti_aliased = true;
    Material material = paint(green);
    material.alpha_mode = ALPHA_MASK;
    material.alpha_cutoff = 0.5F;
    material.maps[MAP_BASE].texture = set_add_texture(&set, (TextureDef){wires, 512, 512});
    set_add(&set, shape_square((Vec3){0, 0, 0}, (Vec3){3, 0, 0}, (Vec3){0, 3, 0}), material);
    Photo photo = set_shoot(&set);
    double sum = 0;
    for (int i = 0; i < 16 * 16; i++) sum += photo_pixel(&photo, 24 + i % 16, 24 + i / 16) >> 8 & 255;
    assert_near(sum / (16 * 16 * 255), 0.25, 0.06);
    photo_release(&photo);
    set_destroy(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(of_coplanar_faces_the_later_wins),
        cmocka_unit_test(of_doubled_faces_the_one_that_faces_the_eye_wins),
        cmocka_unit_test(a_sheet_just_in_front_wins_even_beside_a_far_point),
        cmocka_unit_test(a_fine_mask_keeps_its_coverage_at_a_distance),
    };
    return run_with_every_engine(tests);
}
