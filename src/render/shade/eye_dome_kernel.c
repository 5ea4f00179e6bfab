#include "render/shade/eye_dome.h"

#include "render/raster/points.h"

#include "render/tile/pixels.h"

// Rows are copied a stretch at a time with a margin, so that the picture's borders need no special case.
enum { STRETCH = 128, MAX_RADIUS = 16 };
_Static_assert(TILE_WIDTH % STRETCH == 0, "a stretch lies in one tile");

// Returns where the depth of the stretch's first pixel is.
INLINE const float *find_stretch(const Picture *picture, int left, int y,
                                 float copy[STRETCH + 2 * MAX_RADIUS]) {
    const float *row = picture->depth + (size_t)int_min(int_max(y, 0), picture->height - 1) * picture->width;
    int begin = int_max(left - MAX_RADIUS, 0), end = int_min(left + STRETCH + MAX_RADIUS, picture->width);
    if (end - begin == STRETCH + 2 * MAX_RADIUS) return row + left;
    floats_fill(copy, STRETCH + 2 * MAX_RADIUS, INFINITY);
    memcpy(copy + begin - (left - MAX_RADIUS), row + begin, (size_t)(end - begin) * sizeof *row);
    return copy + MAX_RADIUS;
}

// Wide vectors pick from a short table faster than they gather from it.
INLINE Floats widths_of_slots(const Shader *shader, int count, Ints slots) {
    if (count > LANES * LANES / 2) return floats_gather(shader->slot_widths, slots);
    Ints found = ints_of(0);
    for (int first = 0; first < count; first += 16)
        found =
            ints_select(ints_less(slots, ints_of(first)), found,
                        ints_pick((const int32_t *)(const void *)(shader->slot_widths + first), slots & 15));
    return floats_from_bits(found);
}

void KERNEL(eye_dome_note_discs)(Shader *shader, const Tile *tile) {
    const Frame *frame = tile->frame;
    frame->tiles_with_discs[tile->row * frame->draws->tile_columns + tile->column] = true;
    float widest = 1; // which is the same for all that are spaced
    shader->slot_widths[0] = 0;
    for (int slot = 1; slot < tile->slot_count; slot++) {
        const Draw *draw = draw_list_at(frame->draws, tile->slots[slot].rank);
        shader->slot_widths[slot] =
            tile->slots[slot].cluster ? tile->slots[slot].cluster->spacing * draw->spacing_scale : 0;
        if (draw->spacing_scale > 0) widest = fminf(draw->point_size, UINT8_MAX);
    }
    const Lens lens = tile->lens;
    uint8_t bytes[TILE_PIXELS];
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Floats spacings =
            widths_of_slots(shader, tile->slot_count, ints_load(tile->ids + place) >> ID_SLOT_SHIFT);
        Floats widths = squares_spaced_width(&lens, spacings, floats_load(tile->nearness + place), widest);
        bytes_store(bytes + place, ints_select(floats_less(floats_of(WIDEST_SQUARE), widths),
                                               ints_round(floats_floor(widths)), ints_of(0)));
    }
    for (int y = 0; y < tile->height; y++) {
        uint8_t row[TILE_WIDTH];
        for (int x = 0; x < TILE_WIDTH; x += BLOCK_SIDE)
            memcpy(row + x, bytes + TILE_PLACE(x, y), BLOCK_SIDE);
        memcpy(frame->disc_widths + (size_t)(tile->top + y) * frame->picture.width + tile->left, row,
               (size_t)tile->width);
    }
}

// Of the pixels from (x, y) on, or the nearest that the picture has.
INLINE Floats depths_at(const Picture *picture, int x, int y) {
    const float *row = picture->depth + (size_t)int_min(int_max(y, 0), picture->height - 1) * picture->width;
    if (x >= 0 && x + LANES <= picture->width) return floats_load(row + x);
    return floats_gather(row,
                         ints_min(ints_max(x + lane_numbers(), ints_of(0)), ints_of(picture->width - 1)));
}

// Of a power of two, without a division.
INLINE float inverse_of_power(int power) {
    float inverse;
    memcpy(&inverse, &(int32_t){(127 - lowest_bit((uint32_t)power)) << 23}, sizeof inverse);
    return inverse;
}

// A disc is flat, so next to a pixel there is either no slope or the step to another disc, which would
// outline every one like a fish's scale. So the slope is taken about half a disc away, and only a step that
// is deeper than the discs are wide makes an outline. That reach is a power of two, so that most vectors have
// only one, and their neighbours lie side by side.
INLINE Floats slopes_among_discs(const Picture *picture, int x, int y, Mask is_disc, Floats per_step,
                                 Floats widths, const Floats rises[4], int radius) {
    Floats depth = depths_at(picture, x, y), per_width = 1.0F / widths, slopes = floats_of(0);
    Ints reaches = ints_round(floats_from_bits(floats_bits(widths * 0.75F) & 0x7f800000));
    for (uint32_t rest = mask_bits(is_disc); rest;) {
        int reach = ints_lane(&reaches, lowest_bit(rest));
        Floats per_disc = per_step * (0.5F * (float)radius * inverse_of_power(reach)), sum = floats_of(0);
        const Floats around[4] = {depths_at(picture, x - reach, y), depths_at(picture, x + reach, y),
                                  depths_at(picture, x, y - reach), depths_at(picture, x, y + reach)};
        for (int i = 0; i < 4; i++) sum += floats_clamp((depth - around[i]) * per_disc, 0, 1.5F);
        Mask alike = ints_equal(reaches, ints_of(reach));
        slopes = floats_select(alike, sum, slopes);
        rest &= ~mask_bits(alike);
    }
    for (int i = 0; i < 4; i++) slopes += floats_clamp(rises[i] * per_width - 3.0F / (float)radius, 0, 4);
    return slopes;
}

