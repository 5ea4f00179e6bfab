#include "render/kernels.h"
#include "render/light/light.h"
#include "render/shade/eye_dome.h"
#include "render/tile/pipeline.h"

const Kernels KERNEL(kernels) = {
    .draw_tile = KERNEL(pipeline_draw_tile),
    .eye_dome_rows = KERNEL(eye_dome_rows),
    .light_survey = KERNEL(light_survey),
    .light_blur_rows = KERNEL(light_blur_rows),
};
