// A part of a mesh as one Embree scene.
//
// Large meshes are cut into pieces along their cluster trees, and each piece is built by one thread. So the
// work runs on our own pool, and Embree's trees do not depend on the number of threads.
#pragma once

#include "base/progress.h"
#include "geometry/clusters/cluster.h"
#include "render/ray/embree.h"

enum { PIECE_MAX_CLUSTERS = 4096, PIECE_ROW = 32 };

typedef struct {
    uint32_t cluster;        // among the mesh's full clusters
    uint32_t first_triangle; // in Embree's numbering
} PieceMember;

typedef struct {
    const ClusterMesh *mesh;
    const Mesh *source;
    PieceMember *members; // one more than member_count: the last marks the end
    size_t member_count;
    uint16_t *row_members; // the member that holds every PIECE_ROW-th triangle

    RTCScene scene; // NULL until it is built
    RTCGeometry geometry;
    double unit;       // the length in the mesh that Embree sees as 1
    uint32_t revision; // of the clusters, when their vertices were taken
} Piece;

typedef struct {
    Piece *pieces;
    size_t count, capacity;
} PieceList;

// Appends the pieces of a mesh of triangles, unbuilt. Fails when out of memory.
bool pieces_cut(PieceList *list, const ClusterMesh *mesh, const Mesh *source);
void pieces_release(PieceList *list);

// Builds the piece, or refits it to the clusters' vertices. Fails when out of memory or cancelled.
bool piece_update(Piece *piece, RTCDevice device, Progress *progress);

static inline bool piece_is_current(const Piece *piece) {
    return piece->scene && piece->revision == piece->mesh->revision;
}

static inline uint32_t piece_triangle_count(const Piece *piece) {
    return piece->members[piece->member_count].first_triangle;
}

static inline const PieceMember *piece_member(const Piece *piece, uint32_t triangle) {
    const PieceMember *member = &piece->members[piece->row_members[triangle / PIECE_ROW]];
    while (member[1].first_triangle <= triangle) member++;
    return member;
}

static inline const Cluster *piece_cluster(const Piece *piece, const PieceMember *member) {
    return &piece->mesh->full.clusters[member->cluster];
}

// Embree multiplies three lengths, which must fit a float whatever the file's unit is. Dividing by a power
// of two rounds nothing.
static inline double unit_near(double length) { return isnormal(length) ? ldexp(1, ilogb(length)) : 1; }
