#include "viewer/drawing/framebuffer.h"

#include "base/memory.h"
#include "viewport/figure/canvas.h"

#include <assert.h>
#include <string.h>

bool framebuffer_draw(Framebuffer *framebuffer, Viewport *viewport, const Snapshot *snapshot, bool with_depth,
                      Progress *progress, Error *error) {
    FrameRequest request = framebuffer->request;
    request.frame.progress = progress;
    size_t area = (size_t)request.width * request.height;
    if (area > framebuffer->pixel_capacity) {
        free(framebuffer->picture.pixels);
        framebuffer->picture.pixels = memory_aligned(area, sizeof(Pixel));
        framebuffer->pixel_capacity = framebuffer->picture.pixels ? area : 0;
    }
    if (!framebuffer->picture.pixels ||
        (with_depth && !ARRAY_RESERVE(framebuffer->depth, framebuffer->depth_capacity, area)))
        return error_out_of_memory(error);
    framebuffer->picture = (Picture){request.width, request.height, framebuffer->picture.pixels,
                                     .depth = with_depth ? framebuffer->depth : NULL};
    framebuffer->revision = snapshot->revision;
    return viewport_draw(viewport, snapshot, &request, &framebuffer->picture, &framebuffer->stats, error);
}

void framebuffer_release(Framebuffer *framebuffer) {
    free(framebuffer->picture.pixels);
    free(framebuffer->depth);
}

static void copy_scaled(const Picture *source, Pixel background, const Picture *target) {
    double step = (double)source->height / target->height, left = (source->width - target->width * step) / 2;
    for (int y = 0; y < target->height; y++) {
        const Pixel *from = picture_row(source, (int)((y + 0.5) * step));
        Pixel *row = picture_row(target, y);
        for (int x = 0; x < target->width; x++) {
            double at = left + (x + 0.5) * step;
            row[x] = at >= 0 && at < source->width ? from[(int)at] : background;
        }
    }
}

void framebuffer_copy(const Framebuffer *framebuffer, const Picture *target) {
    const Picture *source = &framebuffer->picture;
    if (!framebuffer_fits(framebuffer, target->width, target->height)) {
        copy_scaled(source, pixel_from_colour(framebuffer->request.frame.look.background), target);
        return;
    }
    for (int y = 0; y < target->height; y++)
        memcpy(picture_row(target, y), picture_row(source, y), (size_t)target->width * sizeof(Pixel));
}

void framebuffer_blend(const Framebuffer *framebuffer, double share, const Picture *target) {
    assert(framebuffer_fits(framebuffer, target->width, target->height));
    uint32_t weight = (uint32_t)(share * 255);
    for (int y = 0; y < target->height; y++) {
        Pixel *row = picture_row(target, y);
        const Pixel *over = picture_row(&framebuffer->picture, y);
        for (int x = 0, width = target->width; x < width; x++) row[x] = pixel_mix(row[x], over[x], weight);
    }
}

// A few pixels from all over nearly always settle it, before any is read in order.
bool framebuffer_is_blank(const Framebuffer *framebuffer) {
    const Picture *picture = &framebuffer->picture;
    Pixel background = pixel_from_colour(framebuffer->request.frame.look.background);
    for (int step = 64; step > 0; step /= 8)
        for (int y = step / 2; y < picture->height; y += step)
            for (int x = step / 2; x < picture->width; x += step)
                if (picture_row(picture, y)[x] != background) return false;
    return true;
}

double framebuffer_depth_at(const Framebuffer *framebuffer, double x, double y) {
    const Picture *picture = &framebuffer->picture;
    if (!picture->depth || !(x >= 0 && y >= 0 && x < picture->width && y < picture->height)) return INFINITY;
    return picture->depth[(size_t)y * picture->width + (size_t)x];
}

// The nearest tenth is passed over, so that a stray point does not count as a wall.
double framebuffer_clearance(const Framebuffer *framebuffer) {
    enum { SIDE = 8 };
    double depths[SIDE * SIDE];
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            depths[row * SIDE + column] = framebuffer_depth_at(
                framebuffer, framebuffer->picture.width * (0.25 + (column + 0.5) / (2 * SIDE)),
                framebuffer->picture.height * (0.25 + (row + 0.5) / (2 * SIDE)));
    qsort(depths, COUNT_OF(depths), sizeof *depths, compare_doubles);
    return depths[COUNT_OF(depths) / 10];
}
