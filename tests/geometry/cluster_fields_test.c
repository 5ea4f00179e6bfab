// Every cluster of every level leads to the right values of its mesh's fields.
#include "geometry/clusters/copy.h"
#include "geometry/clusters/detail.h"
#include "support/surfaces.h"
#include "support/test.h"

// A field whose value is where the point lies, or the cell's first corner.
static void add_places(Mesh *mesh, FieldDomain domain) {
    Field field = field_named("place", domain, SCALAR_FLOAT32, 3);
    size_t count = mesh_field_length(mesh, domain);
    assert_true(field_allocate(&field, count));
    for (size_t i = 0; i < count; i++) {
        size_t vertex = domain == FIELD_ON_POINTS ? i : mesh_corner(mesh, i, 0);
        for (int axis = 0; axis < 3; axis++)
            ((float *)field.values)[3 * i + axis] = mesh->positions[3 * vertex + axis];
    }
    assert_true(mesh_add_field(mesh, &field));
}

static Vec3 place_of(const Cluster *cluster, const ClusterLayout *layout, const Field *field, int element) {
    return (Vec3){cluster_field_value(cluster, layout, field, element, 0),
                  cluster_field_value(cluster, layout, field, element, 1),
                  cluster_field_value(cluster, layout, field, element, 2)};
}

static ClusterMesh build_all(Mesh *mesh) {
    ClusterMesh clusters;
    Error error;
    assert_true(cluster_mesh_build(&clusters, mesh, &(ClusterBuildDef){.release_source = true}, &error));
    assert_true(cluster_detail_build(&clusters, &(DetailBuildDef){0}, &error));
    return clusters;
}

static void check_cluster(const ClusterMesh *clusters, const Mesh *mesh, const Cluster *cluster,
                          DetailBound bound) {
    bool points = mesh->kind == PRIMITIVE_POINTS;
    assert_true(bound.field_error >= bound.error);
    for (int i = 0; i < cluster_padded(cluster->vertex_count); i++) {
        Vec3 place = place_of(cluster, &clusters->layout, &mesh->fields[0], i);
        assert_true(vec3_distance(place, cluster_vertex_position(cluster, i)) <= (points ? bound.error : 0));
    }
    for (int i = 0; i < cluster_cell_count(cluster); i++) {
        Vec3 corner = cluster_vertex_position(cluster, points ? i : primitive_corner(cluster->words[i], 0));
        Vec3 place = place_of(cluster, &clusters->layout, &mesh->fields[1], i);
        assert_true(vec3_distance(place, corner) <= 4 * bound.field_error);
    }
}

static void check_levels(Mesh mesh) {
    mesh.positions[30] = NAN; // dropping primitives must not shift the others' values
    add_places(&mesh, FIELD_ON_POINTS);
    add_places(&mesh, FIELD_ON_CELLS);
    ClusterMesh clusters = build_all(&mesh);
    assert_null(mesh.positions);
    const ClusterDetail *detail = clusters.detail;
    assert_true(detail && detail->level_count > 2);
    for (int index = 0; detail && index < detail->level_count; index++) {
        const DetailLevel *level = &detail->levels[index];
        for (size_t at = 0; at < level->set.node_count * NODE_WIDTH; at++) {
            uint32_t child = level->set.nodes[at / NODE_WIDTH].child[at % NODE_WIDTH];
            if (child & NODE_CHILD_IS_CLUSTER)
                check_cluster(&clusters, &mesh, &level->set.clusters[child & ~NODE_CHILD_IS_CLUSTER],
                              level->ranges[at].own);
        }
    }
    cluster_mesh_release(&clusters);
    mesh_release(&mesh);
}

static void values_follow_their_vertices_and_primitives_to_every_level(void **state) {
    (void)state;
    Mesh soup = surface_torus(100, 50), cloud = surface_torus(300, 100);
    surface_make_soup(&soup);
    surface_make_points(&cloud);
    check_levels(surface_torus(150, 60));
    check_levels(surface_prism(6, 600)); // whose vertices are repeated along the creases
    check_levels(soup);
    check_levels(cloud);
}

