// The depth test for a vector of pixels.
#pragma once

#include "render/tile/pixels.h"
#include "render/tile/ties.h"

// tie_margin_at_any_slope() for a vector.
INLINE Floats tie_margins(const Lens *lens, Floats nearness) {
    float slope = TIE_SLOPE / SUBPIXELS / lens->scale;
    return lens->orthographic ? floats_abs(nearness) * TIE_ROUNDING + slope
                              : nearness * (TIE_ROUNDING + slope);
}

// Returns the lanes that are lost.
static __attribute__((cold, noinline, unused)) uint32_t settle_ties(Tile *tile, size_t place, uint32_t tied,
                                                                    const float *nearness, int32_t id) {
    uint32_t lost = 0;
    for (; tied; tied &= tied - 1) {
        int lane = lowest_bit(tied);
        lost |= (uint32_t)!tie_is_won_in_tile(tile, (int)place + lane, id, nearness[lane]) << lane;
    }
    return lost;
}

// The covered lanes in which a primitive is seen in front of what the tile holds. A margin of 0 leaves all to
// the nearness, and then what was drawn before wins a tie.
INLINE Mask depth_test(Tile *tile, size_t place, Mask covered, Floats nearness, float margin, int32_t id) {
    Floats lead = nearness - floats_load(tile->nearness + place);
    Mask seen = covered & floats_less(floats_of(-margin), lead);
    uint32_t tied = mask_bits(seen & floats_less(lead, floats_of(margin)));
    if (__builtin_expect(!tied, 1)) return seen;
    float offered[LANES];
    floats_store(offered, nearness);
    return mask_without(seen, mask_from_bits(settle_ties(tile, place, tied, offered, id)));
}

INLINE void plot_vector(Tile *tile, size_t place, Mask covered, Floats nearness, float margin, int32_t id) {
    Floats old = floats_load(tile->nearness + place);
    Mask seen = depth_test(tile, place, covered, nearness, margin, id);
    floats_store(tile->nearness + place, floats_select(seen, nearness, old));
    ints_store_where(tile->ids + place, seen, ints_of(id));
}
