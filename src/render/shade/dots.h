// The short way to shade a tile that shows only unlit points, all coloured alike. Such a pixel needs one
// value of its point and nothing of its cluster, so the pixels are taken as they lie and are not sorted by
// slot. The colours are those that the long way gives.
#pragma once

#include "render/shade/shader.h"
#include "render/simd/simd.h"

// As shade_tile(). Returns false, having set no colour, if the tile holds anything else.
bool KERNEL(shade_dots)(Shader *shader, const Tile *tile, Pixel background);
