#include "base/memory.h"
#include "support/surfaces.h"
#include "support/test.h"

#include <float.h>
#include <string.h>

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 31;
}

static uint64_t mix_real(uint64_t hash, double value) {
    uint64_t bits;
    value += 0.0;
    memcpy(&bits, &value, sizeof bits);
    return mix(hash, bits);
}

static uint64_t mix_position(uint64_t hash, Vec3 p) {
    return mix_real(mix_real(mix_real(hash, p.x), p.y), p.z);
}

// A sum over the finite primitives of all that must survive, so that their order does not matter.
static uint64_t digest_mesh(const Mesh *mesh) {
    uint64_t sum = 0;
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        uint64_t hash = mix(1, mesh->hidden_edges ? mesh->hidden_edges[i] : 0);
        bool finite = true;
        for (int corner = 0; corner < (int)mesh->kind; corner++) {
            size_t vertex = mesh_corner(mesh, i, corner);
            finite &= vec3_is_finite(vec3_from_floats(mesh->positions + 3 * vertex));
            hash = mix_position(hash, vec3_from_floats(mesh->positions + 3 * vertex));
            if (mesh->face_colours) hash = mix(hash, mesh->face_colours[i]);
            if (mesh->colours) hash = mix(hash, mesh->colours[vertex]);
            for (int uv = 0; uv < 2 * MESH_UV_SETS; uv++)
                if (mesh->uvs[uv / 2]) hash = mix_real(hash, mesh->uvs[uv / 2][2 * vertex + uv % 2]);
        }
        if (finite) sum += hash;
    }
    return sum;
}

static uint64_t digest_clusters(const ClusterMesh *mesh) {
    uint64_t sum = 0;
    bool points = mesh->kind == PRIMITIVE_POINTS;
    const int8_t *place = mesh->layout.place;
    for (size_t index = 0; index < mesh->full.cluster_count; index++) {
        const Cluster *cluster = &mesh->full.clusters[index];
        for (int i = 0; i < (points ? cluster->vertex_count : cluster->primitive_count); i++) {
            uint64_t hash = mix(1, points ? 0 : primitive_hidden_edges(cluster->words[i]));
            for (int corner = 0; corner < (int)mesh->kind; corner++) {
                int vertex = points ? i : primitive_corner(cluster->words[i], corner);
                hash = mix_position(hash, cluster_vertex_position(cluster, vertex));
                if (place[COLUMN_COLOUR] != COLUMN_ABSENT)
                    hash = mix(hash, cluster_vertex_bits(&mesh->layout, cluster, COLUMN_COLOUR, vertex));
                for (int uv = COLUMN_U0; uv <= COLUMN_V1; uv++)
                    if (place[uv] != COLUMN_ABSENT)
                        hash = mix_real(hash, ((const float *)cluster_column(cluster, place[uv]))[vertex]);
            }
            sum += hash;
        }
    }
    return sum;
}

static void *random_floats(Random *random, size_t count, double spread) {
    float *values = memory_array(count, sizeof *values);
    for (size_t i = 0; i < count; i++) values[i] = (float)random_between(random, -spread, spread);
    return values;
}

static uint32_t *random_words(Random *random, size_t count, uint32_t limit) {
    uint32_t *values = memory_array(count, sizeof *values);
    for (size_t i = 0; i < count; i++) values[i] = random_next(random) % limit;
    return values;
}

// Any kind, any attributes, tangled connections, repeated positions, and some extreme coordinates.
static Mesh random_mesh(Random *random, size_t primitives) {
    uint32_t options = random_next(random);
    Mesh mesh = {.kind = (PrimitiveKind)(1 + random_next(random) % 3), .primitive_count = primitives};
    mesh.vertex_count = options & 1 ? 1 + random_next(random) % (primitives + 1) : primitives * mesh.kind;
    if (options & 1) mesh.indices = random_words(random, primitives * mesh.kind, (uint32_t)mesh.vertex_count);
    mesh.positions = random_floats(random, 3 * mesh.vertex_count, 2);
    const float extremes[] = {NAN, INFINITY, -FLT_MAX, FLT_MAX, 1e-42F, -0.0F, 1e9F};
    for (size_t i = 0; i < 3 * mesh.vertex_count; i++) {
        if (options & 2) mesh.positions[i] = roundf(mesh.positions[i]);
        if (options & 4 && random_next(random) % 50 == 0)
            mesh.positions[i] = extremes[random_next(random) % COUNT_OF(extremes)];
    }
    if (options & 8) mesh.normals = random_floats(random, 3 * mesh.vertex_count, 1);
    if (options & 16) mesh.uvs[0] = random_floats(random, 2 * mesh.vertex_count, 1);
    if (options & 32) mesh.uvs[1] = random_floats(random, 2 * mesh.vertex_count, 1);
    if (options & 64)
        mesh.colours = random_words(random, mesh.vertex_count, 4);
    else if (options & 128)
        mesh.face_colours = random_words(random, primitives, 4);
    if (options & 256 && mesh.kind == PRIMITIVE_TRIANGLES) {
        mesh.hidden_edges = memory_array(primitives, 1);
        for (size_t i = 0; i < primitives; i++) mesh.hidden_edges[i] = random_next(random) & 7;
    }
    mesh.deforms = options & 512;
    return mesh;
}

