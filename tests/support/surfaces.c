#include "support/surfaces.h"

#include "base/memory.h"
#include "support/test.h"

#include <string.h>

static Mesh allocate(size_t vertices, size_t triangles) {
    return (Mesh){.kind = PRIMITIVE_TRIANGLES,
                  .vertex_count = vertices,
                  .positions = memory_array(vertices, 3 * sizeof(float)),
                  .indices = memory_array(triangles, 3 * sizeof(uint32_t))};
}

static void add_triangle(Mesh *mesh, int a, int b, int c) {
    memcpy(mesh->indices + 3 * mesh->primitive_count++, (int[]){a, b, c}, 3 * sizeof(int));
}

static void add_quad(Mesh *mesh, int a, int b, int c, int d) {
    add_triangle(mesh, a, b, c);
    add_triangle(mesh, a, c, d);
}

Mesh surface_torus(int around, int across) {
    Mesh mesh = allocate((size_t)around * across, 2 * (size_t)around * across);
    for (int i = 0; i < around; i++) {
        for (int j = 0; j < across; j++) {
            double u = 2 * PI * i / around, v = 2 * PI * j / across, radius = 1 + 0.4 * cos(v);
            vec3_to_floats((Vec3){radius * cos(u), radius * sin(u), 0.4 * sin(v)},
                           mesh.positions + 3 * (i * across + j));
            int row = i * across, next_row = (i + 1) % around * across, next = (j + 1) % across;
            add_quad(&mesh, row + j, next_row + j, next_row + next, row + next);
        }
    }
    return mesh;
}

Vec3 surface_torus_normal(Vec3 position) {
    return vec3_normalize(vec3_sub(position, vec3_normalize((Vec3){position.x, position.y, 0})));
}

Mesh surface_grid(int cells) {
    int side = cells + 1;
    Mesh mesh = allocate((size_t)side * side, 2 * (size_t)cells * cells);
    for (int i = 0; i < side * side; i++) {
        int x = i % side, y = i / side;
        vec3_to_floats((Vec3){(double)x / cells, (double)y / cells, 0}, mesh.positions + 3 * i);
        if (x < cells && y < cells) add_quad(&mesh, i, i + 1, i + side + 1, i + side);
    }
    return mesh;
}

Mesh surface_prism(int sides, int rows) {
    int top = sides * rows, centres = top + sides;
    Mesh mesh = allocate((size_t)centres + 2, 2 * (size_t)centres);
    for (int i = 0; i < centres; i++) {
        int row = i / sides, next = row * sides + (i + 1) % sides;
        double angle = 2 * PI * (i % sides) / sides;
        vec3_to_floats((Vec3){cos(angle), sin(angle), (double)row / rows}, mesh.positions + 3 * i);
        if (i < sides) add_triangle(&mesh, centres, next, i);
        if (i < top)
            add_quad(&mesh, i, next, next + sides, i + sides);
        else
            add_triangle(&mesh, centres + 1, i, next);
    }
    memcpy(mesh.positions + 3 * centres, (float[]){0, 0, 0, 0, 0, 1}, 6 * sizeof(float));
    return mesh;
}

void surface_flip(Mesh *mesh, size_t triangle) {
    uint32_t *corners = mesh->indices + 3 * triangle, first = corners[0];
    corners[0] = corners[1];
    corners[1] = first;
}

void surface_append(Mesh *mesh, Mesh other, Vec3 offset) {
    Mesh both =
        allocate(mesh->vertex_count + other.vertex_count, mesh->primitive_count + other.primitive_count);
    memcpy(both.positions, mesh->positions, mesh->vertex_count * 3 * sizeof(float));
    memcpy(both.indices, mesh->indices, mesh->primitive_count * 3 * sizeof(uint32_t));
    for (size_t i = 0; i < other.vertex_count; i++)
        vec3_to_floats(vec3_add(vec3_from_floats(other.positions + 3 * i), offset),
                       both.positions + 3 * (mesh->vertex_count + i));
    for (size_t i = 0; i < 3 * other.primitive_count; i++)
        both.indices[3 * mesh->primitive_count + i] = other.indices[i] + (uint32_t)mesh->vertex_count;
    both.primitive_count = mesh->primitive_count + other.primitive_count;
    mesh_release(mesh);
    mesh_release(&other);
    *mesh = both;
}

