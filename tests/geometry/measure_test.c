#include "support/models.h"

#include <stdlib.h>

// The box from (0, 0, 0) to (1, 2, 3), and its lid.
#define OPEN_BOX                                                               \
    "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 2 0\nv 0 0 3\nv 1 0 3\nv 1 2 3\nv 0 2 3\n" \
    "f 4 3 2 1\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n"
#define LID "f 5 6 7 8\n"

static void check_edges(Scene *scene, size_t boundary, size_t non_manifold) {
    EdgeReport report;
    Error error;
    Pool *pool = pool_create(2);
    assert_true(measure_edges(scene, 5, pool, NULL, &report, &error));
    assert_int_equal(report.boundary_count, boundary);
    assert_int_equal(report.non_manifold_count, non_manifold);
    assert_int_equal(report.watertight, boundary + non_manifold == 0);
    assert_int_equal(report.edge_count, boundary + non_manifold < 5 ? boundary + non_manifold : 5);
    free(report.edges);
    pool_destroy(pool);
    scene_destroy(scene);
}

static void instances_count_as_placed(void **state) {
    (void)state;
    Scene *scene = must_load_text("a.obj", OPEN_BOX LID);
    Affine placings[] = {affine_scaling((Vec3){-2, 1, 1}), affine_rotation((Vec3){0, 0, 1}, PI / 4),
                         affine_translation((Vec3){5e6, 0, 0})};
    Error error;
    for (size_t i = 0; i < 3; i++)
        assert_true(scene_add_instance(scene, &(Instance){.transform = placings[i]}, &error));
    assert_true(scene_add_instance(
        scene, &(Instance){affine_translation((Vec3){0, 99, 0}), .suspended = true}, &error));
    Measures measures = measure_scene(scene, NULL);
    assert_int_equal(measures.triangles, 48);
    assert_near(measures.area, 3 * 22 + 32, 1e-9);
    assert_near(measures.volume, 3 * 6 + 12, 1e-7);
    assert_box(measures.bounds, ((double[]){-2, 0, 0, 5e6 + 1, 3 / sqrt(2), 3}), 1e-9);
    check_edges(scene, 0, 0);
}

static void a_hole_is_listed_by_its_rim(void **state) {
    (void)state;
    Scene *scene = must_load_text("a.obj", OPEN_BOX);
    scene->instances[0].transform = affine_translation((Vec3){0, 0, 10});
    EdgeReport report;
    Error error;
    assert_true(measure_edges(scene, 100, NULL, NULL, &report, &error));
    double length = 0;
    for (size_t i = 0; i < report.edge_count; i++) {
        assert_true(report.edges[i].fault == EDGE_BOUNDARY && report.edges[i].from.z == 13 &&
                    report.edges[i].to.z == 13);
        length += vec3_distance(report.edges[i].from, report.edges[i].to);
    }
    assert_near(length, 6, 0);
    free(report.edges);
    check_edges(scene, 4, 0);
}

static void a_fin_is_non_manifold(void **state) {
    (void)state;
    check_edges(must_load_text("a.obj", OPEN_BOX LID "v 5 5 5\nf 1 2 9"), 2, 1);
}

static void equal_positions_are_one_vertex_and_degenerate_faces_are_ignored(void **state) {
    (void)state;
    check_edges(must_load_text("a.obj", OPEN_BOX "v -0 -0 3\nv nan 0 0\nf 9 6 7 8\nf 1 5 9\nf 1 2 10"), 0, 0);
}

static void meshes_whose_rims_meet_are_one_solid(void **state) {
    (void)state;
    Scene *scene = must_load_text("a.obj", OPEN_BOX "g lid\n" LID);
    assert_int_equal(scene->mesh_count, 2);
    assert_near(measure_scene(scene, NULL).volume, 6, 1e-12);
    check_edges(scene, 0, 0);
    check_edges(must_load_text("a.obj", OPEN_BOX "g half\nf 5 6 7"), 3, 0);
    check_edges(must_load_text("a.obj", OPEN_BOX "g lid\n" LID "g again\n" LID), 0, 4);
}

static void a_large_soup_is_welded(void **state) {
    (void)state;
    enum { SIDE = 150 };
    Bytes file = {0};
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            bytes_print(&file, "v %d %d 0\nv %d %d 0\nv %d %d 0\nv %d %d 0\nf -4 -3 -2 -1\n", x, y, x + 1, y,
                        x + 1, y + 1, x, y + 1);
    check_edges(must_load("a.obj", file.data, file.size), 4 * SIDE, 0);
    free(file.data);
}

static void points_are_not_watertight(void **state) {
    (void)state;
    Scene *scene = must_load_text("a.obj", "v 0 0 0");
    EdgeReport report;
    Error error;
    assert_true(measure_edges(scene, 0, NULL, NULL, &report, &error));
    assert_false(report.watertight);
    scene_destroy(scene);
}

static void the_search_for_edges_can_be_cancelled(void **state) {
    (void)state;
    Scene *scene = must_load_text("a.obj", OPEN_BOX);
    EdgeReport report;
    Error error;
    assert_false(measure_edges(scene, 5, NULL, &(Progress){.cancelled = true}, &report, &error));
    assert_string_equal(error.message, "cancelled");
    scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instances_count_as_placed),
        cmocka_unit_test(a_hole_is_listed_by_its_rim),
        cmocka_unit_test(a_fin_is_non_manifold),
        cmocka_unit_test(equal_positions_are_one_vertex_and_degenerate_faces_are_ignored),
        cmocka_unit_test(meshes_whose_rims_meet_are_one_solid),
        cmocka_unit_test(a_large_soup_is_welded),
        cmocka_unit_test(points_are_not_watertight),
        cmocka_unit_test(the_search_for_edges_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
