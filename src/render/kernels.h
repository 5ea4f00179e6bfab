// The ways into the code that is compiled once for each instruction set.
#pragma once

#include "render/tile/tile.h"

typedef struct {
    void (*draw_tile)(Tile *tile);
    void (*eye_dome_rows)(const Frame *frame, int begin, int end);
    void (*light_survey)(LightMap *map, Tile *tile);
    void (*light_blur_rows)(const LightMap *map, const View *view, int stride, int begin, int end);
} Kernels;

// Only those of the processor's own family are built.
extern const Kernels kernels_scalar, kernels_sse2, kernels_avx2, kernels_avx512, kernels_neon;
