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

// With several samples a vector is dear, and half of those that a fill loop offers are empty or hidden. So
// the others are collected first, which takes no branch, and then worked on in a loop of their own.
enum { MAX_CANDIDATES = 2 * MEDIUM_SIDE * MEDIUM_SIDE / LANES };
typedef struct {
    Ints edges[3];
    Floats nearness;
} Candidate;

typedef struct {
    Candidate vectors[MAX_CANDIDATES];
    uint16_t places[MAX_CANDIDATES];
} Candidates;

// One triangle of a vector.
typedef struct {
    Tile *tile;
    Fragments *list;
    const Triangles *triangles;
    int lane;
    uint32_t rank;
    int32_t id;
    Candidates *candidates;
    int count; // of the candidates with several samples, and otherwise of the list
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

// Returns the list's new length. A vector that covers nothing is written too, but not counted.
INLINE int list_pixels(const Fill *fill, int at, size_t place, Ints samples, bool any, Floats nearness) {
    Fragments *list = fill->list;
    ints_store(list->sites + at, ((int32_t)place + lane_numbers()) | samples);
    floats_store(list->nearness + at, nearness);
    return at + (any ? LANES : 0);
}

// Ends the part of the list that holds this triangle.
INLINE void list_triangle(const Fill *fill, int end) {
    const Triangles *t = fill->triangles;
    Fragments *list = fill->list;
    list->triangles[list->triangle_count] =
        (ListedTriangle){list->count,
                         end,
                         fill->id,
                         floats_lane(&t->tie_margin, fill->lane),
                         {floats_lane(&t->slope_x, fill->lane), floats_lane(&t->slope_y, fill->lane)}};
    list->triangle_count += end > list->count;
    list->count = end;
}

static __attribute__((noinline, unused)) void plot_candidates(const Fill *restrict fill) {
    Tile *tile = fill->tile;
    float margin = floats_lane(&fill->triangles->tie_margin, fill->lane);
    for (int i = 0; i < fill->count; i++) {
        const Candidate *candidate = &fill->candidates->vectors[i];
        size_t place = fill->candidates->places[i];
        Floats furthest = floats_of(INFINITY);
#pragma GCC unroll 9
        for (int sample = 0; sample < SAMPLE_COUNT; sample++)
            furthest = floats_min(furthest, plot_vector(tile, place + (size_t)sample * PLANE_STRIDE,
                                                        sample_is_covered(fill, candidate->edges, sample),
                                                        sample_nearness(fill, candidate->nearness, sample),
                                                        margin, fill->id));
        floats_store(tile->furthest + place, furthest);
    }
}

static __attribute__((noinline, unused)) void list_candidates(const Fill *restrict fill) {
    float margin = floats_lane(&fill->triangles->tie_margin, fill->lane);
    int end = fill->list->count;
    for (int i = 0; i < fill->count; i++) {
        const Candidate *candidate = &fill->candidates->vectors[i];
        size_t place = fill->candidates->places[i];
        Ints samples = ints_of(0);
#pragma GCC unroll 9
        for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
            Mask seen = depth_test(fill->tile, place + (size_t)sample * PLANE_STRIDE,
                                   sample_is_covered(fill, candidate->edges, sample),
                                   sample_nearness(fill, candidate->nearness, sample), margin, fill->id);
            samples |= flag_where(seen, 1 << (SITE_SAMPLES_SHIFT + sample));
        }
        end = list_pixels(fill, end, place, samples, mask_any(ints_less(ints_of(0), samples)),
                          candidate->nearness);
    }
    list_triangle(fill, end);
}

// After a triangle's last vector, and before there can be too many candidates.
INLINE void fill_flush(Fill *fill, FillMode mode) {
    if (mode == FILL_LIST) list_triangle(fill, fill->count);
    if (!fill_is_multisampled(mode) || fill->count == 0) return;
    Fill copy = *fill; // so that the original can stay in registers
    if (mode == FILL_PLOT_SAMPLES)
        plot_candidates(&copy);
    else
        list_candidates(&copy);
    fill->count = 0;
}

INLINE void fill_pixels(Fill *fill, FillMode mode, size_t place, const Ints edges[3], Floats nearness) {
    Tile *tile = fill->tile;
    Mask covered = is_covered(edges[0], edges[1], edges[2]);
    if (fill_is_multisampled(mode)) {
        covered &= floats_at_most(floats_load(tile->furthest + place),
                                  nearness + floats_lane(&fill->triangles->sample_reach, fill->lane));
        fill->candidates->vectors[fill->count] = (Candidate){{edges[0], edges[1], edges[2]}, nearness};
        fill->candidates->places[fill->count] = (uint16_t)place;
        fill->count += mask_any(covered);
        return;
    }
    float margin = floats_lane(&fill->triangles->tie_margin, fill->lane);
    nearness = within_corners(fill, nearness);
    if (mode == FILL_PLOT_PEELED || (mode == FILL_LIST && tile->peel.active))
        covered &= pixels_beyond_peel(tile, (int)place, nearness, fill->rank);
    if (mode != FILL_LIST) {
        plot_vector(tile, place, covered, nearness, margin, fill->id);
        return;
    }
    Mask seen = depth_test(tile, place, covered, nearness, margin, fill->id);
    fill->count = list_pixels(fill, fill->count, place, flag_where(seen, 1 << SITE_SAMPLES_SHIFT),
                              mask_any(seen), nearness);
}