void surface_make_soup(Mesh *mesh) {
    mesh->vertex_count = 3 * mesh->primitive_count;
    float *positions = memory_array(mesh->vertex_count, 3 * sizeof(float));
    for (size_t i = 0; i < mesh->vertex_count; i++)
        memcpy(positions + 3 * i, mesh->positions + 3 * (size_t)mesh->indices[i], 3 * sizeof(float));
    mesh_release(mesh);
    mesh->positions = positions;
}

void surface_make_points(Mesh *mesh) {
    free(mesh->indices);
    mesh->indices = NULL;
    mesh->kind = PRIMITIVE_POINTS;
    mesh->primitive_count = mesh->vertex_count;
}

ClusterMesh must_build_clusters(Mesh *mesh, int threads) {
    Pool *pool = threads > 1 ? pool_create(threads) : NULL;
    ClusterMesh clusters;
    Error error;
    if (!cluster_mesh_build(&clusters, mesh, &(ClusterBuildDef){.pool = pool}, &error))
        fail_msg("%s", error.message);
    pool_destroy(pool);
    assert_cluster_set_valid(&clusters.full, clusters.kind, &clusters.layout);
    return clusters;
}

Vec3 cluster_vertex_position(const Cluster *cluster, int vertex) {
    const float *x = cluster_column(cluster, COLUMN_X), *y = cluster_column(cluster, COLUMN_Y),
                *z = cluster_column(cluster, COLUMN_Z);
    return (Vec3){x[vertex], y[vertex], z[vertex]};
}

uint32_t cluster_vertex_bits(const ClusterLayout *layout, const Cluster *cluster, Column column, int vertex) {
    assert_int_not_equal(layout->place[column], COLUMN_ABSENT);
    return ((const uint32_t *)cluster_column(cluster, layout->place[column]))[vertex];
}

static double signed_field(uint32_t bits) { return ((int)((bits & 1023) ^ 512) - 512) / 511.0; }

Vec3 cluster_vertex_normal(const ClusterLayout *layout, const Cluster *cluster, int vertex) {
    uint32_t bits = cluster_vertex_bits(layout, cluster, COLUMN_NORMAL, vertex);
    return (Vec3){signed_field(bits), signed_field(bits >> 10), signed_field(bits >> 20)};
}

Vec3 cluster_face_normal(const Cluster *cluster, int triangle) {
    Vec3 p[3];
    for (int i = 0; i < 3; i++)
        p[i] = cluster_vertex_position(cluster, primitive_corner(cluster->words[triangle], i));
    return vec3_normalize(vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0])));
}

static void check_cluster(const Cluster *cluster, PrimitiveKind kind, const ClusterLayout *layout) {
    bool points = kind == PRIMITIVE_POINTS;
    assert_int_equal((uintptr_t)cluster->words % CACHE_LINE, 0);
    assert_in_range(cluster->vertex_count, 1, points ? CLUSTER_MAX_POINTS : CLUSTER_MAX_VERTICES);
    assert_in_range(cluster->primitive_count, !points, points ? 0 : CLUSTER_MAX_PRIMITIVES);
    for (int i = 0; i < cluster_padded(cluster->primitive_count); i++) {
        uint32_t word = cluster->words[i];
        assert_true(i < cluster->primitive_count || word == 0);
        for (int corner = 0; corner < 3; corner++)
            assert_true(primitive_corner(word, corner) < cluster->vertex_count);
        assert_true(kind != PRIMITIVE_LINES || primitive_corner(word, 1) == primitive_corner(word, 2));
    }
    for (int place = 0; place < layout->count; place++) {
        const uint32_t *column = cluster_column(cluster, place);
        for (int i = cluster->vertex_count; i < cluster_padded(cluster->vertex_count); i++)
            assert_int_equal(column[i], column[cluster->vertex_count - 1]);
    }
    for (int i = 0; layout->place[COLUMN_NORMAL] != COLUMN_ABSENT && i < cluster->vertex_count; i++)
        assert_near(vec3_length(cluster_vertex_normal(layout, cluster, i)), 1, 0.004);
}

