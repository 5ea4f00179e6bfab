// Which pixels the engines cover, and at what depth, against references that share none of their code.
#include "base/memory.h"
#include "render/frame/view.h"
#include "support/set.h"

enum { WIDTH = 203, HEIGHT = 141 }; // several tiles, and no whole number of blocks

static const Colour white = {1, 1, 1, 1};

// Corners are in 256ths of a pixel. A sample on an edge is settled by nudging it right, and far less down.
static bool covers(const int64_t x[3], const int64_t y[3], int column, int row) {
    int positive = 0, negative = 0;
    for (int i = 0; i < 3; i++) {
        int64_t dx = x[(i + 1) % 3] - x[i], dy = y[(i + 1) % 3] - y[i];
        int64_t side = dx * (256 * row + 128 - y[i]) - dy * (256 * column + 128 - x[i]);
        if (side == 0) side = dy != 0 ? -dy : dx;
        positive += side > 0;
        negative += side < 0;
    }
    return positive == 3 || negative == 3;
}

// Rays are not snapped to subpixels, so within one of an edge they may fall on either side.
static bool is_on_an_edge(const int64_t x[3], const int64_t y[3], int column, int row) {
    for (int i = 0; i < 3; i++) {
        int64_t dx = x[(i + 1) % 3] - x[i], dy = y[(i + 1) % 3] - y[i];
        int64_t side = dx * (256 * row + 128 - y[i]) - dy * (256 * column + 128 - x[i]);
        if (fabs((double)side) <= hypot((double)dx, (double)dy)) return true;
    }
    return false;
}

static void triangles_of_every_size_follow_the_top_left_rule(void **state) {
    (void)state;
    Random random = {1};
    int covered = 0;
    for (int round = 0; round < 400; round++) {
        // Half of them have corners on pixel centres and corners, so that many samples lie on their edges.
        double size = 256 * pow(2, random_between(&random, 0, 12.5));
        int64_t step = round % 2 ? 128 : 1, x[3], y[3];
        double centre_x = random_between(&random, 0, 256 * WIDTH),
               centre_y = random_between(&random, 0, 256 * HEIGHT);
        Vec3 corners[3];
        for (int i = 0; i < 3; i++) {
            x[i] = (int64_t)(centre_x + random_between(&random, -size, size)) / step * step;
            y[i] = (int64_t)(centre_y + random_between(&random, -size, size)) / step * step;
            corners[i] = (Vec3){(double)x[i] / 256, (double)y[i] / -256, 0};
        }
        Set set = set_create_flat(WIDTH, HEIGHT);
        set_add(&set, shape_from(PRIMITIVE_TRIANGLES, corners, 3), paint(white));
        Photo photo = set_shoot(&set);
        for (int row = 0; row < HEIGHT; row++)
            for (int column = 0; column < WIDTH; column++)
                if (covers(x, y, column, row) != (photo_pixel(&photo, column, row) == 0xffffffff) &&
                    !(set.def.look.engine == ENGINE_RAY && is_on_an_edge(x, y, column, row)))
                    fail_msg("triangle %d is wrong at %d, %d", round, column, row);
        covered += photo_count_covered(&photo);
        photo_release(&photo);
        set_destroy(&set);
    }
    assert_true(covered > 100000);
}

// A shaken floor that reaches behind the eye and far beyond the picture's sides.
static Mesh floor_around_the_eye(Set *set, int cells, Random *random) {
    set->def.camera.position = (Vec3){0, 0, random_between(random, 0.5, 3)};
    set->def.camera.focal_point = (Vec3){random_between(random, -1, 1) * 0.4, 0.3, 0};
    set->def.camera.view_up = (Vec3){random_between(random, -1, 1), 1, 1};
    return shape_sheet((Vec3){-300, -300, 0}, (Vec3){600, 0, 0}, (Vec3){0, 600, 0}, cells, 0.2, random);
}

