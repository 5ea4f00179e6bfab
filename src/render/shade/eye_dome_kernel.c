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

static size_t tile_number(const Frame *frame, int x, int y) {
    return (size_t)(y / TILE_HEIGHT) * frame->draws->tile_columns + x / TILE_WIDTH;
}

// From that pixel to the end of its tile's row. NULL if the tile has no discs.
static uint8_t *find_disc_widths(const Frame *frame, int x, int y) {
    size_t tile = tile_number(frame, x, y);
    if (!frame->tiles_with_discs || !frame->tiles_with_discs[tile]) return NULL;
    return frame->disc_widths + tile * TILE_PIXELS + y % TILE_HEIGHT * TILE_WIDTH + x % TILE_WIDTH;
}

void KERNEL(eye_dome_note_discs)(Shader *shader, const Tile *tile) {
    const Frame *frame = tile->frame;
    frame->tiles_with_discs[tile_number(frame, tile->left, tile->top)] = true;
    uint8_t *rows = find_disc_widths(frame, tile->left, tile->top);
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
        if (place % CACHE_LINE == 0) __builtin_prefetch(rows + place, 1);
        Floats spacings =
            widths_of_slots(shader, tile->slot_count, ints_load(tile->ids + place) >> ID_SLOT_SHIFT);
        Floats widths = squares_spaced_width(&lens, spacings, floats_load(tile->nearness + place), widest);
        bytes_store(bytes + place, ints_select(floats_less(floats_of(WIDEST_SQUARE), widths),
                                               ints_round(floats_floor(widths)), ints_of(0)));
    }
    for (int y = 0; y < TILE_HEIGHT; y++)
        for (int x = 0; x < TILE_WIDTH; x += BLOCK_SIDE)
            memcpy(rows + y * TILE_WIDTH + x, bytes + TILE_PLACE(x, y), BLOCK_SIDE);
}

// By how much four neighbours together stand in front of a depth, each counted up to `most`.
INLINE Floats sum_of_leads(const float *const around[4], int x, Floats depth, Floats most) {
    Floats least = depth - most, kept[4];
    for (int i = 0; i < 4; i++) kept[i] = floats_max(floats_min(floats_load(around[i] + x), depth), least);
    return 4.0F * depth - ((kept[0] + kept[1]) + (kept[2] + kept[3]));
}

// The depth by which a slope of one rises from a pixel to the neighbours that light it.
typedef struct {
    float fixed, per_depth;
} Rise;

INLINE Floats rise_at(Rise rise, Floats depth) { return depth * rise.per_depth + rise.fixed; }

// A disc is flat, so next to a pixel there is either no slope or the step to another disc, which would
// outline every one like a fish's scale. So the slope is taken about half a disc away. That reach is a power
// of two, so that a stretch has only one or two, and the neighbours at each lie side by side.
INLINE void find_leads_among_discs(const Picture *picture, int left, int y, int radius, Rise rise,
                                   const float *here, const float *widths, Floats *restrict leads) {
    Ints reaches[STRETCH / LANES], all = ints_of(0);
    for (int x = 0; x < STRETCH; x += LANES) {
        all |= reaches[x / LANES] =
            ints_round(floats_from_bits(floats_bits(floats_load(widths + x) * 0.75F) & 0x7f800000));
        leads[x / LANES] = floats_of(0);
    }
    for (int reach = 2; reach <= MARGIN; reach *= 2) {
        if (!mask_any(ints_less(ints_of(0), all & reach))) continue;
        float copies[2][STRETCH + 2 * MARGIN], share = 0.5F * (float)radius / (float)reach;
        Rise steepest = {1.5F / share * rise.fixed, 1.5F / share * rise.per_depth};
        const float *around[4] = {here - reach, here + reach,
                                  find_stretch(picture, left, y - reach, copies[0], 0),
                                  find_stretch(picture, left, y + reach, copies[1], 0)};
        for (int x = 0; x < STRETCH; x += LANES) {
            Floats depth = floats_load(here + x);
            leads[x / LANES] = floats_select(ints_equal(reaches[x / LANES], ints_of(reach)),
                                             sum_of_leads(around, x, depth, rise_at(steepest, depth)) * share,
                                             leads[x / LANES]);
        }
    }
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
    float pixel = (float)(radius / frame->view.scale);
    Rise rise = frame->view.projection == PROJECTION_ORTHOGRAPHIC ? (Rise){pixel, 0} : (Rise){0, pixel};
    Floats leads[STRETCH / LANES], light[STRETCH / LANES];
    if (widths) find_leads_among_discs(&picture, left, y, radius, rise, here, widths, leads);
    const float *around[4] = {here - radius, here + radius, above, below};
    for (int x = 0; x < STRETCH; x += LANES) {
        Floats depth = floats_load(here + x), unit = rise_at(rise, depth), most = 8.0F * unit,
               lead = floats_of(0);
        if (widths) {
            // Among discs, only a step that is deeper than they are wide makes an outline.
            Floats width = floats_load(widths + x), across = unit * width;
            Mask is_disc = floats_less(floats_of(0), width);
            unit = floats_select(is_disc, across, unit);
            most = floats_select(is_disc, 4.0F * across, most);
            depth -= 3.0F / (float)radius * across;
            lead = leads[x / LANES] * width;
        }
        // This is 1 / (1 + 0.14 slopes), where a slope is a lead in units.
        light[x / LANES] = unit / (unit + 0.14F * (lead + sum_of_leads(around, x, depth, most)));
    }
    for (int x = 0; x < STRETCH; x += LANES)
        ints_store_where(pixels + x, floats_less(floats_load(here + x), floats_of(INFINITY)),
                         darken(ints_load(pixels + x), light[x / LANES]));
}

// The tiles have streamed the picture out of the caches. Depths are needed some rows before their turn.
INLINE void prefetch_stretch(const Frame *frame, int left, int y) {
    enum { USUAL_REACH = 8 };
    const Picture *picture = &frame->picture;
    if (y + USUAL_REACH >= picture->height || left + STRETCH > picture->width) return;
    size_t at = (size_t)y * picture->width + left;
    for (int x = 0; x < STRETCH; x += CACHE_LINE / sizeof(Pixel)) {
        __builtin_prefetch(picture_row(picture, y) + left + x, 0, 2);
        __builtin_prefetch(picture->depth + at + (size_t)USUAL_REACH * picture->width + x, 0, 2);
    }
    const uint8_t *widths = find_disc_widths(frame, left, y);
    for (int x = 0; widths && x < STRETCH; x += CACHE_LINE) __builtin_prefetch(widths + x, 0, 2);
}

static void light_row(const Frame *frame, int y, int radius) {
    const Picture *picture = &frame->picture;
    for (int left = 0; left < picture->width; left += STRETCH) {
        prefetch_stretch(frame, left, y + 1);
        int width = int_min(STRETCH, picture->width - left);
        Pixel *own = picture_row(picture, y) + left, copy[STRETCH];
        Pixel *pixels =
            width == STRETCH ? own : memcpy(memset(copy, 0, sizeof copy), own, (size_t)width * sizeof *own);
        const uint8_t *bytes = find_disc_widths(frame, left, y);
        if (bytes) {
            float widths[STRETCH];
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
