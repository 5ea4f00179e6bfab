// Triangles of a few pixels get one lane each, and all lanes visit the samples of their own boxes in step.
// Measured from the box, their coordinates have so few bits that floats multiply them exactly.
#pragma once

#include "render/raster/project.h"
#include "render/raster/scatter.h"

// The most samples across a tiny triangle's box.
enum { TINY_SIDE = 3 };

// The weights of a triangle's corners, times twice its area.
typedef struct {
    Floats values[3], steps_x[3], steps_y[3];
    Floats limits[3]; // a sample is covered when every weight is above its limit
    Floats area;      // twice; positive for corners that go clockwise
} Weights;

INLINE Weights weights_at(const Projected p[3], Floats x, Floats y) {
    Weights w;
    for (int i = 0; i < 3; i++) {
        Projected from = p[(i + 1) % 3], to = p[(i + 2) % 3];
        w.values[i] = (from.x - x) * (to.y - y) - (to.x - x) * (from.y - y);
        w.steps_x[i] = from.y - to.y;
        w.steps_y[i] = to.x - from.x;
    }
    w.area = w.values[0] + w.values[1] + w.values[2];
    for (int i = 0; i < 3; i++) {
        w.values[i] = floats_flip(w.values[i], w.area);
        w.steps_x[i] = floats_flip(w.steps_x[i], w.area);
        w.steps_y[i] = floats_flip(w.steps_y[i], w.area);
        // The top-left rule: a sample on an edge is as if nudged right, and far less down.
        w.limits[i] = w.steps_x[i] * -0x1p-20F + w.steps_y[i] * -0x1p-32F;
    }
    return w;
}

// A vector of tiny triangles, set up.
typedef struct {
    Weights weights;               // at the first sample of each box
    Floats nearness, to_b, to_c;   // at the first corner, and what a unit of the others' weights adds
    Ints left, top, width, height; // of the boxes, in samples
    Ints index;
    Mask drawn;
} Tiny;

// No box is larger than `side`, which is a constant.
INLINE void visit_samples(Scatter *scatter, Tiny t, int side) {
    Weights w = t.weights;
    int count = scatter->count;
#pragma GCC unroll 3
    for (int y = 0; y < side; y++) {
        Floats values[3] = {w.values[0], w.values[1], w.values[2]};
        Ints row_place = (TILE_ROW_PLACE(t.top + y) << ID_SLOT_SHIFT) + t.index;
        Mask row = y > 0 ? t.drawn & ints_less(ints_of(y), t.height) : t.drawn;
#pragma GCC unroll 3
        for (int x = 0; x < side; x++) {
            Mask covered = (x > 0 ? row & ints_less(ints_of(x), t.width) : row) &
                           floats_less(w.limits[0], values[0]) & floats_less(w.limits[1], values[1]) &
                           floats_less(w.limits[2], values[2]);
            count = scatter_add(scatter, count, covered,
                                row_place + (TILE_COLUMN_PLACE(t.left + x) << ID_SLOT_SHIFT),
                                t.nearness + (values[1] * t.to_b + values[2] * t.to_c));
            for (int i = 0; i < 3; i++) values[i] += w.steps_x[i];
        }
        for (int i = 0; i < 3; i++) w.values[i] += w.steps_y[i];
    }
    scatter->count = count;
}

// Draws the tiny ones among the live lanes, whose boxes must hold samples, and returns the others. Drops
// those whose area times `hidden_sign` is positive.
INLINE Mask fill_tiny(Scatter *scatter, const Tile *tile, const Projected p[3], Ints index, Mask live,
                      float hidden_sign) {
    Floats left = floats_ceil(least_of(p[0].x, p[1].x, p[2].x)),
           right = floats_ceil(most_of(p[0].x, p[1].x, p[2].x));
    Floats top = floats_ceil(least_of(p[0].y, p[1].y, p[2].y)),
           bottom = floats_ceil(most_of(p[0].y, p[1].y, p[2].y));
    Floats side = floats_max(right - left, bottom - top);
    Mask tiny = live & floats_at_most(side, floats_of(TINY_SIDE)), others = mask_without(live, tiny);
    if (!mask_any(tiny)) return others;

    left = floats_positive(left);
    top = floats_positive(top);
    Tiny t = {.weights = weights_at(p, left, top),
              .nearness = p[0].nearness,
              .left = ints_round(left),
              .top = ints_round(top),
              .index = index};
    Floats area = t.weights.area, per_area = 1.0F / floats_abs(area);
    t.drawn =
        tiny & floats_less(floats_of(0), floats_abs(area)) & floats_at_most(area * hidden_sign, floats_of(0));
    t.to_b = (p[1].nearness - p[0].nearness) * per_area;
    t.to_c = (p[2].nearness - p[0].nearness) * per_area;
    t.width = ints_min(ints_round(right), ints_of(tile->width)) - t.left;
    t.height = ints_min(ints_round(bottom), ints_of(tile->height)) - t.top;
    // This choice is known early, and so is cheap to mispredict.
    if (mask_any(tiny & floats_less(floats_of(2), side)))
        visit_samples(scatter, t, TINY_SIDE);
    else if (mask_any(tiny & floats_less(floats_of(1), side)))
        visit_samples(scatter, t, 2);
    else
        visit_samples(scatter, t, 1);
    return others;
}
