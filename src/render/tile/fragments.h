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

// The fragments [begin, end) of one of the rasterizer's lists: whole vectors of the tile, all of one
// triangle.
typedef struct {
    int begin, end;
    int32_t id;
    float tie_margin;
    float slopes[2]; // of the nearness, across and down
} ListedTriangle;

typedef struct {
    _Alignas(64) int32_t sites[FRAGMENTS_ROOM];
    float nearness[FRAGMENTS_ROOM]; // in a list at the pixel's centre, and otherwise at the first sample
    int32_t ids[FRAGMENTS_ROOM];    // not in a list
    int count;
    ListedTriangle triangles[TILE_PIXELS]; // only in a list
    int triangle_count;
} Fragments;
