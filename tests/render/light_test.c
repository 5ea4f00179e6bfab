// Ambient occlusion and shadows, as the share of a pixel's brightness that they leave.
#include "render/frame/view.h"
#include "render/shade/studio.h"
#include "support/set.h"

enum { WIDTH = 140, HEIGHT = 100 };

static const Colour grey = {0.8F, 0.8F, 0.8F, 1};

// A wall in z = 0 that fills the picture.
static Set wall(void) {
    Set set = set_create(WIDTH, HEIGHT);
    set.def.look.shading = SHADING_AUTO;
    set_add(&set, shape_square((Vec3){0}, (Vec3){20, 0, 0}, (Vec3){0, 20, 0}), paint(grey));
    return set;
}

typedef struct {
    float of[HEIGHT][WIDTH];
} Shares;

static Shares measure(Set *set, bool ambient_occlusion, bool shadows) {
    set->def.ambient_occlusion = set->def.shadows = false;
    Photo plain = set_shoot(set);
    set->def.ambient_occlusion = ambient_occlusion;
    set->def.shadows = shadows;
    Photo lit = set_shoot(set);
    assert_memory_equal(plain.depth, lit.depth, sizeof(float[HEIGHT][WIDTH]));
    Shares shares;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        shares.of[i / WIDTH][i % WIDTH] =
            (float)((lit.pixels[i] >> 8 & 255) + 1) / (float)((plain.pixels[i] >> 8 & 255) + 1);
    photo_release(&plain);
    photo_release(&lit);
    return shares;
}

static float share_at(const Set *set, const Shares *shares, Vec3 point) {
    View view = view_create(&set->def.camera, set->def.look.projection, WIDTH, HEIGHT, set->prepared->bounds);
    Vec3 place = view_project(&view, affine_point(&view.from_scene, point));
    return shares->of[(int)place.y][(int)place.x];
}

static float least_share(const Shares *shares) {
    float least = 1;
    for (int i = 0; i < WIDTH * HEIGHT; i++) least = fminf(least, shares->of[i / WIDTH][i % WIDTH]);
    return least;
}

// A square that stands between the key light and the origin, and beside it in the picture.
static Vec3 caster_centre(void) {
    return vec3_scale((Vec3){studio_key[0], -studio_key[1], -studio_key[2]}, 2.5);
}
static Mesh caster(void) { return shape_square(caster_centre(), (Vec3){0.8, 0, 0}, (Vec3){0, 0.8, 0}); }

static void a_shadow_falls_away_from_the_key_light_in_every_projection(void **state) {
    (void)state;
    for (Projection projection = 0; projection < PROJECTION_COUNT; projection++) {
        Set set = wall();
        set.def.look.projection = projection;
        set_add(&set, caster(), paint(grey));
        Shares shares = measure(&set, false, true);
        assert_true(share_at(&set, &shares, (Vec3){0}) < 0.7);
        float edge = share_at(&set, &shares, (Vec3){0.8, 0, 0});
        assert_true(edge > 0.72 && edge < 0.95);
        assert_near(share_at(&set, &shares, (Vec3){2, 0, 0}), 1, 0);
        assert_near(share_at(&set, &shares, caster_centre()), 1, 0);
        set_destroy(&set);
    }
}

static float shadow_of(Material material, Pixel texel) {
    Set set = wall();
    material.maps[MAP_BASE].texture = set_add_texture(&set, (TextureDef){&texel, .width = 1, .height = 1});
    set_add(&set, caster(), material);
    Shares shares = measure(&set, false, true);
    float share = share_at(&set, &shares, (Vec3){0});
    set_destroy(&set);
    return share;
}

static void glass_casts_a_faint_shadow_and_a_masks_holes_none(void **state) {
    (void)state;
    Material leaf = paint(grey);
    leaf.alpha_mode = ALPHA_MASK;
    float solid = shadow_of(paint(grey), 0x00ffffff),
          glass = shadow_of(paint((Colour){1, 1, 1, 0.3F}), 0xffffffff);
    assert_true(solid < 0.7 && glass > 0.8 && glass < 0.95);
    assert_near(shadow_of(leaf, 0x60ffffff), 1, 0);
    assert_near(shadow_of(leaf, 0xa0ffffff), solid, 0);
}

static void a_shadow_is_seen_through_glass(void **state) {
    (void)state;
    Set set = wall();
    set_add(&set, caster(), paint(grey));
    set_add(&set, shape_square((Vec3){0, 0, 9}, (Vec3){1, 0, 0}, (Vec3){0, 1, 0}),
            paint((Colour){1, 1, 1, 0.1F}));
    Shares shares = measure(&set, false, true);
    assert_true(share_at(&set, &shares, (Vec3){0}) < 0.75);
    set_destroy(&set);
}

static void what_is_hidden_or_cut_away_blocks_no_light(void **state) {
    (void)state;
    Set set = wall();
    set_add(&set, caster(), paint(grey));
    set.scene->parts[1].hidden = true;
    Shares shares = measure(&set, true, true);
    assert_near(least_share(&shares), 1, 0);
    set.scene->parts[1].hidden = false;
    set.def.section = (Section){{0, 0, 1}, 1};
    shares = measure(&set, true, true);
    assert_near(least_share(&shares), 1, 0);
    set_destroy(&set);
}

