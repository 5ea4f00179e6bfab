#include "render/light/light.h"
#include "render/pipeline/kernels.h"
#include "render/pipeline/pipeline.h"
#include "render/shade/eye_dome.h"

const Kernels KERNEL(kernels) = {
    .draw_tile = KERNEL(pipeline_draw_tile),
    .eye_dome_rows = KERNEL(eye_dome_rows),
    .record_tile = KERNEL(pipeline_record_tile),
    .light_blur_rows = KERNEL(light_blur_rows),
};
