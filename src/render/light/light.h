// The kernels that fill and read a light map.
#pragma once

#include "render/simd/simd.h"
#include "render/tile/tile.h"

// Fills in all but the losses, for a tile that has been placed.
void KERNEL(light_survey)(LightMap *map, Tile *tile);

// Mixes each loss of the rows [begin, end) with its eight neighbours at this distance, into map->spare.
void KERNEL(light_blur_rows)(const LightMap *map, const View *view, int stride, int begin, int end);

// Sets the tile's ambient_share and key_share for the surfaces that an engine has just found.
void KERNEL(light_apply)(Tile *tile);
