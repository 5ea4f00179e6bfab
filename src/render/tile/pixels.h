// What kernels need to know about the LANES pixels that start at a place of a tile's buffers.
#pragma once

#include "render/simd/colours.h"
#include "render/simd/vectors.h"
#include "render/tile/tile.h"

// A block takes this many vectors.
enum { BLOCK_VECTORS = BLOCK_PIXELS / LANES };

// In the tile's coordinates.
INLINE Ints pixels_x(int place) { return TILE_PLACE_X(place) + (lane_numbers() & 3); }
INLINE Ints pixels_y(int place) { return TILE_PLACE_Y(place) + (lane_numbers() >> 2); }

// pixels_rays() for a projection that is known not to be angular.
INLINE Vectors pixels_flat_rays(const Tile *tile, int place) {
    enum { STRIP = TILE_WIDTH * BLOCK_SIDE }; // one row of blocks
    unsigned at = (unsigned)place;
    return (Vectors){floats_load(tile->rays.columns + at % STRIP),
                     floats_load(tile->rays.rows + at / STRIP * BLOCK_PIXELS + at % BLOCK_PIXELS),
                     floats_of(1)};
}

// In view space. In perspective the point at depth z is z times this, and in the angular projection it is a
// unit vector. Orthographic rays are parallel: x and y are where they start.
INLINE Vectors pixels_rays(const Tile *tile, int place) {
    if (tile->frame->view.projection == PROJECTION_ANGULAR)
        return (Vectors){floats_load(tile->rays.angular[0] + place),
                         floats_load(tile->rays.angular[1] + place),
                         floats_load(tile->rays.angular[2] + place)};
    return pixels_flat_rays(tile, place);
}

// The direction in which each pixel looks, of any length.
INLINE Vectors pixels_sight(const Tile *tile, int place) {
    return tile->lens.orthographic ? (Vectors){floats_of(0), floats_of(0), floats_of(1)}
                                   : pixels_rays(tile, place);
}

INLINE Floats lens_depth(const Lens *lens, Floats nearness) {
    return lens->orthographic ? -nearness : 1.0F / nearness;
}

// tile_is_beyond_peel() for a vector.
INLINE Mask pixels_beyond_peel(const Tile *tile, int place, Floats nearness, uint32_t rank) {
    Mask may_coincide = ints_less(ints_load(tile->peel.ranks + place), ints_of((int32_t)rank));
    Floats peeled = floats_load(tile->peel.nearness + place);
    return floats_less(nearness, peeled) | (may_coincide & floats_at_most(nearness, peeled));
}

// Takes from `rest`, which has a bit for each lane, the lanes that show the same slot as its lowest.
INLINE uint32_t pixels_take_slot(const Tile *tile, int place, uint32_t *rest, const Slot **slot) {
    int32_t number = tile->ids[place + lowest_bit(*rest)] >> ID_SLOT_SHIFT;
    uint32_t lanes =
        *rest & mask_bits(ints_equal(ints_load(tile->ids + place) >> ID_SLOT_SHIFT, ints_of(number)));
    *slot = &tile->slots[number];
    *rest &= ~lanes;
    return lanes;
}

// The rank of the draw that each pixel shows.
INLINE Ints pixels_ranks(const Tile *tile, int place) {
    enum { WORDS = sizeof(Slot) / sizeof(uint32_t) };
    return ints_gather(&tile->slots[0].rank, (ints_load(tile->ids + place) >> ID_SLOT_SHIFT) * WORDS);
}

INLINE Mask shows_something(Floats nearness) { return floats_less(floats_of(NEARNESS_NONE), nearness); }
