// Dividing a chunk's primitives among clusters.
#pragma once

#include "geometry/welding/chunk.h"

// More would seldom fit, and would start another row.
enum { SPLIT_MAX_TRIANGLES = 96 };

typedef struct {
    uint16_t end; // in `order`
    uint16_t vertex_count;
} SplitPart;

typedef struct {
    uint16_t *order; // the primitives, part after part
    SplitPart *parts;
    int part_count;
} Split;

// The result's arrays stay in `scratch`.
Split split_chunk(const MeshChunk *chunk, Scratch *scratch);
