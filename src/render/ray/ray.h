// The ray engine: visibility by one ray for each pixel.
#pragma once

#include "render/simd/simd.h"
#include "render/tile/tile.h"

void KERNEL(ray_tile)(Tile *tile);

// Finds the triangles, in a tile that has no slots yet.
void KERNEL(ray_triangles)(Tile *tile);
// Adds the lines and points in the angular projection, where straight lines are curves.
void KERNEL(ray_angular_strokes)(Tile *tile);
