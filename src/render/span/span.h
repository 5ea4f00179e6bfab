// The span engine: visibility without a depth buffer. Each scanline of a tile keeps only the visible spans,
// and pixels are written once, when all is drawn.
#pragma once

#include "render/simd/simd.h"
#include "render/span/span_buffer.h"

void KERNEL(span_tile)(SpanBuffer *spans, Tile *tile);

// Inserts the spans of a cluster's triangles, whose ids start at `first_id`.
void KERNEL(span_triangles)(SpanBuffer *spans, uint32_t rank, const Cluster *cluster, int32_t first_id);

void KERNEL(span_insert_beyond_peel)(SpanBuffer *spans, uint32_t rank, const Span *span, int y, int left,
                                     int right);

// For the pixels left <= x < right of the row y.
INLINE void span_insert(SpanBuffer *spans, uint32_t rank, Span span, int y, int left, int right) {
    if (spans->tile->peel.active)
        KERNEL(span_insert_beyond_peel)(spans, rank, &span, y, left, right);
    else
        scanline_insert(&spans->scanlines[y], &span, left, right);
}