static void every_finite_primitive_is_kept_once_with_its_attributes(void **state) {
    for (uint64_t seed = 1; seed <= 330; seed++) {
        Random random = {seed};
        size_t count = seed <= 300 ? seed - 1 : seed <= 320 ? 16384 : 40000;
        Mesh mesh = random_mesh(&random, count);
        ClusterMesh clusters = must_build_clusters(&mesh, 1);
        assert_int_equal(digest_clusters(&clusters), digest_mesh(&mesh));
        cluster_mesh_release(&clusters);
        mesh_release(&mesh);
    }
}

static void primitives_all_in_one_place_are_kept(void **state) {
    for (PrimitiveKind kind = PRIMITIVE_POINTS; kind <= PRIMITIVE_TRIANGLES; kind++) {
        Mesh mesh = {.kind = kind, .primitive_count = 50000, .vertex_count = 50000 * (size_t)kind};
        mesh.positions = memory_zeroed(mesh.vertex_count, 3 * sizeof(float));
        ClusterMesh clusters = must_build_clusters(&mesh, 2);
        assert_int_equal(digest_clusters(&clusters), digest_mesh(&mesh));
        cluster_mesh_release(&clusters);
        mesh_release(&mesh);
    }
}

static void the_number_of_threads_changes_nothing(void **state) {
    Mesh mesh = surface_torus(300, 150);
    for (int pass = 0; pass < 2; pass++) {
        ClusterMesh alone = must_build_clusters(&mesh, 1), shared = must_build_clusters(&mesh, 5);
        assert_cluster_sets_equal(&alone.full, &shared.full, &alone.layout);
        cluster_mesh_release(&alone);
        cluster_mesh_release(&shared);
        surface_make_points(&mesh);
    }
    mesh_release(&mesh);
}

static void a_soup_gives_the_same_full_clusters_as_an_indexed_mesh(void **state) {
    Mesh mesh = surface_torus(300, 150);
    ClusterMesh indexed = must_build_clusters(&mesh, 1);
    surface_make_soup(&mesh);
    ClusterMesh welded = must_build_clusters(&mesh, 1);
    assert_cluster_sets_equal(&indexed.full, &welded.full, &indexed.layout);
    assert_true(mesh.primitive_count / welded.full.cluster_count >= 78);
    assert_true(welded.full.cluster_count / welded.full.node_count >= 14);
    cluster_mesh_release(&indexed);
    cluster_mesh_release(&welded);
    mesh_release(&mesh);
}

static Bounds cluster_bounds(const Cluster *cluster) {
    Bounds bounds = bounds_empty();
    for (int i = 0; i < cluster->vertex_count; i++)
        bounds = bounds_include(bounds, cluster_vertex_position(cluster, i));
    return bounds;
}

static void distant_pieces_and_huge_triangles_get_clusters_of_their_own(void **state) {
    Mesh mesh = surface_grid(11), floor = surface_grid(1);
    for (int i = 0; i < 12; i++) floor.positions[i] *= 500;
    surface_append(&mesh, surface_grid(13), (Vec3){100, 0, 0});
    surface_append(&mesh, surface_grid(5), (Vec3){0, 100, 0});
    surface_append(&mesh, floor, (Vec3){0.5, 0.5, 0});
    ClusterMesh clusters = must_build_clusters(&mesh, 1);
    int in_large_boxes = 0;
    for (size_t i = 0; i < clusters.full.cluster_count; i++)
        if (bounds_diagonal(cluster_bounds(&clusters.full.clusters[i])) > 2)
            in_large_boxes += clusters.full.clusters[i].primitive_count;
    assert_int_equal(in_large_boxes, 2);
    cluster_mesh_release(&clusters);
    mesh_release(&mesh);
}

