#include "formats/builtin.h"

#include "base/memory.h"
#include "support/files.h"
#include "support/geometry.h"

#include <string.h>

static Scene *create(BuiltinScene which, int wave_points, Pool *pool) {
    Error error;
    Scene *scene = builtin_create(which, wave_points, &(LoadDef){.pool = pool}, &error);
    if (scene) return scene;
    fail_msg("%s", error.message);
    abort();
}

// A pinhole camera of the test's own, so that a fault in the renderer's cannot hide one here.
static void assert_drawn_at(const Scene *scene, Vec3 point, double width, double height,
                            const double *expected) {
    CameraAxes axes = camera_axes(&scene->camera);
    Vec3 sight = vec3_sub(point, scene->camera.position);
    double scale = height / 2 / tan(radians(scene->camera.view_angle / 2)) / vec3_dot(sight, axes.forward);
    assert_near(width / 2 + scale * vec3_dot(sight, axes.right), expected[0], 0.006);
    assert_near(height / 2 - scale * vec3_dot(sight, axes.up), expected[1], 0.006);
}

static Vec3 vertex(const Scene *scene, size_t index) {
    return vec3_from_floats(scene->meshes[0].positions + 3 * index);
}

static void the_wave_matches_its_reference_values(void **state) {
    (void)state;
    static const struct {
        double x, z, screen[2][2];
    } points[] = {{0, 0, {{67.95, 667.95}, {57.07, 646.19}}},
                  {98, 0, {{1518.89, 634.35}, {1483.07, 708.99}}},
                  {50, -50, {{800.00, 319.09}, {800.00, 369.66}}},
                  {0, -98, {{470.27, 180.06}, {477.71, 224.11}}}};
    Scene *scene = create(BUILTIN_WAVE, 0, NULL);
    assert_int_equal(scene->meshes[0].vertex_count, 50 * 50);
    for (int moment = 0; moment < 2; moment++) {
        scene_pose(scene, 0, moment * 30.0 / TICKS_PER_SECOND, NULL);
        for (size_t i = 0; i < COUNT_OF(points); i++) {
            Vec3 point = vertex(scene, (size_t)(points[i].x / 2 - 50 * points[i].z / 2));
            assert_true(point.x == points[i].x && point.z == points[i].z);
            assert_drawn_at(scene, point, 1600, 800, points[i].screen[moment]);
        }
    }
    scene_destroy(scene);
}

static void a_fine_wave_follows_the_formula_and_shows_no_diagonals(void **state) {
    (void)state;
    Pool *pool = pool_create(3);
    Scene *scene = create(BUILTIN_WAVE, 301, pool);
    scene_pose(scene, 0, 0.123, pool);
    const Mesh *mesh = &scene->meshes[0];
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        Vec3 p = vertex(scene, i);
        assert_near(p.y, 30 + 4 * sin(radians(5 * (p.x - p.z + 60 * 0.123))), 1e-4);
    }
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        for (int edge = 0; edge < 3; edge++) {
            Vec3 along =
                vec3_sub(placed_corner(scene, 0, i, (edge + 1) % 3), placed_corner(scene, 0, i, edge));
            assert_int_equal(mesh->hidden_edges[i] >> edge & 1, along.x != 0 && along.z != 0);
        }
    }
    assert_box(mesh->bounds, ((double[]){0, 26, -98, 98, 34, 0}), 1e-3);
    scene_destroy(scene);
    pool_destroy(pool);
    Error error;
    assert_null(builtin_create(BUILTIN_WAVE, 2049, NULL, &error));
    assert_non_null(strstr(error.message, "2 to 2048"));
}

