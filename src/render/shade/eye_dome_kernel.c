#include "render/shade/eye_dome.h"

#include "render/tile/pixels.h"

// Rows are copied a stretch at a time with a margin, so that the picture's borders need no special case.
enum { STRETCH = 256, MAX_RADIUS = 16 };

static void copy_stretch(const Picture *picture, int left, int y, float to[STRETCH + 2 * MAX_RADIUS]) {
    const float *row = picture->depth + (size_t)int_min(int_max(y, 0), picture->height - 1) * picture->width;
    int begin = int_max(left - MAX_RADIUS, 0), end = int_min(left + STRETCH + MAX_RADIUS, picture->width);
    int before = begin - (left - MAX_RADIUS);
    for (int i = 0; i < before; i++) to[i] = INFINITY;
    memcpy(to + before, row + begin, (size_t)(end - begin) * sizeof *row);
    for (int i = before + end - begin; i < STRETCH + 2 * MAX_RADIUS; i++) to[i] = INFINITY;
}

static void light_stretch(const Frame *frame, int left, int y, int radius) {
    const Picture *picture = &frame->picture;
    float rows[3][STRETCH + 2 * MAX_RADIUS];
    for (int i = 0; i < 3; i++) copy_stretch(picture, left, y + (i - 1) * radius, rows[i]);
    Pixel pixels[STRETCH] = {0};
    int width = int_min(STRETCH, picture->width - left);
    memcpy(pixels, picture_row(picture, y) + left, (size_t)width * sizeof *pixels);

    for (int x = 0; x < width; x += LANES) {
        const float *here = rows[1] + MAX_RADIUS + x;
        Floats depth = floats_load(here);
        Mask covered = floats_less(depth, floats_of(INFINITY));
        if (!mask_any(covered)) continue;
        // A slope of one is a depth change as large as the step to the neighbour.
        Floats per_step = floats_of((float)(frame->view.scale / radius));
        if (frame->view.projection != PROJECTION_ORTHOGRAPHIC) per_step = per_step / depth;
        const float *neighbours[4] = {here - radius, here + radius, rows[0] + MAX_RADIUS + x,
                                      rows[2] + MAX_RADIUS + x};
        Floats slopes = floats_of(0);
        for (int i = 0; i < 4; i++)
            slopes += floats_clamp((depth - floats_load(neighbours[i])) * per_step, 0, 8);
        Floats light = 1.0F / (1.0F + 0.14F * slopes);
        ints_store_where(pixels + x, covered,
                         colours_pack(colours_scale(colours_unpack(ints_load(pixels + x)), light)));
    }
    memcpy(picture_row(picture, y) + left, pixels, (size_t)width * sizeof *pixels);
}

void KERNEL(eye_dome_rows)(const Frame *frame, int begin, int end) {
    int radius = int_min(1 + frame->picture.height / 720, MAX_RADIUS);
    for (int y = begin; y < end; y++)
        for (int left = 0; left < frame->picture.width; left += STRETCH)
            light_stretch(frame, left, y, radius);
}
