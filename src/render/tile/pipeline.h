// All that happens to one tile, from finding its clusters to writing its pixels.
#pragma once

#include "render/simd/simd.h"
#include "render/tile/tile.h"

// For a tile that has been placed. A frame whose picture has no pixels leaves the result in the tile.
void KERNEL(pipeline_draw_tile)(Tile *tile);

// Runs the frame's engine. Returns whether it found anything.
bool KERNEL(pipeline_find_visible)(Tile *tile);
