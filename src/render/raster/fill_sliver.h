// Triangles that are long and thinner than a pixel, as the sides of rods and pipes are. One crosses dozens of
// blocks and covers a pixel in few of them. So here a lane is a row: the edges give each row's span at once,
// most spans hold no sample, and the few pixels that remain are plotted one by one.
#pragma once

#include "render/raster/fill_large.h"

INLINE void fill_sliver(const Fill *fill, const Large *large) {
    const float slack = 1.0F / 1024; // in pixels. The spans are found in floats, and only name the candidates
    const Triangles *t = fill->triangles;
    int lane = fill->lane, left = ints_lane(&t->box.left, lane), top = ints_lane(&t->box.top, lane);
    int rows = ints_lane(&t->box.bottom, lane) - top;
    Floats last_column = floats_of((float)(ints_lane(&t->box.right, lane) - left - 1) / BLOCK_SIDE);
    int32_t value[3], step_x[3], step_y[3];
    Words values[3];
    for (int e = 0; e < 3; e++) {
        value[e] = ints_lane(&t->edges[e].value, lane);
        step_x[e] = ints_lane(&t->edges[e].step_x, lane);
        step_y[e] = ints_lane(&t->edges[e].step_y, lane);
        values[e] = (Words)(value[e] + lane_numbers() * step_y[e]);
    }
    int32_t spans[TILE_HEIGHT + LANES]; // row << 16 | first << 8 | last
    int count = 0;
    for (int row = 0; row < rows; row += LANES) {
        Floats from = floats_of(0), to = last_column; // in blocks, as Large has them
        for (int e = 0; e < 3; e++) {
            Floats at_left = floats_from_ints((Ints)values[e]);
            from = floats_max(from, at_left * floats_lane(&large->opens[e], lane));
            to = floats_min(to, at_left * floats_lane(&large->closes[e], lane) +
                                    floats_lane(&large->never_closes[e], lane));
            values[e] += (uint32_t)step_y[e] * LANES;
        }
        Floats first = floats_ceil(from * (float)BLOCK_SIDE - slack),
               last = floats_floor(to * (float)BLOCK_SIDE + slack);
        Mask open = floats_at_most(first, last) & mask_first(rows - row);
        Ints ends = ints_round(floats_select(open, first * 256.0F + last, floats_of(0)));
        count += ints_compress(spans + count, open, (row + lane_numbers()) << 16 | ends);
    }
    float start = floats_lane(&t->nearness, lane), slope_x = floats_lane(&t->slope_x, lane),
          slope_y = floats_lane(&t->slope_y, lane);
    float least = floats_lane(&t->least, lane), most = floats_lane(&t->most, lane),
          margin = floats_lane(&t->tie_margin, lane);
    for (int i = 0; i < count; i++) {
        int x = spans[i] >> 8 & 255, y = spans[i] >> 16;
        do {
            if (((value[0] + x * step_x[0] + y * step_y[0]) | (value[1] + x * step_x[1] + y * step_y[1]) |
                 (value[2] + x * step_x[2] + y * step_y[2])) < 0)
                continue;
            float nearness = start + (float)x * slope_x + (float)y * slope_y;
            nearness = nearness > least ? nearness : least;
            tile_plot(fill->tile, TILE_PLACE(left + x, top + y), nearness < most ? nearness : most, margin,
                      fill->id);
        } while (++x <= (spans[i] & 255));
    }
}
