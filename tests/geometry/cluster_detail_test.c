#include "base/memory.h"
#include "geometry/clusters/detail.h"
#include "support/surfaces.h"
#include "support/test.h"

#include <string.h>

// Releases the mesh.
static ClusterMesh build_levels(Mesh mesh, int threads, size_t huge_mesh) {
    ClusterMesh clusters = must_build_clusters(&mesh, 1);
    mesh_release(&mesh);
    Pool *pool = pool_create(threads);
    Progress progress = {.step = NULL};
    Error error;
    assert_true(cluster_detail_build(
        &clusters, &(DetailBuildDef){.pool = pool, .progress = &progress, .huge_mesh = huge_mesh}, &error));
    assert_int_equal(progress.done, clusters.full.cluster_count);
    pool_destroy(pool);
    const ClusterDetail *detail = clusters.detail;
    for (int i = 1; detail && i < detail->level_count; i++)
        assert_cluster_set_valid(&detail->levels[i].set, clusters.kind, &clusters.layout);
    return clusters;
}

static ClusterMesh build_with_detail(Mesh mesh, int threads) { return build_levels(mesh, threads, 0); }

enum { MAX_SELECTED = 4096 };

typedef struct {
    const Cluster *clusters[MAX_SELECTED];
    float errors[MAX_SELECTED];
    size_t count, primitives;
} Selection;

// Visits pruned nodes too, to check that nothing beneath them was wanted.
static void select_under(const DetailLevel *level, uint32_t index, const DetailViewer *viewer, bool pruned,
                         Selection *selection) {
    const ClusterNode *node = &level->set.nodes[index];
    for (int lane = 0; lane < node->child_count; lane++) {
        const DetailRange *range = &level->ranges[index * NODE_WIDTH + lane];
        uint32_t child = node->child[lane] & ~NODE_CHILD_IS_CLUSTER;
        if (child == node->child[lane]) {
            select_under(level, child, viewer, pruned || !detail_selects(range, viewer, false), selection);
        } else if (detail_selects(range, viewer, true)) {
            assert_false(pruned);
            assert_true(selection->count < MAX_SELECTED);
            const Cluster *cluster = selection->clusters[selection->count] = &level->set.clusters[child];
            selection->errors[selection->count++] = range->own.error;
            selection->primitives +=
                cluster->primitive_count ? cluster->primitive_count : cluster->vertex_count;
        }
    }
}

static Selection select_for(const ClusterMesh *mesh, DetailViewer viewer) {
    const ClusterDetail *detail = mesh->detail;
    assert_non_null(detail);
    Selection selection = {0};
    for (int i = 0; detail && i < detail->level_count; i++)
        select_under(&detail->levels[i], 0, &viewer,
                     !detail_selects(&detail->levels[i].whole, &viewer, false), &selection);
    return selection;
}

static Vec3 corner_position(const Cluster *cluster, int triangle, int corner) {
    return cluster_vertex_position(cluster, primitive_corner(cluster->words[triangle], corner));
}

