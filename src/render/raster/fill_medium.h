// Triangles within 16 x 16 pixels. All lanes first find out together which cells of that square their edges
// leave open, and then each triangle fills just those, with no set-up of its own.
//
// An edge function is linear, so over a cell it is greatest at one corner: the right one if it grows with x,
// and the lower one if it grows with y. A cell is open unless some edge is negative even there (the "trivial
// reject" corner of Abrash, Rasterization on Larrabee). Sixteen pixels make 4 x 8 cells, which is one word of
// bits for each lane.
#pragma once

#include "render/raster/fill.h"

// A cell is a block or half of one. Bit 4 * row + column stands for it.
enum { CELL_PIXELS = LANES > 8 ? 16 : 8, CELL_HEIGHT = CELL_PIXELS / BLOCK_SIDE };

typedef struct {
    Ints cells;
    Ints steps[3]; // each edge's step_x and step_y as a pair
    Ints origin;   // the place of the box's first pixel
} Medium;

INLINE void medium_set_up(Medium *m, const Triangles *t) {
    // Lanes that are not medium may hold anything, so sums must be allowed to wrap around.
    Words best[3], across[3], down[3];
    for (int e = 0; e < 3; e++) {
        const Edges *edge = &t->edges[e];
        best[e] = (Words)edge->value + (Words)ints_max(edge->step_x, ints_of(0)) * (BLOCK_SIDE - 1) +
                  (Words)ints_max(edge->step_y, ints_of(0)) * (CELL_HEIGHT - 1);
        across[e] = (Words)edge->step_x * BLOCK_SIDE;
        down[e] = (Words)edge->step_y * CELL_HEIGHT;
        m->steps[e] = (Ints)(((Words)edge->step_x & 0xffff) | (Words)edge->step_y << 16);
    }
    Ints width = t->box.right - t->box.left, height = t->box.bottom - t->box.top;
    // A bit for each of the box's columns of cells. The 7 keeps the shift defined in the other lanes.
    Ints columns = (ints_of(1) << ((width + (BLOCK_SIDE - 1)) >> 2 & 7)) - 1;
    Words cells = {0};
    Mask open = t->medium;
    for (int row = 0; mask_any(open); open &= ints_less(ints_of(++row * CELL_HEIGHT), height)) {
        Words values[3] = {best[0], best[1], best[2]}, ruled_out = {0};
        for (int column = 0; column < 4; column++) {
            // The sign bit of the three together is set if any is negative.
            ruled_out |= (values[0] | values[1] | values[2]) >> 31 << column;
            for (int e = 0; e < 3; e++) values[e] += across[e];
        }
        cells |= (Words)ints_select(open, columns & ~(Ints)ruled_out, ints_of(0)) << 4 * row;
        for (int e = 0; e < 3; e++) best[e] += down[e];
    }
    m->cells = (Ints)cells;
    m->origin = t->box.top * TILE_WIDTH + t->box.left * BLOCK_SIDE;
}

// The coordinates of a block's pixels, for blocks that begin at 0, 4, 8 and 12. With x in the lower half of a
// word and y in the upper, one pairs_dot() with an edge's steps gives x * step_x + y * step_y.
#define FOUR_TIMES(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define BLOCK_COLUMNS(x) FOUR_TIMES(x, (x) + 1, (x) + 2, (x) + 3)
#define BLOCK_ROWS(y, unit)                                                                   \
    FOUR_TIMES((y) * (unit)), FOUR_TIMES(((y) + 1) * (unit)), FOUR_TIMES(((y) + 2) * (unit)), \
        FOUR_TIMES(((y) + 3) * (unit))
#define SQUARE_COLUMNS BLOCK_COLUMNS(0), BLOCK_COLUMNS(4), BLOCK_COLUMNS(8), BLOCK_COLUMNS(12)
#define SQUARE_ROWS(unit) BLOCK_ROWS(0, unit), BLOCK_ROWS(4, unit), BLOCK_ROWS(8, unit), BLOCK_ROWS(12, unit)

static const struct {
    _Alignas(64) int32_t x[64], y_in_pair[64];
    float float_x[64], float_y[64];
} square = {{SQUARE_COLUMNS}, {SQUARE_ROWS(1 << 16)}, {SQUARE_COLUMNS}, {SQUARE_ROWS(1)}};

INLINE void fill_medium(Fill *fill, FillMode mode, const Medium *m) {
    const Triangles *t = fill->triangles;
    int lane = fill->lane;
    Ints values[3], steps[3];
    for (int e = 0; e < 3; e++) {
        values[e] = ints_of(ints_lane(&t->edges[e].value, lane));
        steps[e] = ints_of(ints_lane(&m->steps[e], lane));
    }
    float start = floats_lane(&t->nearness, lane), slope_x = floats_lane(&t->slope_x, lane),
          slope_y = floats_lane(&t->slope_y, lane);
    size_t origin = (size_t)ints_lane(&m->origin, lane);
    for (uint32_t cells = (uint32_t)ints_lane(&m->cells, lane); cells; cells &= cells - 1) {
        size_t cell = (size_t)lowest_bit(cells), across = cell % 4 * BLOCK_PIXELS,
               down = cell / 4 * CELL_PIXELS;
        size_t place =
            origin + across + down / BLOCK_PIXELS * (BLOCK_SIDE * TILE_WIDTH) + down % BLOCK_PIXELS;
        for (size_t part = 0; part < CELL_PIXELS; part += LANES) {
            Ints xy = ints_load(square.x + across + part) | ints_load(square.y_in_pair + down + part);
            const Ints edges[3] = {values[0] + pairs_dot(xy, steps[0]), values[1] + pairs_dot(xy, steps[1]),
                                   values[2] + pairs_dot(xy, steps[2])};
            Floats nearness = start + floats_load(square.float_x + across + part) * slope_x +
                              floats_load(square.float_y + down + part) * slope_y;
            fill_pixels(fill, mode, place + part, edges, nearness);
        }
    }
}