// One lane on the way down from the root.
typedef struct Ancestor {
    const ClusterNode *node;
    int lane, depth;
    const struct Ancestor *parent;
} Ancestor;

static void check_hull(const Cluster *cluster, const ClusterNode *node, int lane) {
    for (int axis = 0; axis < 3; axis++) {
        const float *column = cluster_column(cluster, axis);
        for (int i = 0; i < cluster->vertex_count; i++)
            assert_true(fabs((double)column[i] - node->centre[axis][lane]) <= node->extent[axis][lane]);
    }
    double sine = node->cone_sine[lane];
    Vec3 axis = {node->cone_axis[0][lane], node->cone_axis[1][lane], node->cone_axis[2][lane]};
    for (int i = 0; sine != NODE_NO_CONE && i < cluster->primitive_count; i++) {
        Vec3 normal = cluster_face_normal(cluster, i);
        assert_true(vec3_dot(normal, axis) >= 0 && vec3_length(vec3_cross(normal, axis)) <= sine);
    }
}

static void check_node(const ClusterSet *set, uint32_t index, const Ancestor *parent, uint8_t *visits) {
    assert_true(index < set->node_count);
    const ClusterNode *node = &set->nodes[index];
    assert_in_range(node->child_count, 1, NODE_WIDTH);
    for (int lane = 0; lane < node->child_count; lane++) {
        Ancestor here = {node, lane, parent ? parent->depth + 1 : 1, parent};
        assert_true(here.depth <= CLUSTER_TREE_MAX_DEPTH);
        uint32_t child = node->child[lane] & ~NODE_CHILD_IS_CLUSTER;
        if (child == node->child[lane]) {
            check_node(set, child, &here, visits);
            continue;
        }
        assert_true(child < set->cluster_count);
        visits[child]++;
        for (const Ancestor *at = &here; at; at = at->parent)
            check_hull(&set->clusters[child], at->node, at->lane);
    }
}

void assert_cluster_set_valid(const ClusterSet *set, PrimitiveKind kind, const ClusterLayout *layout) {
    assert_int_equal(set->node_count > 0, set->cluster_count > 0);
    uint8_t *visits = memory_zeroed(set->cluster_count, 1);
    if (set->node_count) check_node(set, 0, NULL, visits);
    for (size_t i = 0; i < set->cluster_count; i++) {
        assert_int_equal(visits[i], 1);
        check_cluster(&set->clusters[i], kind, layout);
    }
    free(visits);
}

void assert_cluster_sets_equal(const ClusterSet *a, const ClusterSet *b, const ClusterLayout *layout) {
    assert_int_equal(a->cluster_count, b->cluster_count);
    assert_int_equal(a->node_count, b->node_count);
    assert_memory_equal(a->nodes, b->nodes, a->node_count * sizeof *a->nodes);
    for (size_t i = 0; i < a->cluster_count; i++) {
        const Cluster *first = &a->clusters[i], *second = &b->clusters[i];
        assert_int_equal(first->vertex_count, second->vertex_count);
        assert_int_equal(first->primitive_count, second->primitive_count);
        assert_true(first->spacing == second->spacing);
        size_t bytes = (size_t)((char *)cluster_column(first, layout->count) - (char *)first->words);
        assert_memory_equal(first->words, second->words, bytes);
    }
}