static uint64_t hash_position(Vec3 p, uint64_t hash) {
    uint64_t bits[3];
    memcpy(bits, &p, sizeof bits);
    for (int i = 0; i < 3; i++) hash = (hash ^ hash >> 29 ^ bits[i]) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

// Asserts that every edge has a twin that runs the other way.
static double closed_volume(const Selection *selection) {
    uint64_t unmatched = 0;
    double volume = 0;
    for (size_t index = 0; index < selection->count; index++) {
        const Cluster *cluster = selection->clusters[index];
        for (int i = 0; i < cluster->primitive_count; i++) {
            Vec3 p[3] = {corner_position(cluster, i, 0), corner_position(cluster, i, 1),
                         corner_position(cluster, i, 2)};
            volume += vec3_dot(p[0], vec3_cross(p[1], p[2])) / 6;
            for (int from = 0, to = 2; from < 3; to = from++)
                unmatched += hash_position(p[from], hash_position(p[to], 1)) -
                             hash_position(p[to], hash_position(p[from], 1));
        }
    }
    assert_int_equal(unmatched, 0);
    return volume;
}

static double distance_from_torus(Vec3 p) { return fabs(hypot(hypot(p.x, p.y) - 1, p.z) - 0.4); }

static void check_views_of_a_torus(size_t huge_mesh) {
    ClusterMesh mesh = build_levels(surface_torus(360, 120), 2, huge_mesh);
    Random random = {1};
    for (int view = 0; view < 40; view++) {
        DetailViewer viewer = {.tolerance_per_distance = (float)exp(random_between(&random, -9, -4))};
        for (int axis = 0; axis < 3; axis++) viewer.eye[axis] = (float)random_between(&random, -2, 2);
        Selection selection = select_for(&mesh, viewer);
        assert_near(closed_volume(&selection), 2 * PI * PI * 0.4 * 0.4, 0.3);
        for (size_t index = 0; index < selection.count; index++) {
            const Cluster *cluster = selection.clusters[index];
            for (int i = 0; i < cluster->primitive_count; i++) {
                Vec3 middle = vec3_lerp(corner_position(cluster, i, 0), corner_position(cluster, i, 1), 0.5);
                middle = vec3_lerp(middle, corner_position(cluster, i, 2), i % 2 / 3.0);
                double allowed =
                    viewer.tolerance_per_distance * vec3_distance(middle, vec3_from_floats(viewer.eye));
                // The full mesh itself is up to 0.0002 from the torus.
                assert_true(selection.errors[index] <= allowed);
                assert_true(distance_from_torus(middle) <= selection.errors[index] + 0.0002);
            }
        }
    }
    assert_int_equal(select_for(&mesh, (DetailViewer){0}).primitives, 86400);
    assert_true(select_for(&mesh, (DetailViewer){.tolerance = 0.01F}).primitives < 86400 / 8);
    cluster_mesh_release(&mesh);
}

static void every_view_is_closed_and_within_its_tolerance(void **state) { check_views_of_a_torus(0); }

static void so_is_every_view_of_levels_that_began_in_haste(void **state) { check_views_of_a_torus(1); }

static void each_level_can_be_drawn_as_it_arrives(void **state) {
    Mesh torus = surface_torus(360, 120);
    ClusterMesh mesh = must_build_clusters(&torus, 1);
    mesh_release(&torus);
    _Atomic uint32_t revision = 0;
    Error error;
    assert_true(cluster_detail_build(&mesh, &(DetailBuildDef){.revision = &revision}, &error));
    size_t coarsest = 0, stages = 0;
    for (ClusterDetail *stage = mesh.detail; stage; stage = stage->earlier, stages++) {
        ClusterMesh then = {.detail = stage};
        Selection selection = select_for(&then, (DetailViewer){.tolerance = 1000});
        closed_volume(&selection);
        assert_true(selection.primitives > coarsest && selection.primitives < 86400 / 2);
        coarsest = selection.primitives;
    }
    assert_true(stages >= 4);
    assert_int_equal(revision, stages);
    cluster_mesh_release(&mesh);
}

static void thin_and_tiny_parts_survive_any_distance(void **state) {
    Mesh mesh = surface_torus(100, 50), wire = surface_prism(6, 400), speck = surface_prism(3, 1);
    for (size_t i = 0; i < 3 * wire.vertex_count; i++) wire.positions[i] *= i % 3 == 2 ? 3 : 0.001F;
    for (size_t i = 0; i < 3 * speck.vertex_count; i++) speck.positions[i] *= 0.001F;
    surface_append(&mesh, wire, (Vec3){0, 0, 1});
    surface_append(&mesh, speck, (Vec3){0, 0, -1});
    ClusterMesh clusters = build_with_detail(mesh, 1);
    Selection selection = select_for(&clusters, (DetailViewer){.tolerance = 0.05F});
    closed_volume(&selection);
    assert_true(selection.primitives < 3000);
    Bounds bounds = bounds_empty();
    for (size_t index = 0; index < selection.count; index++)
        for (int i = 0; i < selection.clusters[index]->vertex_count; i++)
            bounds = bounds_include(bounds, cluster_vertex_position(selection.clusters[index], i));
    assert_near(bounds.min.z, -1, 0.002);
    assert_near(bounds.max.z, 4, 0.05);
    cluster_mesh_release(&clusters);
}

static bool is_on_stripe(double x) { return fabs(x - 0.3) < 0.011; }

static void colours_do_not_smear_across_a_flat_surface(void **state) {
    Mesh mesh = surface_grid(200);
    mesh.colours = memory_array(mesh.vertex_count, sizeof(Pixel));
    for (size_t i = 0; i < mesh.vertex_count; i++)
        mesh.colours[i] = is_on_stripe(mesh.positions[3 * i]) ? 0xFF000000 : 0xFFFFFFFF;
    ClusterMesh clusters = build_with_detail(mesh, 1);
    Selection selection = select_for(&clusters, (DetailViewer){.tolerance = 0.004F});
    assert_true(selection.primitives < 80000 / 8);
    double dark_area = 0;
    for (size_t index = 0; index < selection.count; index++) {
        const Cluster *cluster = selection.clusters[index];
        for (int i = 0; i < cluster->primitive_count; i++) {
            Vec3 p[3];
            int dark = 0;
            for (int corner = 0; corner < 3; corner++)
                dark += is_on_stripe((p[corner] = corner_position(cluster, i, corner)).x);
            dark_area += dark * vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0])).z / 6;
            for (int corner = 0; dark && corner < 3; corner++) assert_near(p[corner].x, 0.3, 0.0201);
        }
    }
    assert_near(dark_area, 0.025, 0.002);
    cluster_mesh_release(&clusters);
}

