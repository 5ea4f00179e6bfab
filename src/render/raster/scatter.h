// Single pixels that wait for the depth test. Vectors of tiny primitives hit scattered pixels, and may hit
// the same one twice, so they are gathered here and then tested one by one.
#pragma once

#include "render/tile/depth_test.h"
#include "render/tile/planes.h"

// Enough for every triangle of a cluster to fill a block.
enum { SCATTER_CAPACITY = CLUSTER_MAX_PRIMITIVES * BLOCK_PIXELS };

typedef struct {
    int32_t places[SCATTER_CAPACITY + LANES]; // place << ID_SLOT_SHIFT | index
    float nearness[SCATTER_CAPACITY + LANES];
    int count;
} Scatter;

INLINE int scatter_add(Scatter *scatter, int count, Mask mask, Ints place_and_index, Floats nearness) {
    ints_compress(scatter->places + count, mask, place_and_index);
    int32_t *to = (int32_t *)(void *)(scatter->nearness + count);
    return count + ints_compress(to, mask, floats_bits(nearness));
}

// For a pixel of a line or a point, in any plane.
INLINE void plot_beyond_peel(Tile *tile, int place, float nearness, uint32_t rank, int32_t id) {
    if (tile->plane_count > 1) planes_split(tile, (size_t)place % PLANE_STRIDE);
    if (!tile->peel.active || tile_is_beyond_peel(tile, place, nearness, rank))
        tile_plot(tile, place, nearness, tie_margin_at_any_slope(&tile->lens, nearness), id);
}

// Tests them all in one plane, and leaves them in the list.
INLINE void scatter_plot(const Scatter *scatter, Tile *tile, int plane, float margin, uint32_t rank,
                         int32_t first_id) {
    bool peeling = tile->peel.active;
    for (int i = 0, count = tile->plane_count > 1 ? scatter->count : 0; i < count; i++)
        planes_split(tile, (size_t)scatter->places[i] >> ID_SLOT_SHIFT);
    for (int i = 0, count = scatter->count; i < count; i++) {
        int32_t word = scatter->places[i];
        int place = plane * PLANE_STRIDE + (word >> ID_SLOT_SHIFT);
        if (peeling && !tile_is_beyond_peel(tile, place, scatter->nearness[i], rank)) continue;
        tile_plot(tile, place, scatter->nearness[i], margin, first_id | (word & 255));
    }
}
