// The mesh is sorted into batches. Each batch is then welded, smoothed, split and packed by one task while it
// is in cache, and last the borders between batches are smoothed and the tree is built.
#include "geometry/clusters/build.h"

#include "base/pool_try.h"
#include "geometry/clusters/detail.h"
#include "geometry/clusters/pack.h"
#include "geometry/clusters/spacing.h"
#include "geometry/normals/vertex_normals.h"
#include "geometry/welding/batches.h"
#include "geometry/welding/weld.h"

enum { CLUSTERS_AHEAD = 4 };

// A huge mesh's indices are handed back in blocks as its clusters grow, which saves a third of the peak.
enum { HUGE_MESH = 1 << 24, BLOCK_PRIMITIVES = 1 << 14 };

typedef struct {
    const Mesh *mesh;
    ClusterLayout layout;
    Progress *progress;
    Batches batches;
    ScratchPool scratch;
    Packer packer;
    ChunkBorder *borders; // for each batch of triangles
    atomic_int *used;     // for each block, how many primitives have been welded; NULL to keep the indices
} Build;

static bool has_usable_normal(const Mesh *mesh) {
    for (size_t i = 0; mesh->normals && i < mesh->vertex_count; i++)
        if (normal_pack(float4_from_xyz(mesh->normals + 3 * i))) return true;
    return false;
}

static ClusterLayout choose_layout(const Mesh *mesh) {
    const bool present[COLUMN_COUNT] = {
        [COLUMN_X] = true,
        [COLUMN_Y] = true,
        [COLUMN_Z] = true,
        [COLUMN_NORMAL] = mesh->kind == PRIMITIVE_TRIANGLES || has_usable_normal(mesh),
        [COLUMN_COLOUR] = mesh->colours || mesh->face_colours,
        [COLUMN_U0] = mesh->uvs[0],
        [COLUMN_V0] = mesh->uvs[0],
        [COLUMN_U1] = mesh->uvs[1],
        [COLUMN_V1] = mesh->uvs[1],
        [COLUMN_SOURCE] = mesh->deforms,
    };
    ClusterLayout layout = cluster_layout(present);
    for (size_t i = 0; i < mesh->field_count; i++) {
        layout.has_point_indices |= mesh->fields[i].domain == FIELD_ON_POINTS;
        layout.has_cell_indices |= mesh->fields[i].domain == FIELD_ON_CELLS;
    }
    // Of coplanar faces the later is seen, which shows only if they can look different. Huge meshes are
    // scans, which have no such faces, and a word for each triangle would add a tenth to their size.
    enum { MOST_TRIANGLES_KEPT_IN_ORDER = 1 << 20 };
    layout.has_cell_indices |= mesh->kind == PRIMITIVE_TRIANGLES &&
                               mesh->primitive_count <= MOST_TRIANGLES_KEPT_IN_ORDER &&
                               (present[COLUMN_COLOUR] || present[COLUMN_U0]);
    return layout;
}

static void discard_used(Build *build, uint32_t *primitives, int count) {
    size_t block_words = (size_t)BLOCK_PRIMITIVES * build->mesh->kind;
    for (int begin = 0, end = 0; begin < count; begin = end) {
        size_t block = primitives[begin] / BLOCK_PRIMITIVES;
        while (end < count && primitives[end] / BLOCK_PRIMITIVES == block) end++;
        if (atomic_fetch_add(&build->used[block], end - begin) + end - begin == BLOCK_PRIMITIVES)
            memory_discard(build->mesh->indices + block * block_words, block_words * sizeof(uint32_t));
    }
    memory_discard(primitives, (size_t)count * sizeof *primitives);
}

static bool build_batch(void *context, size_t index, int worker, Error *error) {
    Build *build = context;
    Scratch scratch;
    if (!scratch_pool_get(&build->scratch, worker, &scratch)) return error_out_of_memory(error);
    size_t begin = batches_begin(&build->batches, index);
    int count = (int)(build->batches.ends[index] - begin);
    MeshChunk chunk;
    chunk_init(&chunk, build->mesh->kind, &build->layout, count, &scratch);
    weld_primitives(&chunk, build->mesh, build->batches.primitives + begin, count, scratch);
    if (build->used) discard_used(build, build->batches.primitives + begin, count);
    if (chunk.kind == PRIMITIVE_TRIANGLES && !vertex_normals_find(&chunk, &build->borders[index], scratch))
        return error_out_of_memory(error);
    if (build->mesh->deforms) chunk.faces = NULL; // for no cones
    progress_advance(build->progress, (uint64_t)count);
    return packer_add(&build->packer, index, &chunk, scratch) || error_out_of_memory(error);
}

static void take_border_normals(void *context, size_t index, int worker) {
    (void)worker;
    Build *build = context;
    const Packed *packed = &build->packer.chunks[index];
    const RingCorner *corners = build->borders[index].corners;
    for (const Cluster *cluster = packed->clusters; cluster < packed->clusters + packed->count; cluster++) {
        uint32_t *normals = cluster_column(cluster, build->layout.place[COLUMN_NORMAL]);
        if (packed->clusters + packed->count - cluster > CLUSTERS_AHEAD) {
            const char *soon = cluster_column(cluster + CLUSTERS_AHEAD, build->layout.place[COLUMN_NORMAL]);
            for (size_t i = 0; i < cluster[CLUSTERS_AHEAD].vertex_count * sizeof *normals; i += CACHE_LINE)
                __builtin_prefetch(soon + i);
        }
        int padded = cluster_padded(cluster->vertex_count);
        uint32_t any = 0;
        for (int i = 0; i < padded; i++) any |= normals[i];
        for (int i = 0; any & NORMAL_PENDING && i < padded; i++)
            if (normals[i] & NORMAL_PENDING) normals[i] = corners[normals[i] & ~NORMAL_PENDING].normal;
    }
    border_release(&build->borders[index]);
}

