// One worker's buffers for pixels that mix several surfaces.
#pragma once

#include "render/tile/tile.h"

// What lets through less than this hides what lies behind it: half a display step.
#define LEAST_TRANSMITTANCE (0.5F / 255)

typedef struct {
    _Alignas(64) float sums[4][TILE_PIXELS]; // premultiplied red, green, blue and alpha, over all samples
    float transmittance[SAMPLE_COUNT * PLANE_STRIDE]; // of each sample's layers so far, in planes as a tile's
} Compositor;

// The first thing that each pixel's centre shows, for depth, part ids, normals and picking.
typedef struct {
    _Alignas(64) float nearness[TILE_PIXELS]; // NEARNESS_NONE for nothing, and then the rest is not set
    int32_t ranks[TILE_PIXELS];               // only in a frame that needs them
    float normals[3][TILE_PIXELS];            // likewise; in view space
    Primitive primitives[TILE_PIXELS];        // only for a pick
} FirstHits;

// Which samples of a multisampled tile share a surface.
typedef struct {
    _Alignas(64) int32_t centre_samples[TILE_PIXELS]; // a bit for each that shows what the centre does
    uint16_t mixed[TILE_PIXELS];                      // the places of the vectors in which some does not
    int mixed_count;
} SampleGroups;
