#include "render/ray/piece.h"

#include "base/memory.h"

// Beyond this, Embree's leaves refer to the vertices instead of copying them: slower, in 60% of the memory.
enum { COMPACT_TRIANGLES = 1 << 22 };

// Counts the clusters beneath a node's child, and lists them unless `members` is NULL.
static size_t gather(const ClusterSet *set, uint32_t child, PieceMember *members) {
    if (child & NODE_CHILD_IS_CLUSTER) {
        if (members) members->cluster = child & ~NODE_CHILD_IS_CLUSTER;
        return 1;
    }
    size_t count = 0;
    for (int i = 0; i < set->nodes[child].child_count; i++)
        count += gather(set, set->nodes[child].child[i], members ? members + count : NULL);
    return count;
}

static bool number_triangles(Piece *piece) {
    uint32_t count = 0;
    for (size_t i = 0; i < piece->member_count; i++) {
        piece->members[i].first_triangle = count;
        count += piece_cluster(piece, &piece->members[i])->primitive_count;
    }
    piece->members[piece->member_count].first_triangle = count;
    piece->row_members = memory_array(count / PIECE_ROW + 1, sizeof *piece->row_members);
    if (!piece->row_members) return false;
    uint16_t member = 0;
    for (uint32_t triangle = 0; triangle < count; triangle += PIECE_ROW) {
        while (piece->members[member + 1].first_triangle <= triangle) member++;
        piece->row_members[triangle / PIECE_ROW] = member;
    }
    return true;
}

static bool cut_beneath(PieceList *list, const ClusterMesh *mesh, const Mesh *source, uint32_t child) {
    const ClusterSet *set = &mesh->full;
    size_t count = gather(set, child, NULL);
    if (count > PIECE_MAX_CLUSTERS) {
        for (int i = 0; i < set->nodes[child].child_count; i++)
            if (!cut_beneath(list, mesh, source, set->nodes[child].child[i])) return false;
        return true;
    }
    if (!ARRAY_RESERVE(list->pieces, list->capacity, list->count + 1)) return false;
    Piece *piece = &list->pieces[list->count++];
    *piece = (Piece){mesh, source, memory_zeroed(count + 1, sizeof(PieceMember)), .member_count = count};
    if (!piece->members) return false;
    gather(set, child, piece->members);
    return number_triangles(piece);
}

bool pieces_cut(PieceList *list, const ClusterMesh *mesh, const Mesh *source) {
    return mesh->full.node_count == 0 || cut_beneath(list, mesh, source, 0);
}

static void unbuild(Piece *piece) {
    if (piece->geometry) rtcReleaseGeometry(piece->geometry);
    if (piece->scene) rtcReleaseScene(piece->scene);
    piece->geometry = NULL;
    piece->scene = NULL;
}

void pieces_release(PieceList *list) {
    for (size_t i = 0; i < list->count; i++) {
        unbuild(&list->pieces[i]);
        free(list->pieces[i].members);
        free(list->pieces[i].row_members);
    }
    free(list->pieces);
    *list = (PieceList){0};
}

// Clusters keep x, y and z apart and Embree wants them together, so it cannot share their memory.
static void copy_vertices(const Piece *piece, float *to) {
    float scale = (float)(1 / piece->unit);
    for (size_t i = 0; i < piece->member_count; i++) {
        const Cluster *cluster = piece_cluster(piece, &piece->members[i]);
        for (int axis = 0; axis < 3; axis++) {
            const float *from = cluster_column(cluster, axis);
            for (int vertex = 0; vertex < cluster->vertex_count; vertex++)
                to[3 * vertex + axis] = from[vertex] * scale;
        }
        to += 3 * cluster->vertex_count;
    }
}

// Returns the number of vertices.
static uint32_t copy_indices(const Piece *piece, uint32_t *to) {
    uint32_t first = 0;
    for (size_t i = 0; i < piece->member_count; i++) {
        const Cluster *cluster = piece_cluster(piece, &piece->members[i]);
        for (int index = 0; index < cluster->primitive_count; index++)
            for (int corner = 0; corner < 3; corner++)
                *to++ = first + (uint32_t)primitive_corner(cluster->words[index], corner);
        first += cluster->vertex_count;
    }
    return first;
}

static bool create_scene(Piece *piece, RTCDevice device) {
    piece->scene = rtcNewScene(device);
    piece->geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    if (!piece->scene || !piece->geometry) return false;
    uint32_t *indices = rtcSetNewGeometryBuffer(piece->geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                sizeof(uint32_t[3]), piece_triangle_count(piece));
    if (!indices || !rtcSetNewGeometryBuffer(piece->geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                             sizeof(float[3]), copy_indices(piece, indices)))
        return false;
    piece->unit = unit_near(bounds_diagonal(piece->source->bounds));

    // Without the robust test, rays slip between neighbouring triangles.
    enum RTCSceneFlags flags = RTC_SCENE_FLAG_ROBUST | EMBREE_SCENE_FILTERS;
    if (piece->source->deforms) {
        flags |= RTC_SCENE_FLAG_DYNAMIC;
        rtcSetSceneBuildQuality(piece->scene, RTC_BUILD_QUALITY_LOW);
        rtcSetGeometryBuildQuality(piece->geometry, RTC_BUILD_QUALITY_REFIT);
    } else if (piece->source->primitive_count > COMPACT_TRIANGLES) {
        flags |= RTC_SCENE_FLAG_COMPACT;
    }
    rtcSetSceneFlags(piece->scene, flags);
    rtcAttachGeometry(piece->scene, piece->geometry);
    return true;
}

static bool may_go_on(void *progress, double fraction) {
    (void)fraction;
    return !progress_cancelled(progress);
}

bool piece_update(Piece *piece, RTCDevice device, Progress *progress) {
    bool created = piece->scene || create_scene(piece, device);
    if (created) {
        copy_vertices(piece, rtcGetGeometryBufferData(piece->geometry, RTC_BUFFER_TYPE_VERTEX, 0));
        rtcUpdateGeometryBuffer(piece->geometry, RTC_BUFFER_TYPE_VERTEX, 0);
        rtcCommitGeometry(piece->geometry);
        rtcSetSceneProgressMonitorFunction(piece->scene, may_go_on, progress);
        rtcCommitScene(piece->scene);
        piece->revision = piece->mesh->revision;
    }
    if (rtcGetDeviceError(device) == RTC_ERROR_NONE && created) return true;
    unbuild(piece);
    return false;
}
