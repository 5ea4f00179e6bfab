// The planes of a multisampled tile. Nine of them are more than the second-level cache holds, but most
// vectors of pixels are empty or lie within one triangle. Such a vector stays whole: it has only its first
// plane and the triangle's slopes, from which the other planes are made if something else comes to cover part
// of it.
#pragma once

#include "render/tile/pixels.h"

// How much nearer than the centre a sample is, on a surface with these slopes.
INLINE float sample_rise(float slope_x, float slope_y, int sample) {
    return (slope_x * (float)sample_offsets[0][sample] + slope_y * (float)sample_offsets[1][sample]) *
           (1.0F / SUBPIXELS);
}

INLINE void planes_split_vector(Tile *tile, size_t place) {
    Floats nearness = floats_load(tile->nearness + place);
    Ints ids = ints_load(tile->ids + place);
    float slope_x = tile->whole_slopes[2 * (place / LANES)],
          slope_y = tile->whole_slopes[2 * (place / LANES) + 1];
    // The samples after the centre come in opposite pairs.
#pragma GCC unroll 4
    for (int sample = 1; sample < SAMPLE_COUNT; sample += 2) {
        float rise = sample_rise(slope_x, slope_y, sample);
        size_t at = place + (size_t)sample * PLANE_STRIDE;
        floats_store(tile->nearness + at, nearness + rise);
        floats_store(tile->nearness + at + PLANE_STRIDE, nearness - rise);
        ints_store(tile->ids + at, ids);
        ints_store(tile->ids + at + PLANE_STRIDE, ids);
    }
    memset(tile->is_split + place, true, LANES);
}

static __attribute__((noinline, unused)) void planes_split_later(Tile *tile, size_t place) {
    planes_split_vector(tile, place);
}

// Call it before reading or writing any plane of a pixel, in a tile that has several.
INLINE void planes_split(Tile *tile, size_t place) {
    if (!tile->is_split[place]) planes_split_later(tile, place / LANES * LANES);
}
