// The span engine: visibility without a depth buffer. Each scanline of a tile keeps only the visible spans,
// and pixels are written once, when all is drawn.
#pragma once

#include "render/simd/simd.h"
#include "render/tile/tile.h"

void KERNEL(span_tile)(Tile *tile);

// Inserts the spans of a cluster's triangles, whose ids start at `first_id`.
void KERNEL(span_triangles)(Tile *tile, uint32_t rank, const Cluster *cluster, int32_t first_id);

void KERNEL(span_insert_beyond_floor)(Tile *tile, uint32_t rank, const Span *span, int y, int left,
                                      int right);

// For the pixels left <= x < right of the row y.
INLINE void span_insert(Tile *tile, uint32_t rank, Span span, int y, int left, int right) {
    if (tile->has_floor)
        KERNEL(span_insert_beyond_floor)(tile, rank, &span, y, left, right);
    else
        scanline_insert(&tile->scanlines[y], &span, left, right);
}
