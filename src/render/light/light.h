// The kernels that fill and read a light map.
#pragma once

#include "render/shade/shader.h"
#include "render/simd/simd.h"

// Fills in the G-buffer from what an engine has just found. Returns whether some pixel shows glass, and has
// then set the tile's peel depth for the next layer.
bool KERNEL(light_record_layer)(LightMap *map, Shader *shader, Tile *tile);

// Mixes each loss of the rows [begin, end) with its eight neighbours at this distance, into map->spare.
void KERNEL(light_blur_rows)(const LightMap *map, const View *view, int stride, int begin, int end);

// Sets the shader's ambient_share and key_share for the surfaces that an engine has just found.
void KERNEL(light_apply)(Shader *shader, const Tile *tile);
// The same for fragments.
void KERNEL(light_apply_to_fragments)(Shader *shader, const Tile *tile, const Fragments *fragments);
