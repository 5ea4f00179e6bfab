// The functions of swoop.h that draw.

#include "api/context.h"
#include "viewport/parts.h"

#include "base/memory.h"
#include "viewport/calibration.h"

#include <string.h>

typedef struct {
    const Picture *picture;
    uint8_t *rgba;
    size_t stride;
} Conversion;

static void convert_rows(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Conversion *conversion = context;
    int width = conversion->picture->width;
    for (size_t y = begin; y < end; y++) {
        const Pixel *restrict row = picture_row(conversion->picture, (int)y);
        uint8_t *restrict out = conversion->rgba + y * conversion->stride;
        for (size_t x = 0; x < (size_t)width; x++)
            memcpy(out + 4 * x,
                   &(uint32_t){(row[x] & 0xFF00FF00) | (row[x] >> 16 & 255) | (row[x] & 255) << 16}, 4);
    }
}

bool swoop_render(swoop_context *context, int width, int height, uint8_t *rgba, size_t stride, float *depth) {
    return swoop_render_frame(
        context, &(swoop_frame){sizeof(swoop_frame), width, height, rgba, stride, .depth = depth});
}

bool swoop_render_frame(swoop_context *context, swoop_frame *frame) {
    Error *error = &context->error;
    swoop_frame own;
    if (!context_take_struct(&own, sizeof own, frame, sizeof own, "frame", error)) return false;
    int width = own.width, height = own.height;
    size_t stride = own.stride;
    if (int_min(width, height) < 1 || int_max(width, height) > PICTURE_MAX_SIDE)
        return error_set(error, "a picture has 1 to %d pixels a side, not %d by %d", PICTURE_MAX_SIDE, width,
                         height);
    size_t row_bytes = 4 * (size_t)width;
    if (stride != 0 && stride < row_bytes)
        return error_set(error, "the stride is %zu bytes, but a row takes %zu", stride, row_bytes);
    if (!context_require_model(context) ||
        !viewport_check_clip(&context->settings, context->prepared->scene, "the model", error) ||
        !viewport_check_survey(&context->settings, context->prepared->scene, (NameList){""}, error))
        return false;
    if (!ARRAY_RESERVE(context->pixels, context->pixel_capacity, (size_t)width * (size_t)height))
        return error_out_of_memory(error);
    Picture picture = {.width = width,
                       .height = height,
                       .pixels = context->pixels,
                       .depth = own.depth,
                       .part_ids = own.ids,
                       .normals = own.normals};

    parts_choose(context->prepared->scene, &context->settings);
    context->settings.resolution[0] = width;
    context->settings.resolution[1] = height;
    FrameRequest request = frame_request_from_settings(&context->settings, context->prepared, context->pool);
    if (!viewport_render(context->viewport, context->prepared, &request, &picture, NULL, error))
        return context_fail(context);

    Calibration calibration = calibration_of(&request);
    memcpy(frame->pose, calibration.pose, sizeof frame->pose);
    memcpy(frame->intrinsics, calibration.intrinsics, sizeof frame->intrinsics);
    Conversion conversion = {&picture, own.rgba, stride ? stride : row_bytes};
    if (own.rgba) pool_run_ranges(context->pool, (size_t)height, 64, convert_rows, &conversion);
    return true;
}
