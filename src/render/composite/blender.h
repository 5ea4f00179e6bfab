// One worker's store of the blended fragments in a tile: Carpenter's A-buffer, a vector of pixels at a time.
#pragma once

#include "render/tile/tile.h"

// What is known of a layer without reading its pixels.
typedef struct {
    uint32_t earlier;  // the layer before it at the same place, or 0
    uint32_t triangle; // among the blender's
    float key;         // about its nearness
} LayerLink;

typedef struct {
    Primitive primitive;
    float slopes[2]; // of the nearness
} BlendedTriangle;

typedef struct {
    // These grow as needed, and are kept. Layers count from 1.
    uint32_t *pixels; // for each layer, a vector of nearnesses, one of colours and with several samples one
                      // of those
    LayerLink *links;
    BlendedTriangle *triangles;
    uint32_t *order; // scratch, for the layers at one place
    size_t count, triangle_count, capacity;
    bool out_of_memory;

    uint32_t latest[TILE_PIXELS]; // for each vector, its last layer
    // For each vector, a Veil.
    _Alignas(64) float veils[5 * TILE_PIXELS];
    bool disordered[TILE_PIXELS]; // for each vector: some layer came out of order
} Blender;

// Room in `order` for each layer, in words.
enum { BLENDER_ORDER_WORDS = 3 };

// Makes room for `count` layers of this many lanes, which never changes. Otherwise it sets `out_of_memory`.
bool blender_grow(Blender *blender, size_t count, size_t lanes);
void blender_release(Blender *blender);
