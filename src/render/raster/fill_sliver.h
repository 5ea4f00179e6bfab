// Triangles that are long and thinner than a pixel, as the sides of rods and pipes are. One crosses dozens of
// blocks and covers a pixel in few of them. So here a lane is first a row: the edges give each row's span at
// once, and most spans hold no sample. Then a lane is one of the pixels that remain, of any of the triangles.
#pragma once

#include "base/scalar.h"
#include "render/raster/fill_large.h"

enum { SLIVER_PIXELS = 512 };

// Pixels that wait for the exact test.
typedef struct {
    Tile *tile;
    const Triangles *triangles;
    const Ints *ids;
    int32_t
        pixels[SLIVER_PIXELS + 2 * LANES]; // the triangle's lane << 16 | row << 8 | column, within its box
    int count;
} Slivers;

// Each lane takes a value from the lane of its triangle. `vector` is not among the last of the Triangles, as
// a narrow one is read beyond its end.
INLINE Ints ints_of_triangle(const void *vector, Ints lanes) { return ints_pick(vector, lanes); }
INLINE Floats floats_of_triangle(const void *vector, Ints lanes) {
    return floats_from_bits(ints_pick(vector, lanes));
}

static __attribute__((noinline, unused)) void slivers_plot(Slivers *slivers) {
    const Triangles *t = slivers->triangles;
    int32_t places[SLIVER_PIXELS + 2 * LANES];   // the lane is above them
    int32_t nearness[SLIVER_PIXELS + 2 * LANES]; // as bits
    int count = 0;
    ints_store(slivers->pixels + slivers->count, ints_of(slivers->pixels[0]));
    for (int first = 0, end = slivers->count; first < end; first += LANES) {
        Ints words = ints_load(slivers->pixels + first), lanes = words >> 16, x = words & 255,
             y = words >> 8 & 255, edges[3];
        for (int e = 0; e < 3; e++)
            edges[e] = ints_of_triangle(&t->edges[e].value, lanes) +
                       x * ints_of_triangle(&t->edges[e].step_x, lanes) +
                       y * ints_of_triangle(&t->edges[e].step_y, lanes);
        Mask covered = is_covered(edges[0], edges[1], edges[2]) & mask_first(end - first);
        Floats own = floats_of_triangle(&t->nearness, lanes) +
                     floats_from_ints(x) * floats_of_triangle(&t->slope_x, lanes) +
                     floats_from_ints(y) * floats_of_triangle(&t->slope_y, lanes);
        own = floats_min(floats_max(own, floats_of_triangle(&t->least, lanes)),
                         floats_of_triangle(&t->most, lanes));
        x += ints_of_triangle(&t->box.left, lanes);
        y += ints_of_triangle(&t->box.top, lanes);
        ints_compress(places + count, covered, TILE_PLACE(x, y) | lanes << 16);
        count += ints_compress(nearness + count, covered, floats_bits(own));
    }
    Tile *tile = slivers->tile;
    const Ints *ids = slivers->ids;
    for (int i = 0; i < count; i++) {
        int lane = places[i] >> 16;
        tile_plot(tile, places[i] & 0xffff, SCALAR_AT(float, nearness + i), floats_lane(&t->tie_margin, lane),
                  ints_lane(ids, lane));
    }
    slivers->count = 0;
}

INLINE void slivers_add(Slivers *slivers, const Large *large, int lane) {
    const float slack = 1.0F / 1024; // in pixels. The spans are found in floats, and only name the candidates
    const Triangles *t = slivers->triangles;
    int rows = ints_lane(&t->box.bottom, lane) - ints_lane(&t->box.top, lane);
    Floats last_column =
        floats_of((float)(ints_lane(&t->box.right, lane) - ints_lane(&t->box.left, lane) - 1) / BLOCK_SIDE);
    Words values[3];
    uint32_t strides[3];
    for (int e = 0; e < 3; e++) {
        int32_t step_y = ints_lane(&t->edges[e].step_y, lane);
        values[e] = (Words)(ints_lane(&t->edges[e].value, lane) + lane_numbers() * step_y);
        strides[e] = (uint32_t)step_y * LANES;
    }
    // Two loops, so that the second's branch need not wait for the first's arithmetic.
    Ints firsts[TILE_HEIGHT / LANES], ends[TILE_HEIGHT / LANES], longest = ints_of(0);
    int vectors = (rows + LANES - 1) / LANES;
    for (int i = 0; i < vectors; i++) {
        Floats from = floats_of(0), to = last_column; // in blocks, as Large has them
        for (int e = 0; e < 3; e++) {
            Floats at_left = floats_from_ints((Ints)values[e]);
            from = floats_max(from, at_left * floats_lane(&large->opens[e], lane));
            to = floats_min(to, at_left * floats_lane(&large->closes[e], lane) +
                                    floats_lane(&large->never_closes[e], lane));
            values[e] += strides[e];
        }
        firsts[i] = ints_round(floats_min(from * (float)BLOCK_SIDE + (0.5F - slack), floats_of(TILE_WIDTH)));
        ends[i] =
            ints_select(mask_first(rows - i * LANES),
                        ints_round(floats_positive(to * (float)BLOCK_SIDE + (0.5F + slack))), ints_of(0));
        longest = ints_max(longest, ends[i] - firsts[i]);
    }
    int step = 0;
    do {
        if (slivers->count > SLIVER_PIXELS - TILE_HEIGHT) slivers_plot(slivers);
        int count = slivers->count;
        for (int i = 0; i < vectors; i++)
            count += ints_compress(slivers->pixels + count, ints_less(firsts[i] + step, ends[i]),
                                   (lane * 256 + i * LANES + lane_numbers()) << 8 | (firsts[i] + step));
        slivers->count = count;
    } while (mask_any(ints_less(ints_of(++step), longest)));
}