static void a_corner_darkens_gradually_and_evenly(void **state) {
    (void)state;
    Set set = wall();
    set_add(&set, shape_square((Vec3){0, -2, 0}, (Vec3){20, 0, 0}, (Vec3){0, 0, -8}), paint(grey));
    Shares shares = measure(&set, true, false);
    assert_true(share_at(&set, &shares, (Vec3){0, -1.85, 0}) < 0.8);
    assert_near(share_at(&set, &shares, (Vec3){0, 1, 0}), 1, 0);
    for (int y = 40; y < 72; y++)
        for (int x = 8; x < WIDTH - 8; x++) {
            assert_near(shares.of[y][x], shares.of[y][x - 1], 0.011);
            assert_near(shares.of[y][x], shares.of[y][WIDTH / 2],
                        0.025); // the sides see the corner at a slant
            assert_true(shares.of[y][x] <= shares.of[y - 1][x]);
        }
    set_destroy(&set);
}

static void a_coarse_ball_does_not_shade_itself_in_any_unit(void **state) {
    (void)state;
    for (int power = -9; power <= 9; power += 9) {
        Set set = set_create(WIDTH, HEIGHT);
        set.def.look.shading = SHADING_AUTO;
        set.def.camera.position.z *= pow(10, power);
        set_add(&set, shape_ball((Vec3){0}, 3.5 * pow(10, power), 8), paint(grey));
        Shares shares = measure(&set, true, true);
        assert_true(least_share(&shares) > 0.9);
        set_destroy(&set);
    }
}

static void anti_aliased_edges_get_no_halo(void **state) {
    (void)state;
    // A sheet that faces away, and so is not drawn, shades the whole wall. A red square stands in the light.
    Set set = wall();
    set.def.anti_aliased = set.def.shadows = true;
    set_add(&set, shape_square((Vec3){0, 0, 0.5}, (Vec3){-20, 0, 0}, (Vec3){0, 20, 0}), paint(grey));
    set.def.look.backface = BACKFACE_HIDDEN;
    set_add(&set, shape_square((Vec3){0, 0, 3}, (Vec3){1, 0.3, 0}, (Vec3){-0.3, 1, 0}),
            paint((Colour){1, 0, 0, 1}));
    Photo photo = set_shoot(&set);
    double dark = photo_pixel(&photo, 20, 50) >> 8 & 255, red = photo_pixel(&photo, 70, 50) >> 16 & 255;
    double shine = photo_pixel(&photo, 70, 50) >> 8 & 255;
    assert_true(red > 1.5 * dark);
    int mixed = 0;
    for (int y = 20; y < 80; y++)
        for (int x = 40; x < 100; x++) {
            double cover = (dark - (photo_pixel(&photo, x, y) >> 8 & 255)) / (dark - shine);
            assert_near(photo_pixel(&photo, x, y) >> 16 & 255, dark + cover * (red - dark), 2);
            mixed += cover > 0.2 && cover < 0.8;
        }
    assert_true(mixed > 50);
    photo_release(&photo);
    set_destroy(&set);
}

static void points_are_left_as_they_are(void **state) {
    (void)state;
    Random random = {1};
    Set set = set_create(WIDTH, HEIGHT);
    set.def.look.shading = SHADING_AUTO;
    set_add(&set, shape_soup(PRIMITIVE_POINTS, 2000, 3, 0, &random), material_default());
    Shares shares = measure(&set, true, true);
    assert_near(least_share(&shares), 1, 0);
    set_destroy(&set);
}

static void threads_and_instruction_sets_change_nothing(void **state) {
    (void)state;
    Random random = {2};
    Set set = wall();
    set_add(&set, shape_soup(PRIMITIVE_TRIANGLES, 40, 3, 2, &random), material_default());
    set_add(&set, shape_soup(PRIMITIVE_LINES, 20, 3, 2, &random), material_default());
    set_add(&set, shape_ball((Vec3){1, 0, 1}, 1.5, 12), paint(grey));
    set_add(&set, caster(), paint((Colour){0, 1, 1, 0.5F}));
    set.def.ambient_occlusion = set.def.shadows = set.def.anti_aliased = true;
    set.simd = SIMD_SCALAR;
    Photo reference = set_shoot(&set);
    for (set.simd = SIMD_SCALAR + 1; set.simd < SIMD_COUNT; set.simd++) {
        if (!cpu_supports(set.simd)) continue;
        set.threads += 2;
        Photo photo = set_shoot(&set);
        assert_int_equal(photo_count_differences(&reference, &photo), 0);
        photo_release(&photo);
    }
    photo_release(&reference);
    set_destroy(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shadow_falls_away_from_the_key_light_in_every_projection),
        cmocka_unit_test(glass_casts_a_faint_shadow_and_a_masks_holes_none),
        cmocka_unit_test(a_shadow_is_seen_through_glass),
        cmocka_unit_test(what_is_hidden_or_cut_away_blocks_no_light),
        cmocka_unit_test(a_corner_darkens_gradually_and_evenly),
        cmocka_unit_test(a_coarse_ball_does_not_shade_itself_in_any_unit),
        cmocka_unit_test(anti_aliased_edges_get_no_halo),
        cmocka_unit_test(points_are_left_as_they_are),
        cmocka_unit_test(threads_and_instruction_sets_change_nothing),
    };
    return run_with_every_engine(tests);
}
