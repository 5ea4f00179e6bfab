// What is particular to the ray engine: the angular projection, and a world that follows the scene.
// scene.
#include "scene/wave.h"
#include "support/set.h"

enum { WIDTH = 360, HEIGHT = 180 };

static const Colour white = {1, 1, 1, 1};

// From the origin along -z, at one pixel for each degree.
static Set panorama(void) {
    Set set = set_create(WIDTH, HEIGHT);
    set.def.camera = (Camera){.focal_point = {0, 0, -1}, .view_up = {0, 1, 0}, .view_angle = 180};
    set.def.look.projection = PROJECTION_ANGULAR;
    return set;
}

static Vec3 panorama_ray(double x, double y) {
    double azimuth = radians(x - WIDTH / 2.0), elevation = radians(HEIGHT / 2.0 - y);
    return (Vec3){cos(elevation) * sin(azimuth), sin(elevation), -cos(elevation) * cos(azimuth)};
}

static void a_panorama_sees_all_round(void **state) {
    (void)state;
    Random random = {1};
    Set set = panorama();
    set_add(&set, shape_soup(PRIMITIVE_TRIANGLES, 40, 3, 4, &random), paint(white));
    Photo photo = set_shoot(&set);
    int wrong = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            double expected = shape_cast(&set.scene->meshes[0], (Vec3){0}, panorama_ray(x + 0.5, y + 0.5), 0);
            wrong +=
                !(photo_depth(&photo, x, y) == expected || fabs(photo_depth(&photo, x, y) - expected) < 1e-3);
        }
    assert_true(photo_count_covered(&photo) > 5000);
    assert_in_range(wrong, 0, 2);
    photo_release(&photo);
    set_destroy(&set);
}

static bool is_covered_near(const Photo *photo, Vec3 p) {
    int x = (int)(degrees(atan2(p.x, -p.z)) + WIDTH / 2.0),
        y = (int)(HEIGHT / 2.0 - degrees(asin(p.y / vec3_length(p))));
    for (int row = int_max(y - 1, 0); row <= int_min(y + 1, HEIGHT - 1); row++)
        for (int column = x - 1; column <= x + 1; column++)
            if (isfinite(photo_depth(photo, (column + WIDTH) % WIDTH, row))) return true;
    return false;
}

static void lines_bend_in_a_panorama_even_over_the_poles_and_the_seam(void **state) {
    (void)state;
    static const Vec3 lines[][2] = {{{-9, 1, -2}, {9, 2, -1}},
                                    {{-4, -1, 3}, {5, 2, 3}},
                                    {{0.2, 3, -9}, {0.1, 2, 9}},
                                    {{1, -50, 1}, {1, 50, 1}}};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        Set set = panorama();
        set_add(&set, shape_from(PRIMITIVE_LINES, lines[i], 2), paint(white));
        Photo photo = set_shoot(&set);
        for (int step = 0; step <= 2000; step++)
            assert_true(is_covered_near(&photo, vec3_lerp(lines[i][0], lines[i][1], step / 2000.0)));
        Vec3 across = vec3_normalize(vec3_cross(lines[i][0], lines[i][1]));
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++)
                if (isfinite(photo_depth(&photo, x, y)))
                    assert_near(vec3_dot(across, panorama_ray(x + 0.5, y + 0.5)), 0, radians(1));
        photo_release(&photo);
        set_destroy(&set);
    }
}

static void points_keep_their_place_and_size_in_a_panorama_and_hide_behind_faces(void **state) {
    (void)state;
    Set set = panorama();
    Vec3 points[18 * 9];
    for (int i = 0; i < 18 * 9; i++)
        points[i] = vec3_scale(panorama_ray(8.5 + i % 18 * 20, 4.5 + (i - i % 18) * 20 / 18.0), 5);
    set_add(&set, shape_from(PRIMITIVE_POINTS, points, sizeof points / sizeof *points), paint(white));
    set.def.point_size = 3;
    set_add(&set, shape_square(vec3_scale(points[4 * 18 + 9], 0.5), (Vec3){0.3, 0, 0}, (Vec3){0, 0.3, 0}),
            paint((Colour){1, 0, 0, 1}));
    Photo photo = set_shoot(&set);
    int lit = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) lit += photo.pixels[i] == 0xffffffff;
    assert_int_equal(lit, 9 * (18 * 9 - 1));
    for (int i = 0; i < 18 * 9; i++)
        assert_near(photo_depth(&photo, 8 + i % 18 * 20, 4 + i / 18 * 20), i == 4 * 18 + 9 ? 2.5 : 5, 1e-4);
    photo_release(&photo);
    set_destroy(&set);
}