static void the_cube_matches_its_reference_values(void **state) {
    (void)state;
    static const struct {
        Vec3 corner;
        double screen[2][2];
    } corners[] = {{{50, 50, 50}, {{222.14, 39.11}, {181.12, 11.78}}},
                   {{-50, 50, -50}, {{201.83, 142.67}, {230.83, 155.43}}},
                   {{50, -50, -50}, {{97.86, 163.38}, {78.73, 141.82}}}};
    Scene *scene = create(BUILTIN_CUBE, 0, NULL);
    assert_int_equal(scene->meshes[0].primitive_count, 12);
    for (size_t edge = 0; edge < 12; edge++)
        assert_near(vec3_distance(placed_corner(scene, 0, edge, 0), placed_corner(scene, 0, edge, 1)), 100,
                    1e-9);
    for (int moment = 0; moment < 2; moment++) {
        scene_pose(scene, 0, moment * 15.0 / TICKS_PER_SECOND, NULL);
        for (size_t i = 0; i < COUNT_OF(corners); i++)
            assert_drawn_at(scene, affine_point(&scene->instances[0].transform, corners[i].corner), 320, 200,
                            corners[i].screen[moment]);
    }
    scene_destroy(scene);
}

static bool in_first_pose(Scene *scene, double seconds) {
    scene_pose(scene, 0, seconds, NULL);
    return !scene->instances[0].suspended;
}

static void the_robot_patrols_until_driven_and_then_steps_only_while_moving(void **state) {
    (void)state;
    Scene *scene = create(BUILTIN_ROBOT, 0, NULL);
    assert_string_equal(scene->parts[0].name, "robot");
    assert_int_equal(scene->look.backface, BACKFACE_HIDDEN);
    Bounds start = part_sums(scene, 0).bounds;
    assert_near(start.min.z, 0, 1e-3);
    assert_true(in_first_pose(scene, 0.1) && !in_first_pose(scene, 0.4) && in_first_pose(scene, 0.7));
    assert_true(vec3_distance(bounds_centre(start), bounds_centre(part_sums(scene, 0).bounds)) > 0.5);

    assert_true(scene_steer(scene, (Steering){.forward = 1, .seconds = 0.01}));
    for (int tenth = 0; tenth < 20; tenth++) assert_true(in_first_pose(scene, tenth / 10.0));
    scene_steer(scene, (Steering){.forward = -1, .seconds = 0.3});
    assert_false(in_first_pose(scene, 2));
    scene_destroy(scene);
}

static void the_room_is_made_of_axis_aligned_faces(void **state) {
    (void)state;
    Scene *scene = create(BUILTIN_ROOM, 0, NULL);
    const Look *look = &scene->look;
    assert_true(look->engine == ENGINE_RAY && look->projection == PROJECTION_ANGULAR &&
                look->shading == SHADING_LAMP);
    for (const Mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++)
        for (size_t i = 0; i < 3 * mesh->vertex_count; i++)
            assert_near(mesh->normals[i], roundf(mesh->normals[i]), 1e-6);
    scene_destroy(scene);
}

static void the_shards_move_but_stay_together(void **state) {
    (void)state;
    Scene *scene = create(BUILTIN_SHARDS, 0, NULL);
    assert_true(scene->look.engine == ENGINE_SPAN && scene->look.shading == SHADING_SUN);
    assert_in_range(scene->instance_count, 24, 60);
    Vec3 before = placed_corner(scene, 0, 0, 0);
    scene_pose(scene, 0, 86400.5, NULL);
    assert_true(vec3_distance(before, placed_corner(scene, 0, 0, 0)) > 0.1);
    assert_true(bounds_diagonal(scene_bounds(scene)) < 40);
    scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_wave_matches_its_reference_values),
        cmocka_unit_test(a_fine_wave_follows_the_formula_and_shows_no_diagonals),
        cmocka_unit_test(the_cube_matches_its_reference_values),
        cmocka_unit_test(the_robot_patrols_until_driven_and_then_steps_only_while_moving),
        cmocka_unit_test(the_room_is_made_of_axis_aligned_faces),
        cmocka_unit_test(the_shards_move_but_stay_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