// The square is cut into 4 x 4 charts, and u is x plus ten times the chart's number.
static void textures_do_not_tear_between_charts(void **state) {
    Mesh mesh = surface_grid(160);
    surface_make_soup(&mesh);
    mesh.uvs[0] = memory_array(mesh.vertex_count, 2 * sizeof(float));
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        int cell = (int)(i / 6), chart = cell % 160 / 40 + cell / 160 / 40 * 4;
        mesh.uvs[0][2 * i] = mesh.positions[3 * i] + 10 * (float)chart;
        mesh.uvs[0][2 * i + 1] = mesh.positions[3 * i + 1];
    }
    ClusterMesh clusters = build_with_detail(mesh, 1);
    Selection selection = select_for(&clusters, (DetailViewer){.tolerance = 0.002F});
    assert_true(selection.primitives < 51200 / 8);
    for (size_t index = 0; index < selection.count; index++) {
        const Cluster *cluster = selection.clusters[index];
        const float *u = cluster_column(cluster, clusters.layout.place[COLUMN_U0]);
        for (int i = 0; i < cluster->primitive_count; i++) {
            Vec3 centre = {0};
            for (int corner = 0; corner < 3; corner++)
                centre = vec3_add_scaled(centre, corner_position(cluster, i, corner), 1.0 / 3);
            for (int corner = 0; corner < 3; corner++)
                assert_near(u[primitive_corner(cluster->words[i], corner)] -
                                corner_position(cluster, i, corner).x,
                            10 * (floor(4 * centre.x) + 4 * floor(4 * centre.y)), 1e-4);
        }
    }
    cluster_mesh_release(&clusters);
}

