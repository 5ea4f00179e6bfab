// Triangles within 32 x 32 pixels. All lanes first find out together which cells of that square their edges
// leave open, and then each triangle fills just those, with no set-up of its own.
//
// An edge function is linear, so over a cell it is greatest at one corner: the right one if it grows with x,
// and the lower one if it grows with y. A cell is open unless some edge is negative even there (the "trivial
// reject" corner of Abrash, Rasterization on Larrabee). Four rows of eight cells are one word of bits for
// each lane.
#pragma once

#include "render/raster/fill.h"

// A cell is a block or half of one. Bit CELL_COLUMNS * row + column stands for it.
enum { CELL_PIXELS = LANES > 8 ? 16 : 8, CELL_HEIGHT = CELL_PIXELS / BLOCK_SIDE };

enum {
    CELL_COLUMNS = MEDIUM_SIDE / BLOCK_SIDE,
    WORD_ROWS = 32 / CELL_COLUMNS,
    CELL_WORDS = MEDIUM_SIDE / CELL_HEIGHT / WORD_ROWS
};

typedef struct {
    Ints cells[CELL_WORDS];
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
    // A bit for each of the box's columns of cells. The 15 keeps the shift defined in the other lanes.
    Ints columns = (ints_of(1) << ((width + (BLOCK_SIDE - 1)) >> 2 & 15)) - 1;
    Mask open = t->medium;
    bool any_is_wide = mask_any(open & ints_less(ints_of(MEDIUM_SIDE / 2), width));
    for (int word = 0; word < CELL_WORDS; word++) m->cells[word] = ints_of(0);
    for (unsigned row = 0; mask_any(open); open &= ints_less(ints_of((int32_t)++row * CELL_HEIGHT), height)) {
        Words values[3] = {best[0], best[1], best[2]}, ruled_out = {0};
#pragma GCC unroll 8
        for (int column = 0; column < CELL_COLUMNS; column++) {
            if (column == CELL_COLUMNS / 2 && !any_is_wide) break;
            // The sign bit of the three together is set if any is negative.
            ruled_out |= (values[0] | values[1] | values[2]) >> 31 << column;
            for (int e = 0; e < 3; e++) values[e] += across[e];
        }
        m->cells[row / WORD_ROWS] |= (Ints)((Words)ints_select(open, columns & ~(Ints)ruled_out, ints_of(0))
                                            << row % WORD_ROWS * CELL_COLUMNS);
        for (int e = 0; e < 3; e++) best[e] += down[e];
    }
    m->origin = t->box.top * TILE_WIDTH + t->box.left * BLOCK_SIDE;
}

// The coordinates of a block's pixels, for blocks that begin at 0, 4, 8 and so on. With x in the lower half
// of a word and y in the upper, one pairs_dot() with an edge's steps gives x * step_x + y * step_y.
#define FOUR_TIMES(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define BLOCK_COLUMNS(x) FOUR_TIMES(x, (x) + 1, (x) + 2, (x) + 3)
#define BLOCK_ROWS(y, unit)                                                                   \
    FOUR_TIMES((y) * (unit)), FOUR_TIMES(((y) + 1) * (unit)), FOUR_TIMES(((y) + 2) * (unit)), \
        FOUR_TIMES(((y) + 3) * (unit))
#define HALF_COLUMNS(x) \
    BLOCK_COLUMNS(x), BLOCK_COLUMNS((x) + 4), BLOCK_COLUMNS((x) + 8), BLOCK_COLUMNS((x) + 12)
#define HALF_ROWS(y, unit) \
    BLOCK_ROWS(y, unit), BLOCK_ROWS((y) + 4, unit), BLOCK_ROWS((y) + 8, unit), BLOCK_ROWS((y) + 12, unit)
#define SQUARE_COLUMNS HALF_COLUMNS(0), HALF_COLUMNS(16)
#define SQUARE_ROWS(unit) HALF_ROWS(0, unit), HALF_ROWS(16, unit)

static const struct {
    _Alignas(64) int32_t x[MEDIUM_SIDE * BLOCK_SIDE], y_in_pair[MEDIUM_SIDE * BLOCK_SIDE];
    float float_x[MEDIUM_SIDE * BLOCK_SIDE], float_y[MEDIUM_SIDE * BLOCK_SIDE];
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
    for (size_t word = 0; word < CELL_WORDS; word += 2)
        for (uint64_t cells = (uint32_t)ints_lane(&m->cells[word], lane) |
                              (uint64_t)(uint32_t)ints_lane(&m->cells[word + 1], lane) << 32;
             cells; cells &= cells - 1) {
            size_t cell = 32 * word + (size_t)__builtin_ctzll(cells),
                   across = cell % CELL_COLUMNS * BLOCK_PIXELS, down = cell / CELL_COLUMNS * CELL_PIXELS;
            size_t place =
                origin + across + down / BLOCK_PIXELS * (BLOCK_SIDE * TILE_WIDTH) + down % BLOCK_PIXELS;
            for (size_t part = 0; part < CELL_PIXELS; part += LANES) {
                Ints xy = ints_load(square.x + across + part) | ints_load(square.y_in_pair + down + part);
                const Ints edges[3] = {values[0] + pairs_dot(xy, steps[0]),
                                       values[1] + pairs_dot(xy, steps[1]),
                                       values[2] + pairs_dot(xy, steps[2])};
                Floats nearness = start + floats_load(square.float_x + across + part) * slope_x +
                                  floats_load(square.float_y + down + part) * slope_y;
                fill_pixels(fill, mode, place + part, edges, nearness);
            }
        }
}
