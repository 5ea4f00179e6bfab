// The normals that a mesh lacks, and whether it is closed. The larger meshes span several chunks.
#include "base/memory.h"
#include "geometry/topology/mesh_edges.h"
#include "support/surfaces.h"
#include "support/test.h"

// The normal expected at a corner of a face.
typedef Vec3 NormalRule(Vec3 position, Vec3 face);

static void assert_normals(const ClusterMesh *clusters, NormalRule *rule, double tolerance) {
    assert_true(clusters->full.cluster_count > 0);
    for (size_t index = 0; index < clusters->full.cluster_count; index++) {
        const Cluster *cluster = &clusters->full.clusters[index];
        for (int i = 0; i < cluster->primitive_count; i++) {
            Vec3 face = cluster_face_normal(cluster, i);
            for (int corner = 0; corner < 3 && vec3_length(face) > 0; corner++) {
                int vertex = primitive_corner(cluster->words[i], corner);
                Vec3 expected = rule(cluster_vertex_position(cluster, vertex), face);
                assert_near(
                    vec3_distance(cluster_vertex_normal(&clusters->layout, cluster, vertex), expected), 0,
                    tolerance);
            }
        }
    }
}

// Releases the mesh.
static void assert_built_normals(Mesh mesh, NormalRule *rule, double tolerance) {
    ClusterMesh clusters = must_build_clusters(&mesh, 2);
    assert_normals(&clusters, rule, tolerance);
    cluster_mesh_release(&clusters);
    mesh_release(&mesh);
}

static Vec3 torus_front(Vec3 position, Vec3 face) {
    Vec3 normal = surface_torus_normal(position);
    return vec3_dot(normal, face) > 0 ? normal : vec3_scale(normal, -1);
}

static Vec3 flat(Vec3 position, Vec3 face) { return face; }

static Vec3 round_with_flat_ends(Vec3 position, Vec3 face) {
    return fabs(face.z) > 0.5 ? face : vec3_normalize((Vec3){position.x, position.y, 0});
}

// A vertex that missed the faces of another patch would be off by half a face's turn: 0.05.
static void a_curved_surface_is_smooth_across_patches(void **state) {
    assert_built_normals(surface_torus(600, 60), torus_front, 0.006);
}

static void faces_wound_the_other_way_stay_smooth(void **state) {
    Mesh mesh = surface_torus(600, 60);
    Random random = {1};
    for (size_t i = 0; i < mesh.primitive_count; i++)
        if (random_next(&random) % 3 == 0) surface_flip(&mesh, i);
    assert_built_normals(mesh, torus_front, 0.006);
}

static void machined_edges_stay_sharp_and_cylinders_round(void **state) {
    for (int rows = 1; rows <= 3000; rows *= 3000) {
        assert_built_normals(surface_prism(4, rows), flat, 0.002);
        assert_built_normals(surface_prism(8, rows), flat, 0.002);
        assert_built_normals(surface_prism(12, rows), round_with_flat_ends, 0.003);
    }
    assert_built_normals(surface_prism(20000, 1), round_with_flat_ends, 0.003);
}

// Many of its edges bend by more than a machined crease does.
static void a_rough_scan_has_no_creases(void **state) {
    Mesh mesh = surface_grid(150);
    Random random = {2};
    for (size_t i = 0; i < mesh.vertex_count; i++)
        mesh.positions[3 * i + 2] = (float)random_between(&random, 0, 0.6 / 150);
    ClusterMesh clusters = must_build_clusters(&mesh, 1);
    size_t repeats = 0;
    for (size_t index = 0; index < clusters.full.cluster_count; index++) {
        const Cluster *cluster = &clusters.full.clusters[index];
        for (int i = 0; i < cluster->vertex_count; i++)
            for (int j = 0; j < i; j++)
                repeats += vec3_distance(cluster_vertex_position(cluster, i),
                                         cluster_vertex_position(cluster, j)) == 0 &&
                           vec3_distance(cluster_vertex_normal(&clusters.layout, cluster, i),
                                         cluster_vertex_normal(&clusters.layout, cluster, j)) > 0;
    }
    assert_true(repeats < mesh.vertex_count / 500);
    cluster_mesh_release(&clusters);
    mesh_release(&mesh);
}

static Vec3 up_on_the_left(Vec3 position, Vec3 face) {
    return position.x < 0 ? (Vec3){0, 1, 0} : surface_torus_normal(position);
}

static void given_normals_are_kept_and_unusable_ones_replaced(void **state) {
    Mesh mesh = surface_torus(200, 100);
    mesh.normals = memory_zeroed(mesh.vertex_count, 3 * sizeof(float));
    for (size_t i = 0; i < mesh.vertex_count; i++)
        mesh.normals[3 * i + 1] = mesh.positions[3 * i] < 0 ? 1e-3F * (float)(i + 1) : i % 2 ? NAN : 0;
    assert_built_normals(mesh, up_on_the_left, 0.006);
}

