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
enum { MAX_CANDIDATES = MEDIUM_SIDE * MEDIUM_SIDE / LANES };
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
    // Copies of the triangle's, which stay in registers. The compiler must assume that any store changes
    // those.
    Floats least, most;
    float margin, reach;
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
    return floats_min(floats_max(nearness, fill->least), fill->most);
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

static __attribute__((cold, noinline, unused)) void plot_tied_candidate(const Fill *fill, int index) {
    Tile *tile = fill->tile;
    const Candidate *candidate = &fill->candidates->vectors[index];
    for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
        size_t place = fill->candidates->places[index] + (size_t)sample * PLANE_STRIDE;
        Mask rest = mask_without(sample_is_covered(fill, candidate->edges, sample),
                                 ints_equal(ints_load(tile->ids + place), ints_of(fill->id)));
        plot_vector(tile, place, rest, sample_nearness(fill, candidate->nearness, sample),
                    floats_lane(&fill->triangles->tie_margin, fill->lane), fill->id);
    }
}

// The hottest loop of an anti-aliased frame. It plots only what is clearly nearer, and looks for ties once in
// nine samples. `lead` is by how much a sample is clearly nearer, so it ties if that is negative but above
// twice the margin's negative. Read as integers, the negative floats nearest to zero are the least of all.
static __attribute__((noinline, unused)) void plot_candidates(const Fill *fill) {
    const Triangles *t = fill->triangles;
    const Candidates *candidates = fill->candidates;
    Tile *tile = fill->tile;
    size_t lane = (size_t)fill->lane;
    float margin = floats_lane(&t->tie_margin, fill->lane);
    Ints id = ints_of(fill->id), widest_tie = floats_bits(floats_of(-2 * margin));
    const int32_t *gains = (const int32_t *)(const void *)t->sample_edges + lane;
    const float *rises = (const float *)(const void *)t->sample_rises + lane;
    const int32_t least_gains[3] = {ints_lane(&t->least_gains[0], fill->lane),
                                    ints_lane(&t->least_gains[1], fill->lane),
                                    ints_lane(&t->least_gains[2], fill->lane)};
    const float slopes[2] = {floats_lane(&t->slope_x, fill->lane), floats_lane(&t->slope_y, fill->lane)};
    float least_rise = floats_lane(&t->least_rise, fill->lane);
    for (int i = 0, count = fill->count; i < count; i++) {
        const Candidate candidate = candidates->vectors[i];
        size_t place = candidates->places[i];
        float *nearness = tile->nearness + place;
        int32_t *ids = tile->ids + place;
        if (!tile->is_split[place]) {
            Mask inside = is_covered(candidate.edges[0] + least_gains[0], candidate.edges[1] + least_gains[1],
                                     candidate.edges[2] + least_gains[2]);
            if (mask_bits(inside & ints_equal(ints_load(ids), ints_of(ID_NOTHING))) == ALL_LANES) {
                floats_store(nearness, candidate.nearness);
                ints_store(ids, id);
                floats_store(tile->furthest + place, candidate.nearness + least_rise);
                memcpy(tile->whole_slopes + 2 * (place / LANES), slopes, sizeof slopes);
                continue;
            }
            planes_split_vector(tile, place);
        }
        Floats furthest = floats_of(INFINITY);
        Ints closest_loss = ints_of(0);
#pragma GCC unroll 9
        for (size_t sample = 0; sample < SAMPLE_COUNT; sample++) {
            const int32_t *gain = gains + sample * 3 * LANES;
            Ints outside = ((candidate.edges[0] + gain[0]) | (candidate.edges[1] + gain[LANES]) |
                            (candidate.edges[2] + gain[2 * LANES])) >>
                           31;
            Floats offered = candidate.nearness + rises[sample * LANES],
                   old = floats_load(nearness + sample * PLANE_STRIDE);
            Ints lead = floats_bits(offered - old - margin) | outside;
            closest_loss = ints_min(closest_loss, lead);
            Ints kept = ints_by_sign(lead, floats_bits(old), floats_bits(offered));
            ints_store(nearness + sample * PLANE_STRIDE, kept);
            ints_store(ids + sample * PLANE_STRIDE,
                       ints_by_sign(lead, ints_load(ids + sample * PLANE_STRIDE), id));
            furthest = floats_min(furthest, floats_from_bits(kept));
        }
        floats_store(tile->furthest + place, furthest);
        if (__builtin_expect(mask_any(ints_less(closest_loss, widest_tie)), 0)) plot_tied_candidate(fill, i);
    }
}

static __attribute__((noinline, unused)) void list_candidates(const Fill *restrict fill) {
    float margin = floats_lane(&fill->triangles->tie_margin, fill->lane);
    int end = fill->list->count;
    for (int i = 0; i < fill->count; i++) {
        const Candidate *candidate = &fill->candidates->vectors[i];
        size_t place = fill->candidates->places[i];
        Ints samples = ints_of(0);
        planes_split(fill->tile, place);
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
        covered &= floats_at_most(floats_load(tile->furthest + place), nearness + fill->reach);
        fill->candidates->vectors[fill->count] = (Candidate){{edges[0], edges[1], edges[2]}, nearness};
        fill->candidates->places[fill->count] = (uint16_t)place;
        fill->count += mask_any(covered);
        return;
    }
    float margin = fill->margin;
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
