// Single pixels that wait for the depth test. Vectors of tiny primitives hit scattered pixels, and may hit
// the same one twice, so they are gathered here and then tested one by one.
#pragma once

#include "render/tile/pixels.h"

// Enough for every triangle of a cluster to fill a block.
enum { MAX_FRAGMENTS = CLUSTER_MAX_PRIMITIVES * BLOCK_PIXELS };

typedef struct {
    int32_t places[MAX_FRAGMENTS + LANES]; // place << ID_SLOT_SHIFT | index
    int32_t nearness[MAX_FRAGMENTS + LANES];
    int count;
} Fragments;

// Positive nearness only.
INLINE int fragments_add(Fragments *fragments, int count, Mask mask, Ints place_and_index, Floats nearness) {
    ints_compress(fragments->places + count, mask, place_and_index);
    return count + ints_compress(fragments->nearness + count, mask, floats_bits(nearness));
}

INLINE void plot_beyond_peel(Tile *tile, int place, float nearness, uint32_t rank, int32_t id) {
    uint32_t bits;
    memcpy(&bits, &nearness, sizeof bits);
    if (!tile->peel.active || tile_is_beyond_peel(tile, place, nearness, rank))
        tile_plot(tile, place, bits, id);
}

INLINE void fragments_flush(Fragments *fragments, Tile *tile, uint32_t rank, int32_t first_id) {
    int count = fragments->count;
    fragments->count = 0;
    if (tile->peel.active) {
        for (int i = 0; i < count; i++) {
            float nearness;
            memcpy(&nearness, &fragments->nearness[i], sizeof nearness);
            int32_t word = fragments->places[i];
            plot_beyond_peel(tile, word >> ID_SLOT_SHIFT, nearness, rank, first_id | (word & 255));
        }
        return;
    }
    for (int i = 0; i < count; i++) {
        int32_t word = fragments->places[i];
        tile_plot(tile, word >> ID_SLOT_SHIFT, (uint32_t)fragments->nearness[i], first_id | (word & 255));
    }
}

// The depth test for a vector of pixels. What was drawn before wins a tie.
INLINE void plot_vector(Tile *tile, bool peeling, size_t place, Mask covered, Floats nearness, uint32_t rank,
                        Ints id) {
    Floats old = floats_load(tile->nearness + place);
    Mask seen = covered & floats_less(old, nearness);
    if (peeling) seen &= pixels_beyond_peel(tile, (int)place, nearness, rank);
    floats_store(tile->nearness + place, floats_select(seen, nearness, old));
    ints_store_where(tile->ids + place, seen, id);
}
