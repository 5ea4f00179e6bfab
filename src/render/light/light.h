// The kernels that fill and read a light map.
#pragma once

#include "render/light/shadow_map.h"
#include "render/shade/shader.h"
#include "render/simd/simd.h"

// Fills in the G-buffer from what an engine has just found. Returns whether some pixel shows glass, and has
// then set the tile's peel depth for the next layer.
bool KERNEL(light_record_layer)(LightMap *map, Shader *shader, Tile *tile);

// Before the first layer.
void KERNEL(light_clear_tile)(LightMap *map, const Tile *tile);

// Sets the ambient losses of the rows [begin, end).
void KERNEL(light_ambient_rows)(const LightMap *map, const Frame *frame, int begin, int end);

// Finds a patch's bounds in each cascade.
void KERNEL(shadow_survey_patch)(const ShadowMap *map, int patch);
// Takes what the rasterizer has just found in the slab.
void KERNEL(shadow_store_tile)(const ShadowMap *map, const Tile *tile);
// Sets the key light's losses for those of a patch's pixels that lie in the slab.
void KERNEL(shadow_light_patch)(const ShadowMap *map, int patch);

// Mixes each loss of the rows [begin, end) with its eight neighbours at this distance, into map->spare.
void KERNEL(light_blur_rows)(const LightMap *map, const View *view, int stride, int begin, int end);

// Sets the shader's ambient_share and key_share for the surfaces that an engine has just found.
void KERNEL(light_apply)(Shader *shader, const Tile *tile);
// The same for fragments.
void KERNEL(light_apply_to_fragments)(Shader *shader, const Tile *tile, const Fragments *fragments);