static void no_point_is_far_from_one_that_is_drawn(void **state) {
    Mesh mesh = surface_torus(500, 200);
    surface_make_points(&mesh);
    Random random = {4};
    for (size_t i = 0; i < mesh.vertex_count; i += 1000)
        mesh.positions[3 * i + 2] = (float)random_between(&random, -3, 3);
    Vec3 probes[200];
    for (size_t i = 0; i < COUNT_OF(probes); i++)
        probes[i] = vec3_from_floats(mesh.positions + 3 * (500 * i));
    ClusterMesh clusters = build_with_detail(mesh, 2);
    Selection selection = select_for(&clusters, (DetailViewer){.tolerance = 0.1F});
    assert_true(selection.primitives < 100000 / 8);
    for (size_t probe = 0; probe < COUNT_OF(probes); probe++) {
        bool covered = false;
        for (size_t index = 0; index < selection.count; index++)
            for (int i = 0; i < selection.clusters[index]->vertex_count; i++)
                covered |=
                    vec3_distance(probes[probe], cluster_vertex_position(selection.clusters[index], i)) <=
                    selection.errors[index];
        assert_true(covered);
    }
    cluster_mesh_release(&clusters);
}

static Mesh tangled_mesh(uint64_t seed) {
    Random random = {seed};
    Mesh mesh = surface_torus(80, 40);
    for (size_t i = 0; i < 3 * mesh.vertex_count; i++) {
        mesh.positions[i] += (float)random_between(&random, 0, 0.01 * (double)(seed % 5));
        if (seed % 3 == 0) mesh.positions[i] = roundf(mesh.positions[i] * 20);
    }
    return mesh;
}

static void a_crumpled_surface_stays_closed_on_any_number_of_threads(void **state) {
    for (uint64_t seed = 1; seed <= 15; seed++) {
        ClusterMesh alone = build_with_detail(tangled_mesh(seed), 1),
                    shared = build_with_detail(tangled_mesh(seed), 4);
        const ClusterDetail *first = alone.detail, *second = shared.detail;
        assert_int_equal(!first, !second);
        for (int i = 0; first && second && i < first->level_count; i++) {
            assert_int_equal(first->level_count, second->level_count);
            assert_cluster_sets_equal(&first->levels[i].set, &second->levels[i].set, &alone.layout);
            Selection selection =
                select_for(&alone, (DetailViewer){.tolerance = first->levels[i].whole.own.error * 1.2F});
            closed_volume(&selection);
        }
        cluster_mesh_release(&alone);
        cluster_mesh_release(&shared);
    }
}

static void meshes_that_cannot_gain_get_no_levels(void **state) {
    Mesh meshes[] = {surface_torus(20, 10), surface_torus(100, 50), surface_torus(100, 50)};
    meshes[1].deforms = true;
    meshes[2].kind = PRIMITIVE_LINES;
    for (size_t i = 0; i < COUNT_OF(meshes); i++) {
        ClusterMesh clusters = build_with_detail(meshes[i], 1);
        assert_null(clusters.detail);
        cluster_mesh_release(&clusters);
    }
}

static void a_cancelled_build_publishes_nothing(void **state) {
    Mesh mesh = surface_torus(200, 100);
    ClusterMesh clusters = must_build_clusters(&mesh, 1);
    Error error;
    assert_false(cluster_detail_build(&clusters,
                                      &(DetailBuildDef){.progress = &(Progress){.cancelled = true}}, &error));
    assert_null(clusters.detail);
    cluster_mesh_release(&clusters);
    mesh_release(&mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_view_is_closed_and_within_its_tolerance),
        cmocka_unit_test(so_is_every_view_of_levels_that_began_in_haste),
        cmocka_unit_test(each_level_can_be_drawn_as_it_arrives),
        cmocka_unit_test(thin_and_tiny_parts_survive_any_distance),
        cmocka_unit_test(colours_do_not_smear_across_a_flat_surface),
        cmocka_unit_test(textures_do_not_tear_between_charts),
        cmocka_unit_test(no_point_is_far_from_one_that_is_drawn),
        cmocka_unit_test(a_crumpled_surface_stays_closed_on_any_number_of_threads),
        cmocka_unit_test(meshes_that_cannot_gain_get_no_levels),
        cmocka_unit_test(a_cancelled_build_publishes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