static void shared_edges_leave_no_cracks(void **state) {
    (void)state;
    Random random = {2};
    for (int round = 0; round < 40; round++) {
        Set set = set_create(WIDTH, HEIGHT);
        int cells = 2 + round * round / 8;
        Mesh sheet = round % 2 ? floor_around_the_eye(&set, cells, &random)
                               : shape_sheet((Vec3){-9, -6, -2}, (Vec3){18, 0, 2}, (Vec3){0, 12, 1}, cells,
                                             0.2, &random);
        set_add(&set, sheet, paint(white));
        Photo photo = set_shoot(&set);
        assert_int_equal(photo_count_covered(&photo), WIDTH * HEIGHT);
        photo_release(&photo);
        set_destroy(&set);
    }
}

static void shared_edges_are_not_hit_twice(void **state) {
    (void)state;
    Random random = {3};
    for (int round = 0; round < 8; round++) {
        // Each triangle is a model of its own and lets half the light through, so a second hit would show.
        Set set = set_create(WIDTH, HEIGHT);
        Mesh sheet = round % 2 ? floor_around_the_eye(&set, 2 + round, &random)
                               : shape_sheet((Vec3){-9, -6, -2}, (Vec3){18, 0, 2}, (Vec3){0, 12, 1},
                                             4 + 4 * round, 0.2, &random);
        for (size_t triangle = 0; triangle < sheet.primitive_count; triangle++) {
            Vec3 corners[3];
            for (int i = 0; i < 3; i++)
                corners[i] = vec3_from_floats(sheet.positions + 3 * (size_t)mesh_corner(&sheet, triangle, i));
            set_add(&set, shape_from(PRIMITIVE_TRIANGLES, corners, 3), paint((Colour){1, 1, 1, 0.4F}));
        }
        Photo photo = set_shoot(&set);
        int twice = 0;
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            twice += photo.pixels[i] == 0xffa3a3a3;
            if (photo.pixels[i] != 0xffa3a3a3) assert_int_equal(photo.pixels[i], 0xff666666);
        }
        // A ray exactly along the border of two models cannot tell that from a decal on a wall.
        assert_in_range(twice, 0, set.def.look.engine == ENGINE_RAY ? 3 : 0);
        photo_release(&photo);
        mesh_release(&sheet);
        set_destroy(&set);
    }
}

static void depth_matches_a_ray_cast_through_clipped_soups(void **state) {
    (void)state;
    Random random = {4};
    for (int round = 0; round < 12; round++) {
        // The eye is inside the soup, so many triangles pass behind it.
        Set set = set_create(WIDTH, HEIGHT);
        set.def.camera.position = (Vec3){0.3, 0.2, 2};
        set.def.look.projection = round % 4 == 3 ? PROJECTION_ORTHOGRAPHIC : PROJECTION_PERSPECTIVE;
        set_add(&set, shape_soup(PRIMITIVE_TRIANGLES, 60, 3, 1 + round, &random), paint(white));
        Photo photo = set_shoot(&set);
        View view =
            view_create(&set.def.camera, set.def.look.projection, WIDTH, HEIGHT, set.prepared->bounds);
        int wrong = 0;
        for (int y = 0; y < HEIGHT; y++)
            for (int x = 0; x < WIDTH; x++) {
                Ray ray = view_ray(&view, x + 0.5, y + 0.5);
                double expected = shape_cast(&set.scene->meshes[0], affine_point(&view.to_scene, ray.origin),
                                             affine_direction(&view.to_scene, ray.direction), view.near);
                double depth = photo_depth(&photo, x, y);
                wrong += !(depth == expected || fabs(depth - expected) < 1e-3 * fmax(1, expected));
            }
        assert_true(photo_count_covered(&photo) > 300);
        // Snapping moves edges by up to 1/512 of a pixel.
        assert_in_range(wrong, 0, 30);
        photo_release(&photo);
        set_destroy(&set);
    }
}

