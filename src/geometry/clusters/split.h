// Dividing a chunk's primitives among clusters.
#pragma once

#include "geometry/welding/chunk.h"

// 64 vertices hold at most 98 triangles of a regular grid, 7 by 7 quads. The last two would start another
// row.
enum { SPLIT_MAX_TRIANGLES = 96 };

// Runs of primitives. The packer fills clusters in this order, and starts a new one with each run.
typedef struct {
    uint16_t *order;    // the primitives, run after run
    uint16_t *run_ends; // in `order`
    int run_count;
} Split;

// The result's arrays stay in `scratch`.
Split split_chunk(const MeshChunk *chunk, Scratch *scratch);

// Its two methods, between which the chunk's own shape decides. They fill a Split that has no runs yet.
void split_into_slabs(const MeshChunk *chunk, Split *split, Scratch scratch);
void split_by_kd_tree(const MeshChunk *chunk, Split *split, Scratch scratch);
