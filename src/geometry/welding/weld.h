// Vertex welding: vertices that are equal, bit for bit, become one. There is no tolerance, so no detail is
// lost.
#pragma once

#include "base/pool.h"
#include "base/progress.h"
#include "geometry/welding/chunk.h"

// Adding zero turns -0 into +0, so that equal positions have equal bits.
static inline Float4 weld_read_position(const float *positions, size_t vertex) {
    return float4_from_xyz(positions + 3 * vertex) + 0.0F;
}

// Fills an empty chunk with those of the listed primitives whose corners are finite. Unusable normals become
// zero. Vertices whose fields differ stay apart, and points are not welded.
void weld_primitives(MeshChunk *chunk, const Mesh *mesh, const uint32_t *primitives, int count,
                     Scratch scratch);

// Returns the chunk's vertex with these words. If it is new, it is
// added with `point_index`.
uint16_t weld_vertex(MeshChunk *chunk, const Word *row, uint32_t point_index);

// The site at the position in `row`, or CHUNK_NONE.
uint16_t weld_find_site(const MeshChunk *chunk, const Word *row);

#define WELD_NOT_FINITE UINT32_MAX

// For each vertex of a whole mesh, the first at its position, or WELD_NOT_FINITE. The caller frees it. NULL
// when out of memory or cancelled.
uint32_t *weld_positions(const Mesh *mesh, Pool *pool, const Progress *progress);
