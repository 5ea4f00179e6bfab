// A mesh of triangles as Embree holds it.
//
// A large mesh is cut into chunks along its cluster tree, and each chunk is one Embree scene, built by one
// thread. So the work runs on our own pool, and Embree's trees do not depend on the number of threads.
#pragma once

#include "base/progress.h"
#include "geometry/clusters/cluster.h"
#include "geometry/rays/embree.h"

enum {
    // Half a million triangles at most: few enough to share among cores, and for 16-bit member numbers.
    CHUNK_MAX_CLUSTERS = 4096,
    // Well below a cluster's usual size, so that ray_chunk_member() seldom takes more than one step.
    CHUNK_ROW = 32,
};

typedef struct {
    uint32_t cluster;        // among the mesh's full clusters
    uint32_t first_triangle; // in Embree's numbering
} ChunkMember;

// What stays the same through all of a mesh's poses.
typedef struct {
    size_t triangle_count;
    double unit;           // the length in the mesh that Embree sees as 1
    float *rest_positions; // of a mesh that deforms, as it was prepared; otherwise NULL
} RayMeshDef;

typedef struct {
    const ClusterMesh *mesh;
    const RayMeshDef *def;
    ChunkMember *members; // one more than member_count: the last marks the end
    size_t member_count;
    uint16_t *row_members; // the member that holds every CHUNK_ROW-th triangle

    RTCScene scene; // NULL until it is built
    RTCGeometry geometry;
    uint32_t revision; // of the clusters, when their vertices were taken
} RayChunk;

typedef struct {
    RayChunk *chunks;
    size_t count, capacity;
    atomic_bool ready; // every chunk is current, so any thread may read them
} RayMesh;

// Lists the chunks, unbuilt, unless that has been done. Fails when out of memory.
bool ray_mesh_cut(RayMesh *rays, const ClusterMesh *mesh, const RayMeshDef *def);
void ray_mesh_release(RayMesh *rays, const Embree *embree);

// Builds the chunk, or refits it to the clusters' vertices. Fails when out of memory or cancelled.
bool ray_chunk_update(RayChunk *chunk, const Embree *embree, Progress *progress, Error *error);

static inline bool ray_chunk_is_current(const RayChunk *chunk) {
    return chunk->scene && chunk->revision == chunk->mesh->revision;
}

static inline uint32_t ray_chunk_triangle_count(const RayChunk *chunk) {
    return chunk->members[chunk->member_count].first_triangle;
}

static inline const ChunkMember *ray_chunk_member(const RayChunk *chunk, uint32_t triangle) {
    const ChunkMember *member = &chunk->members[chunk->row_members[triangle / CHUNK_ROW]];
    while (member[1].first_triangle <= triangle) member++;
    return member;
}

static inline const Cluster *ray_chunk_cluster(const RayChunk *chunk, const ChunkMember *member) {
    return &chunk->mesh->full.clusters[member->cluster];
}

// Embree multiplies three lengths, which must fit a float whatever the file's unit is. Dividing by a power
// of two rounds nothing.
static inline double unit_near(double length) { return isnormal(length) ? ldexp(1, ilogb(length)) : 1; }
