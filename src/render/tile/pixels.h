// What kernels need to know about the LANES pixels that start at a place of a tile's buffers.
#pragma once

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
    return (Vectors){floats_load(tile->column_rays + at % STRIP),
                     floats_load(tile->row_rays + at / STRIP * BLOCK_PIXELS + at % BLOCK_PIXELS),
                     floats_of(1)};
}

// In view space. In perspective the point at depth z is z times this, and in the angular projection it is a
// unit vector. Orthographic rays are parallel: x and y are where they start.
INLINE Vectors pixels_rays(const Tile *tile, int place) {
    if (tile->frame->view.projection == PROJECTION_ANGULAR)
        return (Vectors){floats_load(tile->rays[0] + place), floats_load(tile->rays[1] + place),
                         floats_load(tile->rays[2] + place)};
    return pixels_flat_rays(tile, place);
}

// The direction in which each pixel looks, of any length.
INLINE Vectors pixels_sight(const Tile *tile, int place) {
    return tile->lens.orthographic ? (Vectors){floats_of(0), floats_of(0), floats_of(1)}
                                   : pixels_rays(tile, place);
}

INLINE Floats lens_depth(const Lens *lens, Floats nearness) {
    return lens->orthographic ? lens->far - nearness : 1.0F / nearness;
}

// tile_is_beyond_floor() for a vector. Adding one to a positive float's bits gives the next float.
INLINE Mask pixels_beyond_floor(const Tile *tile, int place, Floats nearness, uint32_t rank) {
    Mask may_coincide = ints_less(ints_load(tile->floor_ranks + place), ints_of((int32_t)rank));
    Ints floor = ints_load(tile->floor + place);
    return ints_less(floats_bits(nearness), ints_select(may_coincide, floor + 1, floor));
}

// Display values from 0 to 1.
typedef struct {
    Floats r, g, b, a;
} Colours;

INLINE Colours colours_of(Colour c) {
    return (Colours){floats_of(c.r), floats_of(c.g), floats_of(c.b), floats_of(c.a)};
}
INLINE Colours colours_multiply(Colours a, Colours b) {
    return (Colours){a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a};
}
// Leaves alpha alone.
INLINE Colours colours_scale(Colours c, Floats k) { return (Colours){c.r * k, c.g * k, c.b * k, c.a}; }

INLINE Floats channel_unpack(Ints pixels, int byte) {
    return floats_from_ints(ints_byte(pixels, byte)) * (1.0F / 255);
}
INLINE Colours colours_unpack(Ints pixels) {
    return (Colours){channel_unpack(pixels, 2), channel_unpack(pixels, 1), channel_unpack(pixels, 0),
                     channel_unpack(pixels, 3)};
}

INLINE Words channel_pack(Floats value) { return (Words)ints_round(floats_clamp(value, 0, 1) * 255.0F); }
INLINE Ints colours_pack(Colours c) {
    return (Ints)(channel_pack(c.a) << 24 | channel_pack(c.r) << 16 | channel_pack(c.g) << 8 |
                  channel_pack(c.b));
}
