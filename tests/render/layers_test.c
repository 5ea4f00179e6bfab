// Pixels that mix or miss surfaces: transparency, masks, anti-aliasing and sections. And picking.
#include "support/set.h"

enum { SIDE = 101, MIDDLE = 50 };

static const Colour white = {1, 1, 1, 1}, blue = {0, 0, 1, 1};
static const Vec3 right = {3, 0, 0}, up = {0, 3, 0};

static void crossing_panes_blend_in_the_right_order_on_both_sides(void **state) {
    (void)state;
    for (int first = 0; first < 2; first++) {
        Set set = set_create(SIDE, SIDE);
        set.def.look.background = blue;
        for (int i = 0; i < 2; i++)
            set_add(&set, shape_square((Vec3){0}, (Vec3){3, 0, i == first ? 2 : -2}, up),
                    paint(i == first ? (Colour){1, 0, 0, 0.6F} : (Colour){0, 1, 0, 0.4F}));
        Photo photo = set_shoot(&set);
        assert_pixel(photo_pixel(&photo, 65, MIDDLE), ((Colour){0.6F, 0.16F, 0.24F, 1}), 0.6);
        assert_pixel(photo_pixel(&photo, 35, MIDDLE), ((Colour){0.36F, 0.4F, 0.24F, 1}), 0.6);
        photo_release(&photo);
        set_destroy(&set);
    }
}

static void no_layer_is_dropped_however_many_there_are(void **state) {
    (void)state;
    Set set = set_create(16, 16);
    for (int i = 0; i < 100; i++)
        set_add(&set, shape_square((Vec3){0, 0, i * 37 % 100 / 50.0}, right, up),
                paint((Colour){0, 0, 0, 2 / 255.0F}));
    set_add(&set, shape_square((Vec3){0, 0, -1}, right, up), paint(white));
    Photo photo = set_shoot(&set);
    float light = powf(253 / 255.0F, 100);
    assert_pixel(photo_pixel(&photo, 8, 8), ((Colour){light, light, light, 1}), 0.6);
    photo_release(&photo);
    set_destroy(&set);
}

static void a_decal_in_the_plane_of_a_wall_leaves_no_hole(void **state) {
    (void)state;
    Set set = set_create(SIDE, SIDE);
    set_add(&set, shape_square((Vec3){0}, right, up), paint((Colour){1, 0, 0, 0.4F}));
    set_add(&set, shape_square((Vec3){0}, right, up), paint(blue));
    Photo photo = set_shoot(&set);
    assert_pixel(photo_pixel(&photo, MIDDLE, MIDDLE), ((Colour){0.4F, 0, 0.6F, 1}), 0.6);
    photo_release(&photo);
    set_destroy(&set);
}

static void a_mask_cuts_colour_depth_and_picks_alike(void **state) {
    (void)state;
    Set set = set_create(SIDE, SIDE);
    Material leaf = paint(white);
    leaf.alpha_mode = ALPHA_MASK;
    leaf.alpha_cutoff = 0.5F;
    leaf.maps[MAP_BASE].texture =
        set_add_texture(&set, (TextureDef){(Pixel[]){0x7000ff00, 0x9000ff00}, 2, 1, .wrap_u = WRAP_CLAMP});
    uint32_t wall = set_add(&set, shape_square((Vec3){0, 0, -1}, right, up), paint(blue));
    uint32_t front = set_add(&set, shape_square((Vec3){0}, right, up), leaf);
    Photo photo = set_shoot(&set);
    assert_int_equal(photo_pixel(&photo, 40, MIDDLE), 0xff0000ff);
    assert_int_equal(photo_pixel(&photo, 60, MIDDLE), 0xff00ff00);
    assert_near(photo_depth(&photo, 40, MIDDLE), 11, 1e-4);
    assert_near(photo_depth(&photo, 60, MIDDLE), 10, 1e-4);
    Pick pick;
    assert_true(set_pick(&set, 40, MIDDLE, &pick));
    assert_int_equal(pick.instance, wall);
    assert_true(set_pick(&set, 60, MIDDLE, &pick));
    assert_int_equal(pick.instance, front);
    assert_near(pick.position.x, 10 * 10 * tan(radians(22.5)) / 50.5, 1e-4);
    assert_false(set_pick(&set, 0, 0, &pick));
    photo_release(&photo);
    set_destroy(&set);
}

