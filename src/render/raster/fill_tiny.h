// Triangles of a few pixels get one lane each, and all lanes visit the samples of their own boxes in step.
// Measured from the box, their coordinates have so few bits that floats multiply them exactly.
#pragma once

#include "render/raster/project.h"
#include "render/raster/scatter.h"

// The most samples across a tiny triangle's box.
#define TINY_SIDE 3.0F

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

// Draws the tiny ones among the live lanes, whose boxes must hold samples, and returns the others. Drops
// those whose area times `hidden_sign` is positive.
INLINE Mask fill_tiny(Scatter *scatter, const Tile *tile, const Projected p[3], Ints index, Mask live,
                      float hidden_sign) {
    Floats left = floats_ceil(least_of(p[0].x, p[1].x, p[2].x)),
           right = floats_ceil(most_of(p[0].x, p[1].x, p[2].x));
    Floats top = floats_ceil(least_of(p[0].y, p[1].y, p[2].y)),
           bottom = floats_ceil(most_of(p[0].y, p[1].y, p[2].y));
    Mask rows = live & floats_at_most(floats_max(right - left, bottom - top), floats_of(TINY_SIDE));
    Mask others = mask_without(live, rows);
    if (!mask_any(rows)) return others;

    left = floats_positive(left);
    top = floats_positive(top);
    Weights w = weights_at(p, left, top);
    rows &=
        floats_less(floats_of(0), floats_abs(w.area)) & floats_at_most(w.area * hidden_sign, floats_of(0));
    Floats per_area = 1.0F / floats_abs(w.area);
    Floats to_b = (p[1].nearness - p[0].nearness) * per_area,
           to_c = (p[2].nearness - p[0].nearness) * per_area;
    Ints first_x = ints_round(left), end_x = ints_min(ints_round(right), ints_of(tile->width));
    Ints y = ints_round(top), end_y = ints_min(ints_round(bottom), ints_of(tile->height));

    int count = scatter->count;
    do {
        Floats values[3] = {w.values[0], w.values[1], w.values[2]};
        Ints x = first_x, row_place = (TILE_ROW_PLACE(y) << ID_SLOT_SHIFT) + index;
        Mask columns = rows;
        do {
            Mask covered = columns & floats_less(w.limits[0], values[0]) &
                           floats_less(w.limits[1], values[1]) & floats_less(w.limits[2], values[2]);
            count = scatter_add(scatter, count, covered, row_place + (TILE_COLUMN_PLACE(x) << ID_SLOT_SHIFT),
                                p[0].nearness + (values[1] * to_b + values[2] * to_c));
            for (int i = 0; i < 3; i++) values[i] += w.steps_x[i];
            x += 1;
            columns &= ints_less(x, end_x);
        } while (mask_any(columns));
        for (int i = 0; i < 3; i++) w.values[i] += w.steps_y[i];
        y += 1;
        rows &= ints_less(y, end_y);
    } while (mask_any(rows));
    scatter->count = count;
    return others;
}
