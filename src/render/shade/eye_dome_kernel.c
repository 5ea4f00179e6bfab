#include "render/shade/eye_dome.h"

#include "render/raster/points.h"

#include "render/tile/pixels.h"

// Rows are copied a stretch at a time with a margin, so that the picture's borders need no special case.
enum { STRETCH = 128, MAX_RADIUS = 16, MARGIN = 128 };
_Static_assert(TILE_WIDTH % STRETCH == 0, "a stretch lies in one tile");
_Static_assert(2 * MARGIN > UINT8_MAX * 3 / 4, "a disc has its neighbours within the margin");

// Returns where the depth of the stretch's first pixel is.
INLINE const float *find_stretch(const Picture *picture, int left, int y, float copy[STRETCH + 2 * MARGIN],
                                 int margin) {
    const float *row = picture->depth + (size_t)int_min(int_max(y, 0), picture->height - 1) * picture->width;
    int begin = int_max(left - margin, 0), end = int_min(left + STRETCH + margin, picture->width);
    if (end - begin == STRETCH + 2 * margin) return row + left;
    floats_fill(copy, STRETCH + 2 * margin, INFINITY);
    memcpy(copy + begin - (left - margin), row + begin, (size_t)(end - begin) * sizeof *row);
    return copy + margin;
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

// A disc is flat, so next to a pixel there is either no slope or the step to another disc, which would
// outline every one like a fish's scale. So the slope is taken about half a disc away. That reach is a power
// of two, so that a stretch has only one or two, and the neighbours at each lie side by side.
INLINE void add_slopes_among_discs(const Picture *picture, int left, int y, int radius, const float *here,
                                   const float *widths, const Floats *per_steps, Floats *restrict slopes) {
    Ints reaches[STRETCH / LANES], all = ints_of(0);
    for (int x = 0; x < STRETCH; x += LANES)
        all |= reaches[x / LANES] =
            ints_round(floats_from_bits(floats_bits(floats_load(widths + x) * 0.75F) & 0x7f800000));
    for (int reach = 2; reach <= MARGIN; reach *= 2) {
        if (!mask_any(ints_less(ints_of(0), all & reach))) continue;
        float copies[2][STRETCH + 2 * MARGIN], share = 0.5F * (float)radius / (float)reach;
        const float *around[4] = {here - reach, here + reach,
                                  find_stretch(picture, left, y - reach, copies[0], 0),
                                  find_stretch(picture, left, y + reach, copies[1], 0)};
        for (int x = 0; x < STRETCH; x += LANES) {
            Floats depth = floats_load(here + x), per_disc = per_steps[x / LANES] * share, sum = floats_of(0);
            for (int i = 0; i < 4; i++)
                sum += floats_clamp((depth - floats_load(around[i] + x)) * per_disc, 0, 1.5F);
            slopes[x / LANES] +=
                floats_select(ints_equal(reaches[x / LANES], ints_of(reach)), sum, floats_of(0));
        }
    }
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
    float copies[3][STRETCH + 2 * MARGIN];
    const float *above = find_stretch(&picture, left, y - radius, copies[0], 0),
                *here = find_stretch(&picture, left, y, copies[1], widths ? MARGIN : MAX_RADIUS),
                *below = find_stretch(&picture, left, y + radius, copies[2], 0);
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
        Floats depth = floats_load(here + x), per_step = per_steps[x / LANES], sum = floats_of(0);
        Floats least = floats_of(0), most = floats_of(8);
        if (widths) {
            // Among discs, only a step that is deeper than they are wide makes an outline.
            Mask is_disc = floats_less(floats_of(0), floats_load(widths + x));
            per_step = floats_select(is_disc, per_step / floats_load(widths + x), per_step);
            least = floats_select(is_disc, floats_of(3.0F / (float)radius), least);
            most = floats_select(is_disc, floats_of(4), most);
        }
        const float *neighbours[4] = {here + x - radius, here + x + radius, above + x, below + x};
        for (int i = 0; i < 4; i++)
            sum += floats_min(floats_positive((depth - floats_load(neighbours[i])) * per_step - least), most);
        slopes[x / LANES] = sum;
    }
    if (widths) add_slopes_among_discs(&picture, left, y, radius, here, widths, per_steps, slopes);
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
