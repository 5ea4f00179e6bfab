// One worker's store of the blended fragments in a tile: Carpenter's A-buffer, a vector of pixels at a time.
#pragma once

#include "render/tile/tile.h"

typedef struct {
    // These grow as needed, and are kept. What a layer holds depends on the instruction set.
    void *layers, *coverages;
    uint32_t *earlier; // for each layer, the one before it at the same place, or 0
    uint32_t *order;   // scratch, for the layers at one place
    size_t count, capacity;
    bool out_of_memory;

    uint32_t latest[TILE_PIXELS]; // for each vector, its last layer. They count from 1
    // For each pixel, what gets through all its layers that cover every sample, and the furthest of those.
    _Alignas(64) float transmittance[TILE_PIXELS];
    float furthest[TILE_PIXELS];
} Blender;

// Room in `order` for each layer, in words.
enum { BLENDER_ORDER_WORDS = 4 };

// Makes room for `count` layers of these sizes, which never change. Otherwise it sets `out_of_memory`.
bool blender_reserve(Blender *blender, size_t count, size_t layer_size, size_t coverage_size);
void blender_release(Blender *blender);