static bool build_batches(Build *build, Pool *pool, Error *error) {
    const Mesh *mesh = build->mesh;
    if (!batches_build(&build->batches, mesh, CHUNK_MAX_PRIMITIVES, pool)) return false;
    size_t count = build->batches.count;
    size_t largest =
        mesh->primitive_count < CHUNK_MAX_PRIMITIVES ? mesh->primitive_count : CHUNK_MAX_PRIMITIVES;
    build->borders = memory_zeroed(count, sizeof(ChunkBorder));
    if (!build->borders ||
        !scratch_pool_init(&build->scratch, pool_size(pool), chunk_scratch_bytes(largest)) ||
        !packer_init(&build->packer, count, mesh->primitive_count, mesh->kind, &build->layout))
        return false;
    return pool_try(pool, count, build_batch, build, build->progress, error);
}

static void release_all_but_fields(Mesh *mesh) {
    Field *fields = mesh->fields;
    size_t field_count = mesh->field_count;
    mesh->fields = NULL;
    mesh->field_count = 0;
    mesh_release(mesh);
    mesh->fields = fields;
    mesh->field_count = field_count;
}

bool cluster_mesh_build(ClusterMesh *clusters, Mesh *mesh, const ClusterBuildDef *def, Error *error) {
    Build build = {.mesh = mesh, .layout = choose_layout(mesh), .progress = def->progress};
    *clusters = (ClusterMesh){
        .kind = mesh->kind, .layout = build.layout, .faceted = mesh->faceted, .revision = mesh->revision};
    if (def->release_source && !mesh->deforms && mesh->indices && mesh->primitive_count >= HUGE_MESH)
        build.used = memory_zeroed(mesh->primitive_count / BLOCK_PRIMITIVES + 1, sizeof *build.used);
    bool ok = build_batches(&build, def->pool, error);
    free(build.used);
    size_t count = build.batches.count;
    batches_release(&build.batches);
    scratch_pool_release(&build.scratch);
    if (ok && def->release_source && !mesh->deforms) release_all_but_fields(mesh);
    if (ok && mesh->kind == PRIMITIVE_TRIANGLES) {
        ok = vertex_normals_join_borders(build.borders, count, def->pool, &clusters->closed_winding);
        if (ok) pool_run(def->pool, count, take_border_normals, &build);
        if (mesh->deforms) clusters->closed_winding = 0;
    }
    for (size_t i = 0; build.borders && i < count; i++) border_release(&build.borders[i]);
    free(build.borders);
    ok = ok && packer_finish(&build.packer, &clusters->full, NULL, def->pool);
    packer_release(&build.packer);
    spacing_limit_strays(&clusters->full);
    clusters->max_spacing = cluster_set_max_spacing(&clusters->full);
    if (ok) return true;
    cluster_mesh_release(clusters);
    return progress_cancelled(def->progress) ? error_set(error, "cancelled") : error_out_of_memory(error);
}

void cluster_mesh_release(ClusterMesh *clusters) {
    cluster_detail_destroy(clusters->detail);
    clusters->detail = NULL;
    free(clusters->turned);
    clusters->turned = NULL;
    cluster_set_release(&clusters->full);
}

bool cluster_mesh_extract(const ClusterMesh *clusters, Mesh *mesh, Error *error) {
    const ClusterSet *set = &clusters->full;
    bool points = clusters->kind == PRIMITIVE_POINTS;
    *mesh = (Mesh){.kind = clusters->kind, .bounds = bounds_empty()};
    for (size_t i = 0; i < set->cluster_count; i++) {
        mesh->vertex_count += set->clusters[i].vertex_count;
        mesh->primitive_count += points ? set->clusters[i].vertex_count : set->clusters[i].primitive_count;
    }
    mesh->positions = memory_array(mesh->vertex_count, 3 * sizeof(float));
    if (!points) mesh->indices = memory_array(mesh->primitive_count, mesh->kind * sizeof(uint32_t));
    if (!mesh->positions || (!points && !mesh->indices)) {
        mesh_release(mesh);
        return error_out_of_memory(error);
    }
    size_t first = 0, corners = 0;
    for (const Cluster *cluster = set->clusters; cluster < set->clusters + set->cluster_count; cluster++) {
        for (int i = 0; !points && i < cluster->primitive_count; i++)
            for (int corner = 0; corner < (int)mesh->kind; corner++)
                mesh->indices[corners++] =
                    (uint32_t)first + (uint32_t)primitive_corner(cluster->words[i], corner);
        for (int i = 0; i < cluster->vertex_count; i++, first++) {
            float *position = mesh->positions + 3 * first;
            for (int axis = 0; axis < 3; axis++)
                position[axis] = ((const float *)cluster_column(cluster, axis))[i];
            mesh->bounds = bounds_include(mesh->bounds, vec3_from_floats(position));
        }
    }
    return true;
}
