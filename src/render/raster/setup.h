// Turns a vector of triangles into the edge functions and the depth plane that the fill loops step through.
#pragma once

#include "render/raster/project.h"

// A box of samples up to this wide and high, counted from the start of a block, is medium.
enum { MEDIUM_SIDE = 32 };
// A larger triangle is a sliver if on average it is less than this many pixels wide.
#define SLIVER_WIDTH 0.75F

// At the sample (left + i, top + j) an edge's function is value + i * step_x + j * step_y. The sample is
// covered when none of the three is negative.
typedef struct {
    Ints value, step_x, step_y;
    Ints remainder; // what rounding the value down has dropped, in 256ths
} Edges;

typedef struct {
    Boxes box; // begins on a block
    Edges edges[3];
    Floats nearness, slope_x, slope_y;
    Floats least, most; // the corners' nearness: rounding must not take a sliver outside its bounds
    Floats tie_margin;
    // With several samples, an edge's value is that of whichever sample is furthest inside it. These are what
    // each sample falls short of that, and how much nearer than the centre it is.
    Ints sample_edges[SAMPLE_COUNT][3];
    Floats sample_rises[SAMPLE_COUNT];
    Ints least_gains[3];
    Floats least_rise;
    Floats sample_reach; // more than any of those, by enough to tie
    Mask slivers;        // among the large
    Mask medium, large;  // together, the lanes that have anything to draw
} Triangles;

INLINE Mask is_covered(Ints first, Ints second, Ints third) {
    return ints_less(ints_of(-1), first | second | third);
}

#define EXACT_BELOW 1073741824.0F // 2^30

// a * b - c * d needs 45 bits, but only its sign matters unless it is small. Arithmetic that wraps around is
// exact whenever the result fits, and an estimate in floats tells whether it does.
INLINE Ints wrapped_cross(Ints a, Ints b, Ints c, Ints d) {
    return (Ints)((Words)a * (Words)b - (Words)c * (Words)d);
}
INLINE Floats estimated_cross(Ints a, Ints b, Ints c, Ints d) {
    return floats_from_ints(a) * floats_from_ints(b) - floats_from_ints(c) * floats_from_ints(d);
}

// Twice the area in square subpixels, positive for corners that go clockwise in the picture.
INLINE Floats signed_area(Corners a, Corners b, Corners c, bool all_small) {
    Ints x1 = b.x - a.x, y1 = b.y - a.y, x2 = c.x - a.x, y2 = c.y - a.y;
    Floats exact = floats_from_ints(wrapped_cross(x1, y2, y1, x2));
    if (all_small) return exact;
    Floats estimate = estimated_cross(x1, y2, y1, x2);
    return floats_select(floats_less(floats_abs(estimate), floats_of(EXACT_BELOW)), exact, estimate);
}

// The edge function at the origin is dy * from.x - dx * from.y, less one unless samples on the edge belong to
// the triangle, as they do on top and left edges. Samples are whole pixels apart, so dividing it by SUBPIXELS
// and rounding down changes no sign, and leaves room for a tile's worth of steps.
INLINE Edges edge_between(Corners from, Corners to, bool all_small) {
    Ints dx = to.x - from.x, dy = to.y - from.y;
    Mask top_left = ints_less(dy, ints_of(0)) | (ints_equal(dy, ints_of(0)) & ints_less(ints_of(0), dx));
    Ints bias = ints_select(top_left, ints_of(0), ints_of(-1));
    if (all_small) {
        Ints whole = wrapped_cross(dy, from.x, dx, from.y) + bias;
        return (Edges){whole >> SUBPIXEL_BITS, -dy, dx, whole & (SUBPIXELS - 1)};
    }

    Ints whole_x = (from.x + SUBPIXELS / 2) >> SUBPIXEL_BITS,
         whole_y = (from.y + SUBPIXELS / 2) >> SUBPIXEL_BITS;
    Ints fraction = wrapped_cross(dy, from.x - whole_x * SUBPIXELS, dx, from.y - whole_y * SUBPIXELS) + bias;
    Ints exact = (Ints)((Words)wrapped_cross(dy, whole_x, dx, whole_y) + (Words)(fraction >> SUBPIXEL_BITS));
    Floats estimate = estimated_cross(dy, whole_x, dx, whole_y);
    Ints far_away = ints_round(floats_clamp(estimate, -EXACT_BELOW, EXACT_BELOW));
    return (Edges){ints_select(floats_less(floats_abs(estimate), floats_of(EXACT_BELOW)), exact, far_away),
                   -dy, dx, fraction & (SUBPIXELS - 1)};
}

INLINE Corners corners_select(Mask mask, Corners yes, Corners no) {
    return (Corners){ints_select(mask, yes.x, no.x), ints_select(mask, yes.y, no.y),
                     floats_select(mask, yes.nearness, no.nearness)};
}

INLINE Corners corners_relative_to(Corners corners, Boxes box) {
    return (Corners){corners.x - box.left * SUBPIXELS, corners.y - box.top * SUBPIXELS, corners.nearness};
}

