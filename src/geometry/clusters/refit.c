// Following a mesh that deforms: the clusters keep their primitives, and only vertices and boxes change.
#include "geometry/clusters/build.h"

#include "geometry/clusters/tree.h"
#include "geometry/normals/creases.h"
#include "geometry/welding/chunk.h"

enum { NODES_PER_TASK = 8 };

typedef struct {
    ClusterMesh *clusters;
    const Mesh *mesh;
    Float4 *smooth_normals; // for each of the mesh's vertices, if it has no normals of its own
} Refit;

// Reads the x y z of four vertices into one vector for each axis.
static inline void gather(const float *array, const uint32_t *sources, Float4 axes[3]) {
    const float *a = array + 3 * (size_t)sources[0], *b = array + 3 * (size_t)sources[1],
                *c = array + 3 * (size_t)sources[2], *d = array + 3 * (size_t)sources[3];
    for (int axis = 0; axis < 3; axis++) axes[axis] = (Float4){a[axis], b[axis], c[axis], d[axis]};
}

// Keeps the old words in the lanes that `wanted` does not select.
static inline void store_lanes(uint32_t *words, Int4 values, Int4 wanted) {
    Int4 result = (values & wanted) | ((Int4)float4_load(words) & ~wanted);
    memcpy(words, &result, sizeof result);
}

// A vertex that is no longer finite stays where it was.
static void take_positions(const Cluster *cluster, const uint32_t *sources, const float *positions) {
    uint32_t *x = cluster_column(cluster, COLUMN_X);
    int padded = cluster_padded(cluster->vertex_count);
    for (int i = 0; i < padded; i += 4) {
        Float4 p[3];
        gather(positions, sources + i, p);
        Int4 finite = p[0] * 0 + p[1] * 0 + p[2] * 0 == 0;
        for (int axis = 0; axis < 3; axis++) store_lanes(x + axis * padded + i, (Int4)p[axis], finite);
    }
}

// cluster_pack_normal() four at a time. Unusable normals stay as they were.
static void take_normals(uint32_t *column, int padded, const uint32_t *sources, const float *normals) {
    // From 2^23 to 2^24 floats are whole numbers, so adding 1.5 * 2^23 rounds, and leaves the result in the
    // low bits as two's complement.
    const float round_into_low_bits = 0x1.8p23F;
    for (int i = 0; i < padded; i += 4) {
        Float4 n[3];
        gather(normals, sources + i, n);
        Float4 square = n[0] * n[0] + n[1] * n[1] + n[2] * n[2];
        Float4 scale = 511 / float4_sqrt(square);
        Int4 packed = {0};
        for (int axis = 0; axis < 3; axis++)
            packed |= ((Int4)(n[axis] * scale + round_into_low_bits) & 1023) << 10 * axis;
        store_lanes(column + i, packed, (square > 1e-30F) & (square < INFINITY));
    }
}

static Float4 area_normal(const Mesh *mesh, const uint32_t corners[3]) {
    Float4 p[3];
    for (int i = 0; i < 3; i++) p[i] = float4_from_xyz(mesh->positions + 3 * (size_t)corners[i]);
    Float4 normal = float4_cross(p[1] - p[0], p[2] - p[0]);
    return float4_is_finite(normal) ? normal : float4_all(0);
}

// NULL when out of memory, which costs only some smoothness along the clusters' borders.
static Float4 *find_smooth_normals(const Mesh *mesh) {
    Float4 *sums = memory_zeroed(mesh->vertex_count, sizeof *sums);
    for (size_t i = 0; sums && i < mesh->primitive_count; i++) {
        const uint32_t corners[3] = {mesh_corner(mesh, i, 0), mesh_corner(mesh, i, 1),
                                     mesh_corner(mesh, i, 2)};
        Float4 normal = area_normal(mesh, corners);
        for (int corner = 0; corner < 3; corner++) sums[corners[corner]] += normal;
    }
    return sums;
}

// Vertices were repeated along creases when the clusters were built. So a vertex takes the normal of the
// faces that use it here, or that of all the faces around it if the two are alike.
static void work_out_normals(const Refit *refit, const Cluster *cluster, const uint32_t *sources,
                             uint32_t *column) {
    Float4 sums[CLUSTER_MAX_VERTICES] = {0};
    for (int i = 0; i < cluster->primitive_count; i++) {
        uint32_t corners[3];
        for (int corner = 0; corner < 3; corner++)
            corners[corner] = sources[primitive_corner(cluster->words[i], corner)];
        Float4 normal = area_normal(refit->mesh, corners);
        for (int corner = 0; corner < 3; corner++)
            sums[primitive_corner(cluster->words[i], corner)] += normal;
    }
    for (int i = 0; i < cluster_padded(cluster->vertex_count); i++) {
        Float4 own = float4_normalize(sums[int_min(i, cluster->vertex_count - 1)]);
        Float4 smooth = refit->smooth_normals ? float4_normalize(refit->smooth_normals[sources[i]]) : own;
        uint32_t normal = normal_pack(float4_dot(own, smooth) > GENTLE_COSINE ? smooth : own);
        if (normal) column[i] = normal;
    }
}

