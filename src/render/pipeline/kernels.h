// The ways into the code that is compiled once for each instruction set.
#pragma once

#include "render/light/shadow_map.h"
#include "render/pipeline/worker.h"
#include "render/shade/outline.h"
#include "render/splat/sprite.h"

typedef struct {
    void (*draw_tile)(Worker *worker);
    void (*eye_dome_rows)(const Frame *frame, int begin, int end);
    void (*record_tile)(Worker *worker, LightMap *map);
    void (*outline_tile)(Worker *worker, const OutlineMap *map, int sample);
    void (*outline_rows)(const OutlineMap *map, const Frame *frame, int begin, int end);
    void (*shadow_tile)(Worker *worker, const ShadowMap *map);
    void (*light_ambient_rows)(const LightMap *map, const Frame *frame, int begin, int end);
    void (*shadow_survey_patch)(const ShadowMap *map, int patch);
    void (*shadow_light_patch)(const ShadowMap *map, int patch);
    void (*light_blur_rows)(const LightMap *map, const View *view, int stride, int begin, int end);
    int (*splat_project)(const Frame *frame, const SplatPlacement *placement, SeenBlock seen, Sprite *sprites,
                         SpriteTag *tags);
    void (*splat_blend)(Bin *bin, const Sprite *sprites, const BinEntry *entries, size_t count);
    void (*splat_cover)(const Bin *bin, const Picture *picture);
} Kernels;

// Only those of the processor's own family are built.
extern const Kernels kernels_scalar, kernels_sse2, kernels_avx2, kernels_avx512, kernels_neon;