static void a_copy_of_a_mesh_that_deforms_keeps_its_values(void **state) {
    (void)state;
    Mesh mesh = surface_torus(40, 20);
    mesh.deforms = true;
    add_places(&mesh, FIELD_ON_POINTS);
    add_places(&mesh, FIELD_ON_CELLS);
    ClusterMesh clusters = build_all(&mesh), copy;
    assert_true(cluster_mesh_copy(&copy, &clusters));
    cluster_mesh_release(&clusters);
    cluster_mesh_refit(&copy, &mesh, NULL);
    for (size_t i = 0; i < copy.full.cluster_count; i++)
        check_cluster(&copy, &mesh, &copy.full.clusters[i], (DetailBound){0});
    cluster_mesh_release(&copy);
    mesh_release(&mesh);
}

static void values_that_jump_at_a_position_stay_apart(void **state) {
    (void)state;
    Mesh mesh = surface_grid(20);
    surface_make_soup(&mesh);
    Field side = field_named("side", FIELD_ON_POINTS, SCALAR_FLOAT32, 1);
    assert_true(field_allocate(&side, mesh.vertex_count));
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        const float *corners = mesh.positions + i / 3 * 9;
        ((float *)side.values)[i] = corners[0] + corners[3] + corners[6] > 1.5F ? 1 : 0;
    }
    assert_true(mesh_add_field(&mesh, &side));
    ClusterMesh clusters = build_all(&mesh);
    for (size_t index = 0; index < clusters.full.cluster_count; index++) {
        const Cluster *cluster = &clusters.full.clusters[index];
        for (int i = 0; i < cluster->primitive_count; i++) {
            double x = 0, sum = 0;
            for (int corner = 0; corner < 3; corner++) {
                int vertex = primitive_corner(cluster->words[i], corner);
                x += cluster_vertex_position(cluster, vertex).x;
                sum += cluster_field_value(cluster, &clusters.layout, mesh.fields, vertex, 0);
            }
            assert_near(sum, x > 1.5 ? 3 : 0, 0);
        }
    }
    cluster_mesh_release(&clusters);
    mesh_release(&mesh);
}

static void fields_change_no_shape_at_any_level(void **state) {
    (void)state;
    Mesh meshes[2];
    ClusterMesh clusters[2];
    for (int i = 0; i < 2; i++) {
        meshes[i] = surface_torus(150, 60);
        surface_make_soup(&meshes[i]);
        if (i) add_places(&meshes[i], FIELD_ON_POINTS);
        clusters[i] = build_all(&meshes[i]);
    }
    const ClusterDetail *plain = clusters[0].detail, *with_field = clusters[1].detail;
    assert_false(clusters[0].layout.has_point_indices || clusters[1].layout.has_cell_indices);
    assert_int_equal(plain->level_count, with_field->level_count);
    for (int i = 0; i < plain->level_count; i++)
        assert_cluster_sets_equal(&plain->levels[i].set, &with_field->levels[i].set, &clusters[0].layout);
    for (int i = 0; i < 2; i++) {
        cluster_mesh_release(&clusters[i]);
        mesh_release(&meshes[i]);
    }
}

static void a_flat_surface_keeps_its_triangles_while_a_field_is_shown(void **state) {
    (void)state;
    Mesh mesh = surface_grid(60);
    add_places(&mesh, FIELD_ON_POINTS);
    ClusterMesh clusters = build_all(&mesh);
    const ClusterDetail *detail = clusters.detail;
    const DetailRange *coarser = &detail->levels[1].whole;
    assert_true(detail_selects(coarser, &(DetailViewer){.tolerance = 1e-3F}, false) ||
                detail_tolerates(&coarser->coarser, &(DetailViewer){.tolerance = 1e-3F}, 0));
    assert_false(detail_selects(coarser, &(DetailViewer){.tolerance = 1e-3F, .shows_field = true}, false));
    assert_true(detail_tolerates(&coarser->own, &(DetailViewer){.tolerance = 0.5F, .shows_field = true}, 0));
    cluster_mesh_release(&clusters);
    mesh_release(&mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_follow_their_vertices_and_primitives_to_every_level),
        cmocka_unit_test(a_copy_of_a_mesh_that_deforms_keeps_its_values),
        cmocka_unit_test(values_that_jump_at_a_position_stay_apart),
        cmocka_unit_test(fields_change_no_shape_at_any_level),
        cmocka_unit_test(a_flat_surface_keeps_its_triangles_while_a_field_is_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
