// All that happens to one tile, from finding its clusters to writing its pixels.
#pragma once

#include "render/light/shadow_map.h"
#include "render/pipeline/worker.h"
#include "render/shade/outline_kernels.h"
#include "render/simd/simd.h"

// These are for a worker whose tile has been placed. A frame whose picture has no pixels leaves the result in
// the worker.
void KERNEL(pipeline_draw_tile)(Worker *worker);
// Fills in the G-buffer of a light map.
void KERNEL(pipeline_record_tile)(Worker *worker, LightMap *map);

// Draws one slab of a shadow map, in a frame that is the light's.
void KERNEL(pipeline_shadow_tile)(Worker *worker, const ShadowMap *map);

// Notes what one sample of the tile's pixels shows.
void KERNEL(pipeline_outline_tile)(Worker *worker, const OutlineMap *map, int sample);
