// The function of swoop.h that draws.

#include "api/context.h"

#include "base/memory.h"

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
        for (int x = 0; x < width; x++, out += 4) {
            out[0] = (uint8_t)(row[x] >> 16);
            out[1] = (uint8_t)(row[x] >> 8);
            out[2] = (uint8_t)row[x];
            out[3] = (uint8_t)(row[x] >> 24);
        }
    }
}

// Lends the picture the context's memory: for the pixels, and for the depth if only the grid wants that.
static bool equip(swoop_context *context, Picture *picture) {
    size_t count = (size_t)picture->width * (size_t)picture->height;
    bool own_depth = !picture->depth && context->settings.grid;
    if (!ARRAY_RESERVE(context->pixels, context->pixel_capacity, count) ||
        (own_depth && !ARRAY_RESERVE(context->depth, context->depth_capacity, count)))
        return error_out_of_memory(&context->error);
    picture->pixels = context->pixels;
    if (own_depth) picture->depth = context->depth;
    return true;
}

bool swoop_render(swoop_context *context, int width, int height, uint8_t *rgba, size_t stride, float *depth) {
    Error *error = &context->error;
    if (int_min(width, height) < 1 || int_max(width, height) > PICTURE_MAX_SIDE)
        return error_set(error, "a picture has 1 to %d pixels a side, not %d by %d", PICTURE_MAX_SIDE, width,
                         height);
    size_t row_bytes = 4 * (size_t)width;
    if (stride != 0 && stride < row_bytes)
        return error_set(error, "the stride is %zu bytes, but a row takes %zu", stride, row_bytes);
    Picture picture = {.width = width, .height = height, .depth = depth};
    if (!context_require_model(context) ||
        !shot_check_clip(&context->settings, context->scene, "the model", error) || !equip(context, &picture))
        return false;

    context->settings.resolution[0] = width;
    context->settings.resolution[1] = height;
    Shot shot = shot_from_settings(&context->settings, context->stage, context->pool);
    if (!shot_prepare(&shot, context->stage, context->pool, NULL, error) ||
        !shot_draw(&shot, context->renderer, context->stage, &picture, NULL, error))
        return context_fail(context);

    Conversion conversion = {&picture, rgba, stride ? stride : row_bytes};
    if (rgba) pool_run_ranges(context->pool, (size_t)height, 64, convert_rows, &conversion);
    return true;
}