static void anti_aliased_edges_keep_their_colour_on_a_transparent_background(void **state) {
    (void)state;
    Set set = set_create_flat(40, 40);
    set.def.anti_aliased = true;
    set.def.look.background = (Colour){0, 1, 0, 0};
    set_add(&set, shape_from(PRIMITIVE_TRIANGLES, (Vec3[]){{3, -4, 0}, {36, -9, 0}, {11, -37, 0}}, 3),
            paint((Colour){1, 0, 0.2F, 1}));
    Photo photo = set_shoot(&set);
    double area = 0;
    int partial = 0;
    for (int i = 0; i < 40 * 40; i++) {
        uint32_t alpha = photo.pixels[i] >> 24;
        if (alpha) assert_int_equal(photo.pixels[i] & 0xffffff, 0xff0033);
        area += alpha / 255.0;
        partial += alpha > 0 && alpha < 255;
    }
    assert_near(area, (33 * 33 - 5 * 8) / 2.0, 1.5);
    assert_true(partial > 80);

    set.def.anti_aliased = false;
    Photo centres = set_shoot(&set);
    assert_memory_equal(photo.depth, centres.depth, sizeof(float[40][40]));
    photo_release(&photo);
    photo_release(&centres);
    set_destroy(&set);
}

static void a_section_fills_the_cut_and_keeps_the_other_side(void **state) {
    (void)state;
    for (Projection projection = 0; projection <= PROJECTION_ORTHOGRAPHIC; projection++) {
        Set set = set_create(SIDE, SIDE);
        set.def.look.projection = projection;
        set.def.look.backface = BACKFACE_HIDDEN;
        set_add(&set, shape_ball((Vec3){0}, 3, 32), paint(blue));

        set.def.section = (Section){{0, 0, 2}, 2};
        Photo cut = set_shoot(&set);
        assert_near(photo_depth(&cut, MIDDLE, MIDDLE), 9, 0.01);
        assert_true((photo_pixel(&cut, MIDDLE, MIDDLE) & 255) > 100);
        assert_int_equal(photo_pixel(&cut, MIDDLE, MIDDLE) >> 8, 0xff0000); // the cap is the ball's blue

        set.def.section = (Section){{1, 0, 0}, 0.5};
        Photo side = set_shoot(&set);
        assert_int_equal(photo_pixel(&side, MIDDLE, MIDDLE), 0xff0000ff);
        assert_near(photo_depth(&side, MIDDLE, MIDDLE), 7, 0.01);
        assert_true(isinf(photo_depth(&side, 65, MIDDLE)));

        set.def.section = (Section){{0, 0, -1}, -4};
        Photo none = set_shoot(&set);
        assert_int_equal(photo_count_covered(&none), 0);
        photo_release(&cut);
        photo_release(&side);
        photo_release(&none);
        set_destroy(&set);
    }
}

static void a_face_in_the_section_plane_is_kept_whole(void **state) {
    (void)state;
    Set set = set_create(SIDE, SIDE);
    set_add(&set, shape_square((Vec3){0}, (Vec3){4, 0, -3}, up), paint(blue));
    Photo whole = set_shoot(&set);
    set.def.section = (Section){{3, 0, 4}, 0};
    Photo cut = set_shoot(&set);
    assert_int_equal(photo_count_differences(&whole, &cut), 0);
    photo_release(&whole);
    photo_release(&cut);
    set_destroy(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crossing_panes_blend_in_the_right_order_on_both_sides),
        cmocka_unit_test(no_layer_is_dropped_however_many_there_are),
        cmocka_unit_test(a_decal_in_the_plane_of_a_wall_leaves_no_hole),
        cmocka_unit_test(a_mask_cuts_colour_depth_and_picks_alike),
        cmocka_unit_test(anti_aliased_edges_keep_their_colour_on_a_transparent_background),
        cmocka_unit_test(a_section_fills_the_cut_and_keeps_the_other_side),
        cmocka_unit_test(a_face_in_the_section_plane_is_kept_whole),
    };
    return run_with_every_engine(tests);
}
