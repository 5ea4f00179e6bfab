// The span engine: visibility without a depth buffer. Each scanline of a tile keeps only the visible spans,
// and pixels are written once, when all is drawn.
#pragma once

#include "render/simd/simd.h"
#include "render/span/span_buffer.h"

void KERNEL(span_tile)(SpanBuffer *spans, Tile *tile);

// Inserts the spans of a cluster's triangles, whose ids start at `first_id`.
void KERNEL(span_triangles)(SpanBuffer *spans, uint32_t rank, const Cluster *cluster, int32_t first_id);

// For the pixels left <= x < right of the row y. Within `tie_margin` of another span, it ties with it.
void KERNEL(span_insert)(SpanBuffer *spans, uint32_t rank, Span span, float tie_margin, int y, int left,
                         int right);
