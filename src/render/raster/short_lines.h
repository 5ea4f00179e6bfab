// Lines of a few pixels, one in each lane, as the wireframe of a scan has by the million. They light the
// pixels that segment_pixels() describes.
#pragma once

#include "render/raster/project.h"
#include "render/raster/scatter.h"

#include <float.h>

enum { SHORT_LINE_PIXELS = 8, SHORT_LINE_ROOM = (SHORT_LINE_PIXELS + 1) * LANES };

INLINE Ints nearest_samples(Ints positions) { return (positions + SUBPIXELS / 2) >> SUBPIXEL_BITS; }

// Along the longer axis, in subpixels.
INLINE Ints line_lengths(Corners a, Corners b) {
    return ints_max(ints_max(b.x - a.x, a.x - b.x), ints_max(b.y - a.y, a.y - b.y));
}

INLINE Corners corners_select(Mask mask, Corners a, Corners b) {
    return (Corners){ints_select(mask, a.x, b.x), ints_select(mask, a.y, b.y),
                     floats_select(mask, a.nearness, b.nearness)};
}

INLINE Corners transposed_where(Mask mask, Corners c) {
    return corners_select(mask, (Corners){c.y, c.x, c.nearness}, c);
}

// The scatter must have SHORT_LINE_ROOM.
INLINE void scatter_short_lines(Scatter *scatter, const Tile *tile, Mask mask, Corners a, Corners b,
                                Ints index) {
    Ints length = line_lengths(a, b);
    Mask is_steep = ints_less(ints_max(b.x - a.x, a.x - b.x), length);
    a = transposed_where(is_steep, a), b = transposed_where(is_steep, b);
    Mask runs_back = ints_less(b.x, a.x);
    Corners from = corners_select(runs_back, b, a), to = corners_select(runs_back, a, b);
    Ints first = nearest_samples(from.x), last = nearest_samples(to.x);
    Floats per_length = 1.0F / floats_from_ints(ints_max(length, ints_of(1))),
           rise = floats_from_ints(to.y - from.y);
    for (Ints along = first; mask_any(mask); mask &= ints_less(along, last), along += 1) {
        Floats t = floats_clamp(floats_from_ints(along * SUBPIXELS - from.x) * per_length, 0, 1);
        Floats risen = floats_flip(floats_floor(floats_abs(t * rise)), rise);
        Ints across = nearest_samples(from.y + ints_round(risen));
        Ints x = ints_select(is_steep, across, along), y = ints_select(is_steep, along, across);
        Mask inside = ints_less(ints_of(-1), x | (tile->width - 1 - x) | y | (tile->height - 1 - y));
        Ints place = TILE_PLACE(x & (TILE_WIDTH - 1), y & (TILE_HEIGHT - 1));
        scatter->count = scatter_add(scatter, scatter->count, mask & inside, (place << ID_SLOT_SHIFT) + index,
                                     floats_lerp(from.nearness, to.nearness, t));
    }
}

// As plot_beyond_peel() without peeling, and it empties the scatter. Edges that meet tie at their vertex, and
// within a cluster that takes no branch: the nearer wins, and then the first.
INLINE void plot_short_lines(Scatter *scatter, Tile *tile, int plane, uint32_t rank, int32_t first_id) {
    for (int i = 0, count = scatter->count; i < count; i++) {
        int pixel = scatter->places[i] >> ID_SLOT_SHIFT, place = plane * PLANE_STRIDE + pixel;
        if (tile->plane_count > 1) planes_split(tile, (size_t)pixel);
        int32_t id = first_id | (scatter->places[i] & 255), held = tile->ids[place];
        float offer = scatter->nearness[i], old = tile->nearness[place];
        float is_foreign = (float)((id ^ held) >> ID_SLOT_SHIFT != 0);
        if (fabsf(offer - old) < is_foreign * (2 * tie_margin(offer, 0) + FLT_MIN)) {
            plot_beyond_peel(tile, place, offer, rank, id);
            continue;
        }
        int32_t wins = ((int32_t)(offer <= old) + (int32_t)(offer < old) - (int32_t)(id < held) - 1) >> 31;
        tile->nearness[place] = offer > old ? offer : old;
        tile->ids[place] = (id & wins) | (held & ~wins);
    }
    scatter->count = 0;
}
