// The normals that a mesh lacks.
//
// A chunk settles every position that its own triangles surround. The rest lie on its border, and are settled
// once all the chunks are known, so the result does not show where the mesh was cut.
#pragma once

#include "base/pool.h"
#include "geometry/normals/creases.h"
#include "geometry/welding/chunk.h"

// A normal that waits for the borders is this flag and the index of a corner in its chunk's ChunkBorder.
#define NORMAL_PENDING 0x80000000U

typedef struct {
    uint64_t position; // its hash
    uint16_t first_corner, corner_count;
    uint16_t component;
} BorderSite;

// A component is a connected part of a chunk. The arrays are one allocation, which `corners` points to.
typedef struct {
    RingCorner *corners;
    BorderSite *sites;
    double *volumes; // each component's share of its shell's volume, times six
    int site_count, component_count;
    bool organic;      // see creases_smooth_ring()
    bool non_manifold; // somewhere, the surface is not a simple sheet
} ChunkBorder;

// Finds the chunk's faces and replaces its zero normals, repeating vertices along creases. Welding is over
// afterwards. False when out of memory.
bool vertex_normals_find(MeshChunk *chunk, ChunkBorder *border, Scratch scratch);

// Sets the normal of every corner of the borders, and finds ClusterMesh.closed_winding. False when out of
// memory.
bool vertex_normals_join_borders(ChunkBorder *borders, size_t count, Pool *pool, int *closed_winding);

static inline void border_release(ChunkBorder *border) {
    free(border->corners);
    *border = (ChunkBorder){0};
}
