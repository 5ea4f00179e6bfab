// Surfaces that are to be shaded, other than those that the tile's own pixels show: translucent ones, and the
// further surfaces in a pixel on an edge.
#pragma once

#include "render/tile/tile.h"

// Enough for every sample of a tile but the centres to show something else.
enum { FRAGMENTS_CAPACITY = (SAMPLE_COUNT - 1) * TILE_PIXELS };

// A site is a pixel's place, with a bit for each sample that the fragment covers above it.
enum { SITE_SAMPLES_SHIFT = 16, SITE_PLACE_MASK = (1 << SITE_SAMPLES_SHIFT) - 1 };

// The gap keeps the arrays in different sets of the cache, and lets a last vector be written whole.
enum { FRAGMENTS_ROOM = FRAGMENTS_CAPACITY + 5 * BLOCK_PIXELS };

typedef struct {
    _Alignas(64) int32_t ids[FRAGMENTS_ROOM];
    int32_t sites[FRAGMENTS_ROOM];
    float nearness[FRAGMENTS_ROOM]; // at the pixel's centre, or from a multisampled pixel at its first sample
    // In the rasterizer's lists a vector is a patch of one triangle's pixels. These are the triangle's, and
    // are set only at the vector's first lane.
    float tie_margins[FRAGMENTS_ROOM];
    float slopes[2][FRAGMENTS_ROOM]; // of the nearness, across and down; only with several samples
    int count;
} Fragments;
