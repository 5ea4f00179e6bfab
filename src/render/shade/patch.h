// The first and the last step of every shader.
#pragma once

#include "render/shade/shade.h"
#include "render/tile/pixels.h"

// The index of each pixel's primitive. Lanes outside the patch repeat one inside, so all are safe to look up.
INLINE Ints patch_indices(const Tile *tile, Patch patch) {
    const int32_t *ids = tile->ids + patch.place;
    return ints_select(mask_from_bits(patch.lanes), ints_load(ids), ints_of(ids[lowest_bit(patch.lanes)])) &
           255;
}

INLINE Ints pack_with_alpha_mode(const Draw *draw, Colours colour) {
    if (!draw->translucent) return colours_pack_opaque(colour);
    if (draw->material->alpha_mode == ALPHA_MASK)
        colour.a = floats_select(floats_less(colour.a, floats_of(draw->material->alpha_cutoff)), floats_of(0),
                                 floats_of(1));
    return colours_pack(colour);
}

INLINE void patch_store(const Batch *batch, Patch patch, Ints pixels) {
    Tile *tile = batch->tile;
    Mask mask = mask_from_bits(patch.lanes);
    ints_store_where(tile->colours + patch.place, mask, pixels);
    if (tile->frame->layered)
        ints_store_where(tile->ranks + patch.place, mask, ints_of((int32_t)batch->rank));
}
