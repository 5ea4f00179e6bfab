#include "geometry/rays/ray_mesh.h"

#include "base/memory.h"

// Beyond this, Embree's leaves refer to the vertices instead of copying them: slower, in 60% of the memory.
enum { COMPACT_TRIANGLES = 1 << 22 };

// Counts the clusters beneath a node's child, and lists them unless `members` is NULL.
static size_t gather(const ClusterSet *set, uint32_t child, ChunkMember *members) {
    if (child & NODE_CHILD_IS_CLUSTER) {
        if (members) members->cluster = child & ~NODE_CHILD_IS_CLUSTER;
        return 1;
    }
    size_t count = 0;
    for (int i = 0; i < set->nodes[child].child_count; i++)
        count += gather(set, set->nodes[child].child[i], members ? members + count : NULL);
    return count;
}

static bool number_triangles(RayChunk *chunk) {
    uint32_t count = 0;
    for (size_t i = 0; i < chunk->member_count; i++) {
        chunk->members[i].first_triangle = count;
        count += ray_chunk_cluster(chunk, &chunk->members[i])->primitive_count;
    }
    chunk->members[chunk->member_count].first_triangle = count;
    chunk->row_members = memory_array(count / CHUNK_ROW + 1, sizeof *chunk->row_members);
    if (!chunk->row_members) return false;
    uint16_t member = 0;
    for (uint32_t triangle = 0; triangle < count; triangle += CHUNK_ROW) {
        while (chunk->members[member + 1].first_triangle <= triangle) member++;
        chunk->row_members[triangle / CHUNK_ROW] = member;
    }
    return true;
}

static bool cut_beneath(RayMesh *rays, const ClusterMesh *mesh, const RayMeshDef *def, uint32_t child) {
    const ClusterSet *set = &mesh->full;
    size_t count = gather(set, child, NULL);
    if (count > CHUNK_MAX_CLUSTERS) {
        for (int i = 0; i < set->nodes[child].child_count; i++)
            if (!cut_beneath(rays, mesh, def, set->nodes[child].child[i])) return false;
        return true;
    }
    if (!ARRAY_RESERVE(rays->chunks, rays->capacity, rays->count + 1)) return false;
    RayChunk *chunk = &rays->chunks[rays->count++];
    *chunk = (RayChunk){mesh, def, memory_zeroed(count + 1, sizeof(ChunkMember)), .member_count = count};
    if (!chunk->members) return false;
    gather(set, child, chunk->members);
    return number_triangles(chunk);
}

bool ray_mesh_cut(RayMesh *rays, const ClusterMesh *mesh, const RayMeshDef *def) {
    if (rays->count > 0 || mesh->kind != PRIMITIVE_TRIANGLES || mesh->full.node_count == 0) return true;
    if (cut_beneath(rays, mesh, def, 0)) return true;
    ray_mesh_release(rays, NULL); // nothing has been built
    return false;
}

static void unbuild(RayChunk *chunk, const Embree *embree) {
    if (chunk->geometry) embree->rtcReleaseGeometry(chunk->geometry);
    if (chunk->scene) embree->rtcReleaseScene(chunk->scene);
    chunk->geometry = NULL;
    chunk->scene = NULL;
}

void ray_mesh_release(RayMesh *rays, const Embree *embree) {
    for (size_t i = 0; i < rays->count; i++) {
        if (embree) unbuild(&rays->chunks[i], embree);
        free(rays->chunks[i].members);
        free(rays->chunks[i].row_members);
    }
    free(rays->chunks);
    rays->chunks = NULL;
    rays->count = rays->capacity = 0;
}

// Clusters keep x, y and z apart and Embree wants them together, so it cannot share their memory.
static void copy_vertices(const RayChunk *chunk, float *to) {
    float scale = (float)(1 / chunk->def->unit);
    for (size_t i = 0; i < chunk->member_count; i++) {
        const Cluster *cluster = ray_chunk_cluster(chunk, &chunk->members[i]);
        for (int axis = 0; axis < 3; axis++) {
            const float *from = cluster_column(cluster, axis);
            for (int vertex = 0; vertex < cluster->vertex_count; vertex++)
                to[3 * vertex + axis] = from[vertex] * scale;
        }
        to += 3 * cluster->vertex_count;
    }
}

