#include "render/shade/eye_dome.h"

#include "render/raster/points.h"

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

void KERNEL(eye_dome_note_discs)(const Tile *tile) {
    const Frame *frame = tile->frame;
    frame->tiles_with_discs[tile->row * frame->draws->tile_columns + tile->column] = true;
    for (int y = 0; y < tile->height; y++) {
        uint8_t *row = frame->disc_widths + (size_t)(tile->top + y) * frame->picture.width + tile->left;
        for (int x = 0, last = -1; x < tile->width; x++) {
            int32_t id = tile->ids[TILE_PLACE(x, y)];
            row[x] = id == last ? row[x - 1] : 0;
            if (id == last || (last = id) == ID_NOTHING) continue;
            Primitive point = tile_primitive(tile, id);
            const Draw *draw = draw_list_at(frame->draws, point.rank);
            if (draw->spacing_scale == 0) continue;
            Floats widths =
                squares_width(&tile->lens, draw, point.cluster, floats_of(tile->nearness[TILE_PLACE(x, y)]));
            float width = floats_lane(&widths, 0);
            row[x] = width > WIDEST_SQUARE ? (uint8_t)fminf(width, UINT8_MAX) : 0;
        }
    }
}

// A disc is flat, so next to a pixel there is either no slope or the step to another disc, which would
// outline every one like a fish's scale. So the slope is taken half a disc away, and only a step that is
// deeper than the discs are wide makes an outline.
static Floats slopes_among_discs(const Frame *frame, int left, int y, Floats depth, Floats widths,
                                 const float *const neighbours[4], int radius) {
    const Picture *picture = &frame->picture;
    Floats per_pixel = floats_of((float)frame->view.scale), slopes = floats_of(0);
    if (frame->view.projection != PROJECTION_ORTHOGRAPHIC) per_pixel = per_pixel / depth;
    Ints reach = ints_round(widths * 0.5F), columns = left + lane_numbers();
    for (int i = 0; i < 4; i++) {
        Ints step = i % 2 ? reach : -reach, x = i < 2 ? columns + step : columns,
             row = i < 2 ? ints_of(y) : y + step;
        x = ints_min(ints_max(x, ints_of(0)), ints_of(picture->width - 1));
        row = ints_min(ints_max(row, ints_of(0)), ints_of(picture->height - 1));
        slopes += floats_clamp(
            (depth - floats_gather(picture->depth, row * picture->width + x)) * per_pixel / widths, 0, 1.5F);
        slopes += floats_clamp(((depth - floats_load(neighbours[i])) * per_pixel - 3.0F * widths) /
                                   (widths * (float)radius),
                               0, 4);
    }
    return slopes;
}

static bool has_discs(const Frame *frame, int x, int y) {
    return frame->tiles_with_discs &&
           frame->tiles_with_discs[y / TILE_HEIGHT * frame->draws->tile_columns + x / TILE_WIDTH];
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
        if (has_discs(frame, left + x, y)) {
            float widths[LANES] = {0};
            for (int lane = 0; lane < int_min(LANES, width - x); lane++)
                widths[lane] = frame->disc_widths[(size_t)y * picture->width + left + x + lane];
            slopes = floats_select(
                floats_less(floats_of(0), floats_load(widths)),
                slopes_among_discs(frame, left + x, y, depth, floats_load(widths), neighbours, radius),
                slopes);
        }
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
