#include "render/light/light.h"
#include "render/pipeline/kernels.h"
#include "render/pipeline/pipeline.h"
#include "render/shade/eye_dome.h"
#include "render/splat/splat_kernels.h"

const Kernels KERNEL(kernels) = {
    .draw_tile = KERNEL(pipeline_draw_tile),
    .eye_dome_rows = KERNEL(eye_dome_rows),
    .record_tile = KERNEL(pipeline_record_tile),
    .outline_tile = KERNEL(pipeline_outline_tile),
    .outline_rows = KERNEL(outline_find_rows),
    .shadow_tile = KERNEL(pipeline_shadow_tile),
    .light_ambient_rows = KERNEL(light_ambient_rows),
    .shadow_survey_patch = KERNEL(shadow_survey_patch),
    .shadow_light_patch = KERNEL(shadow_light_patch),
    .light_blur_rows = KERNEL(light_blur_rows),
    .splat_project = KERNEL(splat_project),
    .splat_blend = KERNEL(splat_blend),
    .splat_cover = KERNEL(splat_cover),
};