static void back_faces_are_hidden_only_when_asked_and_mirrors_do_not_swap_them(void **state) {
    (void)state;
    for (int variant = 0; variant < 4 * BACKFACE_COUNT; variant++) {
        bool facing = variant & 1, mirrored = variant & 2;
        Set set = set_create(32, 32);
        set.def.look.backface = variant / 4;
        Material material = paint(white);
        material.single_sided = mirrored;
        set_add(&set, shape_square((Vec3){0}, (Vec3){facing ? 9 : -9, 0, 0}, (Vec3){0, 9, 0}), material);
        if (mirrored) set.scene->instances[0].transform = affine_scaling((Vec3){-1, 1, 1});
        Photo photo = set_shoot(&set);
        bool culls =
            set.def.look.backface == BACKFACE_HIDDEN || (set.def.look.backface == BACKFACE_AUTO && mirrored);
        assert_int_equal(photo_count_covered(&photo), facing || !culls ? 32 * 32 : 0);
        photo_release(&photo);
        set_destroy(&set);
    }
}

static void a_closed_mesh_is_seen_from_inside(void **state) {
    (void)state;
    Set set = set_create(64, 64);
    set_add(&set, shape_ball((Vec3){0, 0, 8}, 5, 24), paint(white));
    Photo photo = set_shoot(&set);
    assert_int_equal(photo_count_covered(&photo), 64 * 64);
    assert_near(photo_depth(&photo, 32, 32), 7, 0.03);
    photo_release(&photo);
    set_destroy(&set);
}

static void lines_are_one_pixel_wide_across_tiles(void **state) {
    (void)state;
    Set set = set_create_flat(WIDTH, HEIGHT);
    set_add(&set, shape_from(PRIMITIVE_LINES, (Vec3[]){{10.5, -20.3, 0}, {190.5, -110.3, 90}}, 2),
            paint(white));
    Photo photo = set_shoot(&set);
    assert_int_equal(photo_count_covered(&photo), 181);
    for (int x = 10; x <= 190; x++)
        assert_near(photo_depth(&photo, x, (int)(20.3 + (x - 10) / 2.0)), 1000 - (x - 10) / 2.0, 0.01);
    photo_release(&photo);
    set_destroy(&set);
}

static void lines_are_cut_at_the_near_plane_and_hidden_by_surfaces(void **state) {
    (void)state;
    Set set = set_create(101, 101);
    set_add(&set, shape_from(PRIMITIVE_LINES, (Vec3[]){{0, -1, 50}, {0, -1, -1000}}, 2), paint(white));
    set_add(&set, shape_square((Vec3){0}, (Vec3){9, 0, 0}, (Vec3){0, 9, 0}), paint((Colour){1, 0, 0, 1}));
    Photo photo = set_shoot(&set);
    // It comes up from the bottom, and enters the wall 50.5 / tan(22.5) / 10 = 12.2 pixels below the centre.
    for (int y = 0; y < 101; y++)
        assert_int_equal(photo_pixel(&photo, 50, y), y + 0.5 > 62.7 ? 0xffffffff : 0xffff0000);
    photo_release(&photo);
    set_destroy(&set);
}

static void points_are_squares_of_the_size_asked_for(void **state) {
    (void)state;
    Set set = set_create_flat(WIDTH, HEIGHT);
    set_add(&set, shape_from(PRIMITIVE_POINTS, (Vec3[]){{127.9, -64.1, 0}, {30.2, -30.7, 5}}, 2),
            paint(white));
    for (int size = 1; size <= 12; size++) {
        set.def.point_size = (float)size;
        set.def.anti_aliased = size % 3 == 1;
        Photo photo = set_shoot(&set);
        int lit = 0;
        for (int i = 0; i < WIDTH * HEIGHT; i++) lit += photo.pixels[i] != 0xff000000;
        assert_int_equal(lit, 2 * size * size);
        assert_int_equal(photo_pixel(&photo, 127, 64), 0xffffffff);
        assert_near(photo_depth(&photo, 30, 30), 995, 0.01);
        photo_release(&photo);
    }
    set_destroy(&set);
}