static bool has_discs(const Frame *frame, int x, int y) {
    return frame->tiles_with_discs &&
           frame->tiles_with_discs[y / TILE_HEIGHT * frame->draws->tile_columns + x / TILE_WIDTH];
}

// Red and blue are multiplied together, since neither product passes 16 bits.
INLINE Ints darken(Ints pixels, Floats light) {
    Words factor = (Words)ints_round(light * 256.0F), words = (Words)pixels;
    return (Ints)((((words & 0xff00ff) * factor + 0x800080) >> 8 & 0xff00ff) |
                  (((words & 0xff00) * factor + 0x8000) >> 8 & 0xff00) | (words & 0xff000000U));
}

// `pixels` and `widths`, which may be NULL, have a whole stretch.
INLINE void light_stretch(const Frame *frame, int left, int y, int radius, Pixel *restrict pixels,
                          const float *widths) {
    const Picture picture = frame->picture;
    float copies[3][STRETCH + 2 * MAX_RADIUS];
    const float *above = find_stretch(&picture, left, y - radius, copies[0]),
                *here = find_stretch(&picture, left, y, copies[1]),
                *below = find_stretch(&picture, left, y + radius, copies[2]);
    Floats nearest = floats_of(INFINITY);
    for (int x = 0; x < STRETCH; x += LANES) nearest = floats_min(nearest, floats_load(here + x));
    if (!mask_any(floats_less(nearest, floats_of(INFINITY)))) return;
    bool is_flat = frame->view.projection == PROJECTION_ORTHOGRAPHIC;
    Floats scale = floats_of((float)(frame->view.scale / radius));
    // Short loops, so that no vector waits for one division after another.
    Floats per_steps[STRETCH / LANES], slopes[STRETCH / LANES];
    for (int x = 0; x < STRETCH; x += LANES)
        per_steps[x / LANES] = is_flat ? scale : scale / floats_load(here + x);
    for (int x = 0; x < STRETCH; x += LANES) {
        // A slope of one is a depth change as large as the step to the neighbour.
        Floats depth = floats_load(here + x), per_step = per_steps[x / LANES], rises[4], sum = floats_of(0);
        const float *neighbours[4] = {here + x - radius, here + x + radius, above + x, below + x};
        for (int i = 0; i < 4; i++) rises[i] = (depth - floats_load(neighbours[i])) * per_step;
        Mask is_disc = widths ? floats_less(floats_of(0), floats_load(widths + x)) : mask_first(0);
        for (int i = 0; mask_bits(is_disc) != ALL_LANES && i < 4; i++) sum += floats_clamp(rises[i], 0, 8);
        if (mask_any(is_disc))
            sum = floats_select(is_disc,
                                slopes_among_discs(&picture, left + x, y, is_disc, per_step,
                                                   floats_load(widths + x), rises, radius),
                                sum);
        slopes[x / LANES] = sum;
    }
    for (int x = 0; x < STRETCH; x += LANES)
        ints_store_where(pixels + x, floats_less(floats_load(here + x), floats_of(INFINITY)),
                         darken(ints_load(pixels + x), 1.0F / (1.0F + 0.14F * slopes[x / LANES])));
}

static void light_row(const Frame *frame, int y, int radius) {
    const Picture *picture = &frame->picture;
    for (int left = 0; left < picture->width; left += STRETCH) {
        int width = int_min(STRETCH, picture->width - left);
        Pixel *own = picture_row(picture, y) + left, copy[STRETCH];
        Pixel *pixels =
            width == STRETCH ? own : memcpy(memset(copy, 0, sizeof copy), own, (size_t)width * sizeof *own);
        if (has_discs(frame, left, y)) {
            float widths[STRETCH];
            const uint8_t *bytes = frame->disc_widths + (size_t)y * picture->width + left;
            for (int x = 0; x < STRETCH; x++) widths[x] = bytes[x];
            light_stretch(frame, left, y, radius, pixels, widths);
        } else {
            light_stretch(frame, left, y, radius, pixels, NULL);
        }
        if (pixels != own) memcpy(own, pixels, (size_t)width * sizeof *own);
    }
}

void KERNEL(eye_dome_rows)(const Frame *frame, int begin, int end) {
    int radius = int_min(1 + frame->picture.height / 720, MAX_RADIUS);
    for (int y = begin; y < end; y++) light_row(frame, y, radius);
}
