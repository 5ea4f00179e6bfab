// The normals of what a tile shows, for those who want the normals themselves and not the light on them.
#pragma once

#include "render/tile/pixels.h"

// Unit vectors of view space, on the side that is seen.
typedef struct {
    Vectors face, shaded;
    Floats bulge; // how far above the face lies the curved surface that smooth normals stand for
} SurfaceNormals;

// Both are for the chosen lanes of one vector, which all show the slot. The first is for triangles only.
SurfaceNormals KERNEL(normals_of_triangles)(const Tile *tile, int place, uint32_t lanes, const Slot *slot);
Vectors KERNEL(normals_of_slot)(const Tile *tile, int place, uint32_t lanes, const Slot *slot);