static void assert_rays_agree_with_the_rasterizer(Set *set) {
    set->def.look.engine = ENGINE_RASTER;
    Photo raster = set_shoot(set);
    set->def.look.engine = ENGINE_RAY;
    Photo ray = set_shoot(set);
    assert_true(photo_count_covered(&raster) > 300);
    assert_true(photo_depth_agreement(&raster, &ray) > 0.997);
    photo_release(&raster);
    photo_release(&ray);
}

static void instances_move_hide_and_flatten_without_a_rebuild(void **state) {
    (void)state;
    Set set = set_create(200, 120);
    set_add(&set, shape_ball((Vec3){0}, 2, 16), paint(white));
    set_add(&set, shape_ball((Vec3){1, 1, 2}, 1, 16), paint(white));
    assert_rays_agree_with_the_rasterizer(&set);
    Affine turn = affine_rotation((Vec3){0.6, 0, 0.8}, 1), press = affine_scaling((Vec3){1, 1, 0});
    const Affine moves[] = {affine_translation((Vec3){-3, 0, 1}), affine_scaling((Vec3){-2, 0.5, 1}), press,
                            affine_multiply(&press, &turn), turn};
    for (size_t i = 0; i < sizeof moves / sizeof *moves; i++) {
        set.scene->instances[0].transform = moves[i];
        set.scene->parts[1].hidden = i == 1;
        set.scene->instances[1].suspended = i == 3;
        assert_rays_agree_with_the_rasterizer(&set);
    }
    set_destroy(&set);
}

static void a_mesh_that_deforms_is_followed(void **state) {
    (void)state;
    Set set = set_create(200, 120);
    Error error;
    assert_true(wave_build(set.scene, 40, NULL, &error));
    set.def.camera = set.scene->camera;
    for (int moment = 0; moment < 4; moment++) {
        scene_pose(set.scene, 0, moment * 0.3, NULL);
        assert_rays_agree_with_the_rasterizer(&set);
    }
    set_destroy(&set);
}

static void a_close_up_far_from_the_origin_does_not_jitter(void **state) {
    (void)state;
    Set set = set_create(200, 120);
    Vec3 site = {512345.678, 5412345.678, 321};
    set_add(&set, shape_ball((Vec3){0}, 1, 8), paint(white));
    set_add(&set, shape_ball((Vec3){0}, 0.02, 24), paint(white));
    set.scene->instances[1].transform = affine_translation(site);
    for (int step = 0; step < 4; step++) {
        set.def.camera.focal_point = site;
        set.def.camera.position = vec3_add(site, (Vec3){0.013 * step, 0.01, 0.07});
        assert_rays_agree_with_the_rasterizer(&set);
    }
    set_destroy(&set);
}

static void triangles_smaller_than_a_pixel_are_hit(void **state) {
    Set set = set_create(200, 120);
    set_add(&set, shape_ball((Vec3){0}, 3, 330), paint(white));
    assert_rays_agree_with_the_rasterizer(&set);
    set_destroy(&set);
}

static void no_ray_slips_out_of_a_closed_room_at_any_size_of_panorama(void **state) {
    for (int height = 3; height < 400; height = 3 * height + 2) {
        Set set = panorama();
        set.width = 2 * height + 1;
        set.height = height;
        set_add(&set, shape_ball(set.def.camera.position, 5, 4 + height / 8), paint(white));
        Photo photo = set_shoot(&set);
        assert_int_equal(photo_count_covered(&photo), set.width * set.height);
        photo_release(&photo);
        set_destroy(&set);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_panorama_sees_all_round),
        cmocka_unit_test(lines_bend_in_a_panorama_even_over_the_poles_and_the_seam),
        cmocka_unit_test(points_keep_their_place_and_size_in_a_panorama_and_hide_behind_faces),
        cmocka_unit_test(instances_move_hide_and_flatten_without_a_rebuild),
        cmocka_unit_test(a_mesh_that_deforms_is_followed),
        cmocka_unit_test(a_close_up_far_from_the_origin_does_not_jitter),
        cmocka_unit_test(triangles_smaller_than_a_pixel_are_hit),
        cmocka_unit_test(no_ray_slips_out_of_a_closed_room_at_any_size_of_panorama),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
