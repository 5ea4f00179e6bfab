// One worker's buffers for pixels that mix several surfaces.
#pragma once

#include "render/tile/tile.h"

typedef struct {
    _Alignas(64) float sums[4][TILE_PIXELS]; // premultiplied red, green, blue and alpha, over all samples
    float transmittance[TILE_PIXELS];        // of the present sample's layers so far
} Compositor;

// The first thing that each pixel's centre shows, for depth, part ids, normals and picking.
typedef struct {
    _Alignas(64) float nearness[TILE_PIXELS]; // 0 for nothing, and then the rest is not set
    int32_t ranks[TILE_PIXELS];               // only in a frame that needs them
    float normals[3][TILE_PIXELS];            // likewise; in view space
} FirstHits;