static void spacing_closes_a_grid_whatever_strays_there_are(void **state) {
    Mesh mesh = surface_grid(200);
    surface_make_points(&mesh);
    Random random = {3};
    for (size_t i = 0; i < mesh.vertex_count; i += 397)
        mesh.positions[3 * i + 2] = (float)random_between(&random, 1, 1e5);
    ClusterMesh clusters = must_build_clusters(&mesh, 1);
    size_t closed = 0;
    for (size_t i = 0; i < clusters.full.cluster_count; i++) {
        const Cluster *cluster = &clusters.full.clusters[i];
        assert_true(cluster->spacing <= clusters.max_spacing);
        if (cluster->spacing * 200 > 1.4 && cluster->spacing * 200 < 2.1) closed += cluster->vertex_count;
    }
    assert_true(closed > mesh.vertex_count * 98 / 100);
    assert_true(clusters.max_spacing * 200 < 17);
    assert_true(mesh.vertex_count >= 230 * clusters.full.cluster_count);
    cluster_mesh_release(&clusters);
    mesh_release(&mesh);
}

static void extracting_gives_back_the_shape_of_a_released_source(void **state) {
    Mesh mesh = surface_torus(40, 20), extracted;
    uint64_t digest = digest_mesh(&mesh);
    ClusterMesh clusters;
    Error error;
    Progress progress = {.step = NULL};
    assert_true(cluster_mesh_build(
        &clusters, &mesh, &(ClusterBuildDef){.progress = &progress, .release_source = true}, &error));
    assert_null(mesh.positions);
    assert_int_equal(progress.done, 1600);
    assert_true(cluster_mesh_extract(&clusters, &extracted, &error));
    assert_int_equal(digest_mesh(&extracted), digest);
    assert_near(extracted.bounds.max.x, 1.4, 1e-6);
    cluster_mesh_release(&clusters);
    mesh_release(&extracted);
}

static void a_cancelled_build_fails_and_keeps_its_source(void **state) {
    Mesh mesh = surface_torus(300, 150);
    ClusterMesh clusters;
    Error error;
    Progress progress = {.cancelled = true};
    assert_false(cluster_mesh_build(
        &clusters, &mesh, &(ClusterBuildDef){.progress = &progress, .release_source = true}, &error));
    assert_true(progress.done < mesh.primitive_count / 4);
    assert_non_null(mesh.positions);
    mesh_release(&mesh);
}

static void refitting_follows_positions_normals_and_colours(void **state) {
    Mesh mesh = surface_grid(100);
    Random random = {5};
    mesh.deforms = true;
    mesh.normals = random_floats(&random, 3 * mesh.vertex_count, 3);
    mesh.colours = random_words(&random, mesh.vertex_count, UINT32_MAX);
    ClusterMesh clusters = must_build_clusters(&mesh, 1);
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        mesh.positions[3 * i + 2] = (float)random_between(&random, 5, 6);
        mesh.normals[3 * i] = (float)random_between(&random, -3, 3);
        mesh.colours[i]++;
    }
    mesh.revision = 7;
    Pool *pool = pool_create(3);
    cluster_mesh_refit(&clusters, &mesh, pool);
    assert_int_equal(clusters.revision, 7);
    assert_int_equal(digest_clusters(&clusters), digest_mesh(&mesh));
    for (size_t index = 0; index < clusters.full.cluster_count; index++) {
        const Cluster *cluster = &clusters.full.clusters[index];
        for (int i = 0; i < cluster->vertex_count; i++) {
            size_t source = cluster_vertex_bits(&clusters.layout, cluster, COLUMN_SOURCE, i);
            Vec3 expected = vec3_normalize(vec3_from_floats(mesh.normals + 3 * source));
            assert_near(vec3_distance(cluster_vertex_normal(&clusters.layout, cluster, i), expected), 0,
                        0.002);
        }
    }
    mesh.positions[30] = mesh.normals[60] = NAN;
    cluster_mesh_refit(&clusters, &mesh, pool);
    assert_cluster_set_valid(&clusters.full, clusters.kind, &clusters.layout);
    pool_destroy(pool);
    cluster_mesh_release(&clusters);
    mesh_release(&mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_finite_primitive_is_kept_once_with_its_attributes),
        cmocka_unit_test(primitives_all_in_one_place_are_kept),
        cmocka_unit_test(the_number_of_threads_changes_nothing),
        cmocka_unit_test(a_soup_gives_the_same_full_clusters_as_an_indexed_mesh),
        cmocka_unit_test(distant_pieces_and_huge_triangles_get_clusters_of_their_own),
        cmocka_unit_test(spacing_closes_a_grid_whatever_strays_there_are),
        cmocka_unit_test(extracting_gives_back_the_shape_of_a_released_source),
        cmocka_unit_test(a_cancelled_build_fails_and_keeps_its_source),
        cmocka_unit_test(refitting_follows_positions_normals_and_colours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
