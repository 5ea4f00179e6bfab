// What is done with a vector of a triangle's pixels, once a fill loop has its edge functions and nearness.
#pragma once

#include "render/raster/raster.h"
#include "render/raster/setup.h"
#include "render/tile/sites.h"

// Always a constant, so that each fill loop is compiled for one of these alone.
typedef enum {
    FILL_PLOT,
    FILL_PLOT_PEELED,
    FILL_PLOT_SAMPLES, // into every plane
    FILL_LIST,         // as fragments
    FILL_LIST_SAMPLES,
} FillMode;

INLINE bool fill_is_multisampled(FillMode mode) {
    return mode == FILL_PLOT_SAMPLES || mode == FILL_LIST_SAMPLES;
}

// One triangle of a vector.
typedef struct {
    Tile *tile;
    Fragments *list;
    const Triangles *triangles;
    int lane;
    uint32_t rank;
    int32_t id;
} Fill;

INLINE Mask sample_is_covered(const Fill *fill, const Ints edges[3], int sample) {
    const Ints *gains = fill->triangles->sample_edges[sample];
    return is_covered(edges[0] + ints_lane(&gains[0], fill->lane),
                      edges[1] + ints_lane(&gains[1], fill->lane),
                      edges[2] + ints_lane(&gains[2], fill->lane));
}

// Rounding must not take a sliver outside its corners' range, by which its cluster was culled.
INLINE Floats within_corners(const Fill *fill, Floats nearness) {
    const Triangles *t = fill->triangles;
    return floats_min(floats_max(nearness, floats_of(floats_lane(&t->least, fill->lane))),
                      floats_of(floats_lane(&t->most, fill->lane)));
}

INLINE Floats sample_nearness(const Fill *fill, Floats nearness, int sample) {
    return nearness + floats_lane(&fill->triangles->sample_rises[sample], fill->lane);
}

// A vector that covers nothing is written too, but not counted.
INLINE void list_pixels(const Fill *fill, size_t place, Ints samples, Floats nearness) {
    Fragments *list = fill->list;
    int at = list->count;
    ints_store(list->ids + at, ints_of(fill->id));
    ints_store(list->sites + at, ((int32_t)place + lane_numbers()) | samples);
    floats_store(list->nearness + at, nearness);
    list->tie_margins[at] = floats_lane(&fill->triangles->tie_margin, fill->lane);
    list->count = at + (mask_any(ints_less(ints_of(0), samples)) ? LANES : 0);
}

INLINE void fill_pixels(const Fill *fill, FillMode mode, size_t place, const Ints edges[3], Floats nearness) {
    Tile *tile = fill->tile;
    float margin = floats_lane(&fill->triangles->tie_margin, fill->lane);
    Mask covered = is_covered(edges[0], edges[1], edges[2]);
    if (!fill_is_multisampled(mode)) {
        nearness = within_corners(fill, nearness);
        if (mode == FILL_PLOT_PEELED || (mode == FILL_LIST && tile->peel.active))
            covered &= pixels_beyond_peel(tile, (int)place, nearness, fill->rank);
        if (mode == FILL_LIST)
            list_pixels(fill, place,
                        flag_where(depth_test(tile, place, covered, nearness, margin, fill->id),
                                   1 << SITE_SAMPLES_SHIFT),
                        nearness);
        else
            plot_vector(tile, place, covered, nearness, margin, fill->id);
        return;
    }
    if (!mask_any(covered)) return;
    Ints samples = ints_of(0);
#pragma GCC unroll 9
    for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
        size_t at = place + (size_t)sample * PLANE_STRIDE;
        Mask inside = sample_is_covered(fill, edges, sample);
        Floats there = sample_nearness(fill, nearness, sample);
        if (mode == FILL_PLOT_SAMPLES)
            plot_vector(tile, at, inside, there, margin, fill->id);
        else
            samples |= flag_where(depth_test(tile, at, inside, there, margin, fill->id),
                                  1 << (SITE_SAMPLES_SHIFT + sample));
    }
    if (mode == FILL_PLOT_SAMPLES) return;
    fill->list->slopes[0][fill->list->count] = floats_lane(&fill->triangles->slope_x, fill->lane);
    fill->list->slopes[1][fill->list->count] = floats_lane(&fill->triangles->slope_y, fill->lane);
    list_pixels(fill, place, samples, nearness);
}
