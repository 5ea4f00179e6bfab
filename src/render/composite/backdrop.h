// What lies behind all surfaces, where that is not one colour: a sky, and the shadow on the ground.
#pragma once

#include "render/simd/simd.h"
#include "render/tile/tile.h"

// Lays a tile's colours, which were drawn over nothing, over the backdrop.
void KERNEL(backdrop_add)(const Tile *tile, Pixel *colours);