static void copy_rest_vertices(const RayChunk *chunk, float *to) {
    float scale = (float)(1 / chunk->def->unit);
    for (size_t i = 0; i < chunk->member_count; i++) {
        const Cluster *cluster = ray_chunk_cluster(chunk, &chunk->members[i]);
        const uint32_t *sources = cluster_column(cluster, chunk->mesh->layout.place[COLUMN_SOURCE]);
        for (int vertex = 0; vertex < cluster->vertex_count; vertex++)
            for (int axis = 0; axis < 3; axis++)
                *to++ = chunk->def->rest_positions[3 * (size_t)sources[vertex] + axis] * scale;
    }
}

// Returns the number of vertices.
static uint32_t copy_indices(const RayChunk *chunk, uint32_t *to) {
    uint32_t first = 0;
    for (size_t i = 0; i < chunk->member_count; i++) {
        const Cluster *cluster = ray_chunk_cluster(chunk, &chunk->members[i]);
        for (int index = 0; index < cluster->primitive_count; index++)
            for (int corner = 0; corner < 3; corner++)
                *to++ = first + (uint32_t)primitive_corner(cluster->words[index], corner);
        first += cluster->vertex_count;
    }
    return first;
}

static bool create_scene(RayChunk *chunk, const Embree *embree) {
    chunk->scene = embree->rtcNewScene(embree->device);
    chunk->geometry = embree->rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_TRIANGLE);
    if (!chunk->scene || !chunk->geometry) return false;
    uint32_t *indices =
        embree->rtcSetNewGeometryBuffer(chunk->geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                        sizeof(uint32_t[3]), ray_chunk_triangle_count(chunk));
    if (!indices ||
        !embree->rtcSetNewGeometryBuffer(chunk->geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                         sizeof(float[3]), copy_indices(chunk, indices)))
        return false;

    // Without the robust test, rays slip between neighbouring triangles.
    enum RTCSceneFlags flags = RTC_SCENE_FLAG_ROBUST | EMBREE_SCENE_FILTERS;
    if (chunk->def->rest_positions) {
        flags |= RTC_SCENE_FLAG_DYNAMIC;
        embree->rtcSetSceneBuildQuality(chunk->scene, RTC_BUILD_QUALITY_LOW);
        embree->rtcSetGeometryBuildQuality(chunk->geometry, RTC_BUILD_QUALITY_REFIT);
    } else if (chunk->def->triangle_count > COMPACT_TRIANGLES) {
        flags |= RTC_SCENE_FLAG_COMPACT;
    }
    embree->rtcSetSceneFlags(chunk->scene, flags);
    embree->rtcAttachGeometryByID(chunk->scene, chunk->geometry, 0);
    return true;
}

static bool may_go_on(void *progress, double fraction) {
    (void)fraction;
    return !progress_cancelled(progress);
}

static void commit(RayChunk *chunk, const Embree *embree, void (*copy)(const RayChunk *chunk, float *to)) {
    copy(chunk, embree->rtcGetGeometryBufferData(chunk->geometry, RTC_BUFFER_TYPE_VERTEX, 0));
    embree->rtcUpdateGeometryBuffer(chunk->geometry, RTC_BUFFER_TYPE_VERTEX, 0);
    embree->rtcCommitGeometry(chunk->geometry);
    embree->rtcJoinCommitScene(chunk->scene);
}

bool ray_chunk_update(RayChunk *chunk, const Embree *embree, Progress *progress, Error *error) {
    bool is_new = !chunk->scene, created = !is_new || create_scene(chunk, embree);
    if (created) embree->rtcSetSceneProgressMonitorFunction(chunk->scene, may_go_on, progress);
    bool ok = embree_check(embree, error) && (created || error_out_of_memory(error));
    // A refit keeps the shape of the first tree, and that shape settles ties between hits. Taking it from the
    // rest pose makes a picture independent of the poses that were drawn before it.
    if (ok && is_new && chunk->def->rest_positions) {
        commit(chunk, embree, copy_rest_vertices);
        ok = embree_check(embree, error);
    }
    if (ok) {
        commit(chunk, embree, copy_vertices);
        chunk->revision = chunk->mesh->revision;
        ok = embree_check(embree, error);
    }
    if (!ok) unbuild(chunk, embree);
    return ok;
}
