// Surfaces that are too close for the depth test to order.
//
// An engine's nearness comes from corners that were snapped to 1/256 of a pixel, so it is off by up to 1/512
// of its change from one pixel to the next, and two surfaces within twice that of each other would fight.
// Such a tie is settled here instead, from the triangles' own planes in doubles. If those are one plane, the
// face that is turned to the eye wins, then one that lets the other show through, and then the one that comes
// later in the file, as a decal does.
#pragma once

#include "render/tile/tile.h"

// A share of the nearness that covers the rounding of transforms and of stepping across a triangle.
#define TIE_ROUNDING 0x1p-19F
// Where a surface's slope is not known, this many pixels of depth for each pixel across is allowed for: 83
// degrees.
#define TIE_SLOPE 8.0F

// How far apart two nearnesses may be and still tie, if the greater has this size, and changes by `slope`
// from one pixel to the next across and down together.
static inline float tie_margin(float nearness, float slope) {
    return fabsf(nearness) * TIE_ROUNDING + slope * (1.0F / SUBPIXELS);
}

static inline float tie_margin_at_any_slope(const Lens *lens, float nearness) {
    return tie_margin(nearness, (lens->orthographic ? 1 : nearness) * (TIE_SLOPE / lens->scale));
}

// Whether the challenger is seen rather than the holder at a place, which may be in any plane. The last two
// are their nearnesses there. Exchanging the two reverses the answer, unless nothing tells them apart.
bool tie_is_won(Tile *tile, int place, Primitive challenger, Primitive holder, float nearness, float held);

// For a triangle, worked out in doubles: its product with a pixel's ray is the nearness there.
Vec3 primitive_nearness_plane(const Tile *tile, Primitive primitive);

// The same against what the tile holds at that place, which has the last word if its id is the lower.
__attribute__((cold)) bool tie_is_won_in_tile(Tile *tile, int place, int32_t id, float nearness);

// The depth test for one pixel.
static inline void tile_plot(Tile *tile, int place, float nearness, float margin, int32_t id) {
    float old = tile->nearness[place];
    int32_t old_id = tile->ids[place];
    if (__builtin_expect(fabsf(nearness - old) <= margin, 0)) {
        if (!tie_is_won_in_tile(tile, place, id, nearness)) return;
        old = NEARNESS_NONE;
    }
    // Without a branch, which would be mispredicted half the time.
    int32_t wins = -(int32_t)(nearness > old);
    tile->ids[place] = (id & wins) | (old_id & ~wins);
    tile->nearness[place] = nearness > old ? nearness : old;
}