static void refit_cluster(const Refit *refit, const Cluster *cluster) {
    const Mesh *mesh = refit->mesh;
    const int8_t *place = refit->clusters->layout.place;
    const uint32_t *sources = cluster_column(cluster, place[COLUMN_SOURCE]);
    int padded = cluster_padded(cluster->vertex_count);
    take_positions(cluster, sources, mesh->positions);
    if (place[COLUMN_NORMAL] != COLUMN_ABSENT) {
        uint32_t *column = cluster_column(cluster, place[COLUMN_NORMAL]);
        if (mesh->normals)
            take_normals(column, padded, sources, mesh->normals);
        else
            work_out_normals(refit, cluster, sources, column);
    }
    if (mesh->colours && !mesh->face_colours) {
        Pixel *column = cluster_column(cluster, place[COLUMN_COLOUR]);
        for (int i = 0; i < padded; i++) column[i] = mesh->colours[sources[i]];
    }
}

// Refitting is bound by memory. Clusters are stored in the order of the nodes, so the columns of the one
// after next are fetched early, and then, by its sources, the vertices of the next. GCC drops a call to a
// function that only prefetches, unless it is inlined first.
__attribute__((always_inline)) static inline void prefetch_after(const Refit *refit, size_t index) {
    const ClusterSet *set = &refit->clusters->full;
    const ClusterLayout *layout = &refit->clusters->layout;
    const Mesh *mesh = refit->mesh;
    if (index + 2 >= set->cluster_count) return;
    const Cluster *next = &set->clusters[index + 1], *later = next + 1;
    for (const char *line = cluster_column(later, 0), *end = cluster_column(later, layout->count); line < end;
         line += CACHE_LINE)
        __builtin_prefetch(line);
    const uint32_t *sources = cluster_column(next, layout->place[COLUMN_SOURCE]);
    for (int i = 0; i < next->vertex_count; i++) {
        size_t source = sources[i];
        __builtin_prefetch(mesh->positions + 3 * source);
        if (mesh->normals) __builtin_prefetch(mesh->normals + 3 * source);
        if (mesh->colours) __builtin_prefetch(mesh->colours + source);
    }
}

static void refit_cluster_lanes(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Refit *refit = context;
    const ClusterSet *set = &refit->clusters->full;
    for (ClusterNode *node = set->nodes + begin; node < set->nodes + end; node++) {
        for (int lane = 0; lane < node->child_count; lane++) {
            if (!(node->child[lane] & NODE_CHILD_IS_CLUSTER)) continue;
            const Cluster *cluster = &set->clusters[node->child[lane] & ~NODE_CHILD_IS_CLUSTER];
            prefetch_after(refit, (size_t)(cluster - set->clusters));
            refit_cluster(refit, cluster);
            node_set_box(node, lane, cluster_box(cluster));
        }
    }
}

void cluster_mesh_refit(ClusterMesh *clusters, const Mesh *mesh, Pool *pool) {
    assert(clusters->layout.place[COLUMN_SOURCE] != COLUMN_ABSENT);
    Refit refit = {.clusters = clusters, .mesh = mesh};
    if (mesh->kind == PRIMITIVE_TRIANGLES && !mesh->normals) refit.smooth_normals = find_smooth_normals(mesh);
    ClusterSet *set = &clusters->full;
    pool_run_ranges(pool, set->node_count, NODES_PER_TASK, refit_cluster_lanes, &refit);
    free(refit.smooth_normals);
    for (size_t i = set->node_count; i-- > 0;) {
        ClusterNode *node = &set->nodes[i];
        for (int lane = 0; lane < node->child_count; lane++) {
            if (node->child[lane] & NODE_CHILD_IS_CLUSTER) continue;
            const ClusterNode *child = &set->nodes[node->child[lane]];
            Box box = box_empty();
            for (int j = 0; j < child->child_count; j++) box = box_union(box, node_box(child, j));
            node_set_box(node, lane, box);
        }
    }
    clusters->revision = mesh->revision;
}