// At every place in a block, around the corner where four tiles meet.
static void wide_points_are_discs_wherever_they_lie(void **state) {
    (void)state;
    for (int place = 0; place < 16; place++) {
        int left = 122 + place % 4, top = 58 + place / 4;
        for (int variant = 0; variant < 14; variant++) {
            int size = 5 + variant / 2;
            Set set = set_create_flat(WIDTH, HEIGHT);
            // Beside a face, each of a pixel's samples is drawn.
            set.def.anti_aliased = variant % 2;
            set_add(&set, shape_square((Vec3){10, -10, 0}, (Vec3){5, 0, 0}, (Vec3){0, 5, 0}), paint(white));
            Vec3 middle = {left + size / 2.0, -(top + size / 2.0), 0};
            set_add(&set, shape_from(PRIMITIVE_POINTS, &middle, 1), paint(white));
            set.def.point_scale = (float)size / 4; // a lone point is 4 pixels wide in so small a picture
            Photo photo = set_shoot(&set);
            for (int y = 32; y < 96; y++)
                for (int x = 96; x < 160; x++)
                    assert_int_equal(isfinite(photo_depth(&photo, x, y)) != 0,
                                     hypot(x + 0.5 - middle.x, y + 0.5 + middle.y) < size / 2.0);
            photo_release(&photo);
            set_destroy(&set);
        }
    }
}

static void points_close_a_surface_by_default(void **state) {
    (void)state;
    Set set = set_create(WIDTH, HEIGHT);
    // They lie 2.6 pixels apart.
    Vec3 points[90 * 90];
    for (int row = 0; row < 90; row++)
        for (int column = 0; column < 90; column++)
            points[90 * row + column] = (Vec3){(column - 45) * 0.15, (row - 45) * 0.15, 0};
    set_add(&set, shape_from(PRIMITIVE_POINTS, points, COUNT_OF(points)), paint(white));
    Photo photo = set_shoot(&set);
    assert_true(photo_count_covered(&photo) > 0.99 * WIDTH * HEIGHT);
    photo_release(&photo);
    set_destroy(&set);
}

static void a_tile_can_draw_more_clusters_than_it_has_slots(void **state) {
    (void)state;
    // Four layers of squares, one for each pixel.
    Set set = set_create_flat(100, 50);
    set.def.no_culling = true;
    set_add(&set, shape_square((Vec3){0.5, -0.5, 0}, (Vec3){0.5, 0, 0}, (Vec3){0, 0.5, 0}), paint(white));
    Error error;
    for (int i = 1; i < 20000; i++) {
        int row = i / 100 % 50, layer = i / 5000;
        Instance instance = {.transform = affine_translation((Vec3){i % 100, -row, layer})};
        assert_true(scene_add_instance(set.scene, &instance, &error));
    }
    Photo photo = set_shoot(&set);
    for (int i = 0; i < 5000; i++) assert_near(photo.depth[i], 997, 0.01);
    Pick pick;
    assert_true(set_pick(&set, 42, 17, &pick));
    assert_int_equal(pick.instance, 15000 + 1742);
    photo_release(&photo);
    set_destroy(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangles_of_every_size_follow_the_top_left_rule),
        cmocka_unit_test(shared_edges_leave_no_cracks),
        cmocka_unit_test(shared_edges_are_not_hit_twice),
        cmocka_unit_test(depth_matches_a_ray_cast_through_clipped_soups),
        cmocka_unit_test(back_faces_are_hidden_only_when_asked_and_mirrors_do_not_swap_them),
        cmocka_unit_test(a_closed_mesh_is_seen_from_inside),
        cmocka_unit_test(lines_are_one_pixel_wide_across_tiles),
        cmocka_unit_test(lines_are_cut_at_the_near_plane_and_hidden_by_surfaces),
        cmocka_unit_test(points_are_squares_of_the_size_asked_for),
        cmocka_unit_test(wide_points_are_discs_wherever_they_lie),
        cmocka_unit_test(points_close_a_surface_by_default),
        cmocka_unit_test(a_tile_can_draw_more_clusters_than_it_has_slots),
    };
    return run_with_every_engine(tests);
}
