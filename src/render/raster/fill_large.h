// Large triangles, and long thin ones. Each row of blocks has one run that the edges leave open. The runs
// are strung into one list, so that the loop over the blocks has no branch to mispredict.
#pragma once

#include "render/raster/fill.h"

// Where each edge crosses a row: with v as its best value in the row's first block, blocks from v * opens
// up to v * closes + never_closes may be covered.
typedef struct {
    Floats opens[3], closes[3], never_closes[3];
    Ints reach[3]; // the most that an edge's function gains within a block
} Large;

INLINE void large_set_up(Large *large, const Triangles *t) {
    for (int e = 0; e < 3; e++) {
        const Edges *edge = &t->edges[e];
        large->reach[e] =
            (ints_max(edge->step_x, ints_of(0)) + ints_max(edge->step_y, ints_of(0))) * (BLOCK_SIDE - 1);
        // A level edge counts as one that rises very slowly.
        Floats per_block = -1.0F / (floats_from_ints(edge->step_x * BLOCK_SIDE) + 0x1p-24F);
        Mask falls = ints_less(edge->step_x, ints_of(0));
        large->opens[e] = floats_select(falls, floats_of(0), per_block);
        large->closes[e] = floats_select(falls, per_block, floats_of(0));
        large->never_closes[e] = floats_select(falls, floats_of(0), floats_of(TILE_WIDTH));
    }
}

// A triangle's values at the first sample of each block that it may cover.
enum { MAX_BLOCKS = TILE_PIXELS / BLOCK_PIXELS + LANES, MAX_ROWS = TILE_HEIGHT / BLOCK_SIDE };
typedef struct {
    int32_t places[MAX_BLOCKS], edges[3][MAX_BLOCKS];
    float nearness[MAX_BLOCKS];
    int count;
} BlockList;

// The run of blocks in each row, counted from the triangle's box.
typedef struct {
    int32_t first[MAX_ROWS], length[MAX_ROWS];
    int32_t edges[3][MAX_ROWS]; // at the first block
} Runs;

INLINE void find_runs(Runs *runs, const Triangles *t, const Large *large, int lane, int rows) {
    const float slack = 1.0F / 1024; // for rounding, in blocks
    int last_column = (ints_lane(&t->box.right, lane) - ints_lane(&t->box.left, lane) - 1) / BLOCK_SIDE;
    for (int row = 0; row < rows; row += LANES) {
        Floats from = floats_of(0), to = floats_of((float)last_column);
        Ints values[3];
        for (int e = 0; e < 3; e++) {
            values[e] = ints_lane(&t->edges[e].value, lane) +
                        (row + lane_numbers()) * (ints_lane(&t->edges[e].step_y, lane) * BLOCK_SIDE);
            Floats best = floats_from_ints(values[e] + ints_lane(&large->reach[e], lane));
            from = floats_max(from, best * floats_lane(&large->opens[e], lane));
            to = floats_min(to, best * floats_lane(&large->closes[e], lane) +
                                    floats_lane(&large->never_closes[e], lane));
        }
        Ints first = ints_round(floats_min(from, floats_of(TILE_WIDTH / (float)BLOCK_SIDE)) + (0.5F - slack));
        Ints end = ints_round(floats_positive(to + (0.5F + slack)));
        ints_store(runs->first + row, first);
        ints_store(runs->length + row, ints_max(end - first, ints_of(0)));
        for (int e = 0; e < 3; e++)
            ints_store(runs->edges[e] + row,
                       values[e] + first * (ints_lane(&t->edges[e].step_x, lane) * BLOCK_SIDE));
    }
}

INLINE void list_blocks(BlockList *list, const Triangles *t, const Large *large, int lane) {
    int top = ints_lane(&t->box.top, lane),
        rows = (ints_lane(&t->box.bottom, lane) - top + BLOCK_SIDE - 1) / BLOCK_SIDE;
    Runs runs;
    find_runs(&runs, t, large, lane, rows);

    // A vector may reach beyond the tile, where the sums must be allowed to wrap around.
    Words offsets[3];
    uint32_t strides[3];
    for (int e = 0; e < 3; e++) {
        strides[e] = (uint32_t)ints_lane(&t->edges[e].step_x, lane) * BLOCK_SIDE;
        offsets[e] = (Words)lane_numbers() * strides[e];
    }
    float slope_x = floats_lane(&t->slope_x, lane) * BLOCK_SIDE,
          slope_y = floats_lane(&t->slope_y, lane) * BLOCK_SIDE;
    Floats row_nearness = floats_of(floats_lane(&t->nearness, lane));
    Ints row_place = ints_of(top * TILE_WIDTH + ints_lane(&t->box.left, lane) * BLOCK_SIDE);
    int count = 0;
    for (int row = 0; row < rows; row++) {
        Ints columns = runs.first[row] + lane_numbers();
        Words values[3];
        for (int e = 0; e < 3; e++) values[e] = offsets[e] + (uint32_t)runs.edges[e][row];
        for (int at = count;; at += LANES) {
            ints_store(list->places + at, row_place + columns * BLOCK_PIXELS);
            floats_store(list->nearness + at, row_nearness + floats_from_ints(columns) * slope_x);
            for (int e = 0; e < 3; e++) ints_store(list->edges[e] + at, (Ints)values[e]);
            if (at + LANES >= count + runs.length[row]) break;
            columns += LANES;
            for (int e = 0; e < 3; e++) values[e] += strides[e] * LANES;
        }
        count += runs.length[row];
        row_nearness += slope_y;
        row_place += BLOCK_SIDE * TILE_WIDTH;
    }
    list->count = count;
}

INLINE void fill_large(Fill *fill, FillMode mode, const Large *large) {
    const Triangles *t = fill->triangles;
    int lane = fill->lane;
    BlockList list;
    list_blocks(&list, t, large, lane);
    // The changes from a block's first sample to each of its sixteen.
    Ints edges[3][BLOCK_VECTORS];
    Floats slopes[BLOCK_VECTORS];
    for (int part = 0; part < BLOCK_VECTORS; part++) {
        Ints x = pixels_x(part * LANES), y = pixels_y(part * LANES);
        for (int e = 0; e < 3; e++)
            edges[e][part] =
                x * ints_lane(&t->edges[e].step_x, lane) + y * ints_lane(&t->edges[e].step_y, lane);
        slopes[part] = floats_from_ints(x) * floats_lane(&t->slope_x, lane) +
                       floats_from_ints(y) * floats_lane(&t->slope_y, lane);
    }
    for (int i = 0, count = list.count; i < count; i++) {
        if (fill_is_multisampled(mode) && fill->count > MAX_CANDIDATES - BLOCK_VECTORS)
            fill_flush(fill, mode);
        for (size_t part = 0; part < BLOCK_VECTORS; part++) {
            const Ints values[3] = {edges[0][part] + list.edges[0][i], edges[1][part] + list.edges[1][i],
                                    edges[2][part] + list.edges[2][i]};
            fill_pixels(fill, mode, (size_t)list.places[i] + part * LANES, values,
                        slopes[part] + list.nearness[i]);
        }
    }
}
