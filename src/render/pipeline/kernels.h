// The ways into the code that is compiled once for each instruction set.
#pragma once

#include "render/light/light_map.h"
#include "render/pipeline/worker.h"

typedef struct {
    void (*draw_tile)(Worker *worker);
    void (*eye_dome_rows)(const Frame *frame, int begin, int end);
    void (*record_tile)(Worker *worker, LightMap *map);
    LightBlur *light_blur_rows;
} Kernels;

// Only those of the processor's own family are built.
extern const Kernels kernels_scalar, kernels_sse2, kernels_avx2, kernels_avx512, kernels_neon;