static void degenerate_faces_do_not_disturb_their_neighbours(void **state) {
    Mesh mesh = surface_prism(4, 2), slivers = surface_prism(4, 2);
    for (size_t i = 0; i < slivers.primitive_count; i++) {
        uint32_t side = i % 4, *corners = slivers.indices + 3 * i;
        corners[0] = side;
        corners[1] = side + 4;
        corners[2] = i % 3 ? side : side + 8;
    }
    surface_append(&mesh, slivers, (Vec3){0, 0, 0});
    assert_built_normals(mesh, flat, 0.002);
}

static void a_deforming_mesh_without_normals_gets_new_ones(void **state) {
    Mesh mesh = surface_prism(12, 40);
    mesh.deforms = true;
    ClusterMesh clusters = must_build_clusters(&mesh, 1);
    for (size_t i = 0; i < mesh.vertex_count; i++)
        vec3_to_floats(vec3_rotate(vec3_from_floats(mesh.positions + 3 * i), (Vec3){0, 0, 1}, 1),
                       mesh.positions + 3 * i);
    cluster_mesh_refit(&clusters, &mesh, NULL);
    assert_normals(&clusters, round_with_flat_ends, 0.27);
    assert_int_equal(clusters.closed_winding, 0);
    cluster_mesh_release(&clusters);
    mesh_release(&mesh);
}

// Releases the mesh.
static int closed_winding(Mesh mesh) {
    ClusterMesh clusters = must_build_clusters(&mesh, 2);
    int winding = clusters.closed_winding;
    cluster_mesh_release(&clusters);
    mesh_release(&mesh);
    return winding;
}

static Mesh inside_out(Mesh mesh) {
    for (size_t i = 0; i < mesh.primitive_count; i++) surface_flip(&mesh, i);
    return mesh;
}

static Mesh beside(Mesh mesh, Mesh other, Vec3 offset) {
    surface_append(&mesh, other, offset);
    return mesh;
}

static void only_shells_that_all_face_one_way_count_as_closed(void **state) {
    for (int size = 12; size <= 144; size *= 12) {
        Vec3 apart = {5, 0, 0};
        assert_int_equal(closed_winding(surface_torus(size, size)), 1);
        assert_int_equal(closed_winding(inside_out(surface_torus(size, size))), -1);
        assert_int_equal(closed_winding(beside(surface_torus(size, size), surface_prism(4, 1), apart)), 1);
        assert_int_equal(
            closed_winding(beside(surface_torus(size, size), inside_out(surface_prism(4, 1)), apart)), 0);
        assert_int_equal(closed_winding(surface_grid(size)), 0);

        Mesh holed = surface_torus(size, size), flipped = surface_torus(size, size),
             lost = surface_torus(size, size);
        holed.primitive_count--;
        surface_flip(&flipped, 100);
        lost.positions[99] = NAN;
        assert_int_equal(closed_winding(holed), 0);
        assert_int_equal(closed_winding(flipped), 0);
        assert_int_equal(closed_winding(lost), 0);
    }
}

// Together they have a positive volume, and every edge has a twin.
static void a_shell_that_touches_an_inverted_one_is_not_closed(void **state) {
    Mesh thin = inside_out(surface_prism(4, 1));
    for (size_t i = 0; i < thin.vertex_count; i++) thin.positions[3 * i + 2] *= 0.5F;
    assert_int_equal(closed_winding(beside(surface_prism(4, 1), thin, (Vec3){0, 0, 1})), 0);
}

static void culling_and_the_list_of_faults_agree_on_holes(void **state) {
    (void)state;
    Random random = {5};
    for (int trial = 0; trial < 8; trial++) {
        Mesh mesh = surface_torus(20 + 25 * trial, 60);
        bool holed = trial % 2;
        if (holed) {
            size_t lost = (size_t)random_between(&random, 0, (double)--mesh.primitive_count);
            for (int i = 0; i < 3; i++)
                mesh.indices[3 * lost + i] = mesh.indices[3 * mesh.primitive_count + i];
        }
        if (trial / 2 % 2) surface_make_soup(&mesh);
        MeshEdges edges = {0};
        assert_true(mesh_find_faulty_edges(&mesh, NULL, NULL, &edges));
        assert_int_equal(edges.count, holed ? 3 : 0);
        assert_int_equal(closed_winding(mesh), !holed);
        free(edges.edges);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_curved_surface_is_smooth_across_patches),
        cmocka_unit_test(faces_wound_the_other_way_stay_smooth),
        cmocka_unit_test(machined_edges_stay_sharp_and_cylinders_round),
        cmocka_unit_test(a_rough_scan_has_no_creases),
        cmocka_unit_test(given_normals_are_kept_and_unusable_ones_replaced),
        cmocka_unit_test(degenerate_faces_do_not_disturb_their_neighbours),
        cmocka_unit_test(a_deforming_mesh_without_normals_gets_new_ones),
        cmocka_unit_test(only_shells_that_all_face_one_way_count_as_closed),
        cmocka_unit_test(culling_and_the_list_of_faults_agree_on_holes),
        cmocka_unit_test(a_shell_that_touches_an_inverted_one_is_not_closed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
