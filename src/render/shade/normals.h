// The normals of what a tile shows, for those who want the normals themselves and not the light on them.
#pragma once

#include "render/tile/pixels.h"

// Unit vectors of view space, on the side that is seen.
typedef struct {
    Vectors face, shaded;
    Floats bulge; // how far above the face lies the curved surface that smooth normals stand for
} SurfaceNormals;

// What a vector of pixels shows of one slot.
typedef struct {
    Ints indices; // all safe to look up
    Floats nearness;
} Hits;

// For some lanes of the tile's own pixels.
INLINE Hits hits_in_tile(const Tile *tile, int place, uint32_t lanes) {
    return (Hits){ints_select(mask_from_bits(lanes), ints_load(tile->ids + place) & 255, ints_of(0)),
                  floats_load(tile->nearness + place)};
}

// Both are for the pixels at a place. The first is for triangles only.
SurfaceNormals KERNEL(normals_of_triangles)(const Tile *tile, int place, const Slot *slot, const Hits *hits);
Vectors KERNEL(normals_of_slot)(const Tile *tile, int place, const Slot *slot, const Hits *hits);