// The longer side of a triangle's box, in subpixels.
INLINE Ints extent_of(Corners a, Corners b, Corners c) {
    Ints width = ints_max(ints_max(a.x, b.x), c.x) - ints_min(ints_min(a.x, b.x), c.x);
    Ints height = ints_max(ints_max(a.y, b.y), c.y) - ints_min(ints_min(a.y, b.y), c.y);
    return ints_max(width, height);
}

// A sample lies whole subpixels from the centre, so with the remainder its value is exact too, and each
// sample is covered just as if the tile had been drawn for it alone.
INLINE void set_up_samples(Triangles *t) {
    for (int e = 0; e < 3; e++) {
        Edges *edge = &t->edges[e];
        Ints gains[SAMPLE_COUNT] = {ints_of(0)}, best = ints_of(0), worst = ints_of(0);
        // The samples after the centre come in opposite pairs.
        for (int sample = 1; sample < SAMPLE_COUNT; sample += 2) {
            Ints gain = edge->step_x * sample_offsets[0][sample] + edge->step_y * sample_offsets[1][sample];
            gains[sample] = (edge->remainder + gain) >> SUBPIXEL_BITS;
            gains[sample + 1] = (edge->remainder - gain) >> SUBPIXEL_BITS;
            best = ints_max(best, ints_max(gains[sample], gains[sample + 1]));
            worst = ints_min(worst, ints_min(gains[sample], gains[sample + 1]));
        }
        t->least_gains[e] = worst - best;
        edge->value = (Ints)((Words)edge->value + (Words)best);
        for (int sample = 0; sample < SAMPLE_COUNT; sample++)
            t->sample_edges[sample][e] = gains[sample] - best;
    }
    for (int sample = 0; sample < SAMPLE_COUNT; sample++)
        t->sample_rises[sample] =
            (t->slope_x * (float)sample_offsets[0][sample] + t->slope_y * (float)sample_offsets[1][sample]) *
            (1.0F / SUBPIXELS);
    t->least_rise = floats_of(0);
    for (int sample = 1; sample < SAMPLE_COUNT; sample++)
        t->least_rise = floats_min(t->least_rise, t->sample_rises[sample]);
    t->sample_reach = (floats_abs(t->slope_x) + floats_abs(t->slope_y)) * 0.5F + 2.0F * t->tie_margin;
}

// Drops the triangles whose area times `hidden_sign` is positive. Returns false if none remains.
INLINE bool triangles_set_up(Triangles *t, const Tile *tile, const Corners corners[3], Mask live,
                             float hidden_sign, bool multisampled) {
    // Under 100 pixels across, all products fit 32 bits and all steps 16.
    Ints extent = extent_of(corners[0], corners[1], corners[2]);
    Mask small = ints_less(extent, ints_of(100 * SUBPIXELS));
    bool all_small = !mask_any(mask_without(live, small)); // it only saves work: the results are the same
    Floats area = signed_area(corners[0], corners[1], corners[2], all_small);
    Boxes box = boxes_around(tile, corners[0], corners[1], corners[2], multisampled ? SAMPLE_REACH : 0);
    live &= boxes_hold_samples(box) & floats_less(floats_of(0), floats_abs(area)) &
            floats_at_most(area * hidden_sign, floats_of(0));
    if (!mask_any(live)) return false;

    box.left &= -BLOCK_SIDE;
    box.top &= -BLOCK_SIDE;
    t->medium = live & small &
                ints_less(ints_max(box.right - box.left, box.bottom - box.top), ints_of(MEDIUM_SIDE + 1));
    t->large = mask_without(live, t->medium);
    t->slivers =
        t->large & floats_less(floats_abs(area), floats_from_ints(extent) * (2 * SLIVER_WIDTH * SUBPIXELS));
    t->box = box;

    Mask anticlockwise = floats_less(area, floats_of(0));
    Corners a = corners_relative_to(corners[0], box);
    Corners b = corners_relative_to(corners_select(anticlockwise, corners[2], corners[1]), box);
    Corners c = corners_relative_to(corners_select(anticlockwise, corners[1], corners[2]), box);
    t->edges[0] = edge_between(a, b, all_small);
    t->edges[1] = edge_between(b, c, all_small);
    t->edges[2] = edge_between(c, a, all_small);

    // Each corner's weight is the function of the opposite edge over the area.
    Floats per_area = (float)SUBPIXELS / floats_abs(area);
    Floats to_b = (b.nearness - a.nearness) * per_area, to_c = (c.nearness - a.nearness) * per_area;
    t->slope_x = to_b * floats_from_ints(t->edges[2].step_x) + to_c * floats_from_ints(t->edges[0].step_x);
    t->slope_y = to_b * floats_from_ints(t->edges[2].step_y) + to_c * floats_from_ints(t->edges[0].step_y);
    t->nearness = a.nearness - (t->slope_x * floats_from_ints(a.x) + t->slope_y * floats_from_ints(a.y)) *
                                   (1.0F / SUBPIXELS);
    t->least = floats_min(floats_min(a.nearness, b.nearness), c.nearness);
    t->most = floats_max(floats_max(a.nearness, b.nearness), c.nearness);
    t->tie_margin = floats_max(t->most, -t->least) * TIE_ROUNDING +
                    (floats_abs(t->slope_x) + floats_abs(t->slope_y)) * (1.0F / SUBPIXELS);
    if (multisampled) set_up_samples(t);
    return true;
}
