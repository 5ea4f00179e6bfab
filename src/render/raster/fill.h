// The two fill loops: one lane for each tiny triangle, and blocks of 4 x 4 pixels for each larger one.
#pragma once

#include "render/raster/fragments.h"
#include "render/raster/setup.h"

INLINE Mask is_covered(Ints first, Ints second, Ints third) {
    return ints_less(ints_of(-1), first | second | third);
}

// Lanes that are not in use may hold anything, so their sums must be allowed to wrap around.
INLINE Ints step(Ints value, Ints by) { return (Ints)((Words)value + (Words)by); }

// All lanes visit the samples of their own boxes in step.
INLINE void fill_tiny(Fragments *fragments, const Triangles *t, Ints index) {
    const Edges *edges = t->edges;
    Ints row_values[3] = {edges[0].value, edges[1].value, edges[2].value};
    Floats row_nearness = t->nearness;
    Ints y = t->box.top;
    int count = fragments->count;
    Mask rows = t->tiny;
    do {
        Ints values[3] = {row_values[0], row_values[1], row_values[2]};
        Floats nearness = row_nearness;
        Ints x = t->box.left, row_place = (TILE_ROW_PLACE(y) << ID_SLOT_SHIFT) + index;
        Mask columns = rows;
        do {
            count = fragments_add(fragments, count, columns & is_covered(values[0], values[1], values[2]),
                                  row_place + (TILE_COLUMN_PLACE(x) << ID_SLOT_SHIFT),
                                  floats_min(floats_max(nearness, t->least), t->most));
            for (int e = 0; e < 3; e++) values[e] = step(values[e], edges[e].step_x);
            nearness += t->slope_x;
            x += 1;
            columns &= ints_less(x, t->box.right);
        } while (mask_any(columns));
        for (int e = 0; e < 3; e++) row_values[e] = step(row_values[e], edges[e].step_y);
        row_nearness += t->slope_y;
        y += 1;
        rows &= ints_less(y, t->box.bottom);
    } while (mask_any(rows));
    fragments->count = count;
}

// A region is 4 x 4 blocks, as a block is 4 x 4 pixels, so the same steps serve both at different scales.
enum { REGION_SIDE = BLOCK_SIDE * BLOCK_SIDE };

// One triangle's changes from a block's first sample to each of its sixteen.
typedef struct {
    Ints edges[3][BLOCK_VECTORS];
    Floats nearness[BLOCK_VECTORS];
    int32_t reach[3]; // the most that an edge's function gains within a block
} Stamp;

// A triangle's values at the first sample of each block of a region.
typedef struct {
    int32_t edges[3][BLOCK_PIXELS];
    float nearness[BLOCK_PIXELS];
} Region;

INLINE void stamp_create(Stamp *stamp, const Triangles *t, int lane) {
    for (int e = 0; e < 3; e++) {
        int32_t step_x = ints_lane(&t->edges[e].step_x, lane), step_y = ints_lane(&t->edges[e].step_y, lane);
        stamp->reach[e] = (BLOCK_SIDE - 1) * (int_max(step_x, 0) + int_max(step_y, 0));
        for (int part = 0; part < BLOCK_VECTORS; part++)
            stamp->edges[e][part] = pixels_x(part * LANES) * step_x + pixels_y(part * LANES) * step_y;
    }
    for (int part = 0; part < BLOCK_VECTORS; part++)
        stamp->nearness[part] = floats_from_ints(pixels_x(part * LANES)) * floats_lane(&t->slope_x, lane) +
                                floats_from_ints(pixels_y(part * LANES)) * floats_lane(&t->slope_y, lane);
}

// Returns a bit for each block that no edge rules out. (i, j) counts pixels from the triangle's box.
INLINE uint32_t region_create(Region *region, const Stamp *stamp, const Triangles *t, int lane, int i,
                              int j) {
    int32_t values[3];
    for (int e = 0; e < 3; e++)
        values[e] = ints_lane(&t->edges[e].value, lane) + i * ints_lane(&t->edges[e].step_x, lane) +
                    j * ints_lane(&t->edges[e].step_y, lane);
    float nearness = floats_lane(&t->nearness, lane) +
                     ((float)i * floats_lane(&t->slope_x, lane) + (float)j * floats_lane(&t->slope_y, lane));
    uint32_t blocks = 0;
    for (int part = 0; part < BLOCK_VECTORS; part++) {
        Ints best[3];
        for (int e = 0; e < 3; e++) {
            Ints first = stamp->edges[e][part] * BLOCK_SIDE + values[e];
            ints_store(region->edges[e] + part * LANES, first);
            best[e] = first + stamp->reach[e];
        }
        floats_store(region->nearness + part * LANES, stamp->nearness[part] * (float)BLOCK_SIDE + nearness);
        blocks |= mask_bits(is_covered(best[0], best[1], best[2])) << part * LANES;
    }
    return blocks;
}

// The bits of the blocks that begin within a region's first `width` by `height` pixels.
INLINE uint32_t blocks_within(int width, int height) {
    int columns = int_min((width + BLOCK_SIDE - 1) / BLOCK_SIDE, BLOCK_SIDE);
    int rows = int_min((height + BLOCK_SIDE - 1) / BLOCK_SIDE, BLOCK_SIDE);
    return ((1U << columns) - 1) * 0x1111 & ((1U << BLOCK_SIDE * rows) - 1);
}

INLINE void fill_larger(Tile *tile, bool has_floor, const Triangles *t, int lane, uint32_t rank, int32_t id) {
    Stamp stamp;
    stamp_create(&stamp, t, lane);
    int left = ints_lane(&t->box.left, lane), width = ints_lane(&t->box.right, lane) - left;
    int top = ints_lane(&t->box.top, lane), height = ints_lane(&t->box.bottom, lane) - top;
    Floats least = floats_of(floats_lane(&t->least, lane)), most = floats_of(floats_lane(&t->most, lane));
    for (int j = 0; j < height; j += REGION_SIDE)
        for (int i = 0; i < width; i += REGION_SIDE) {
            Region region;
            uint32_t blocks =
                region_create(&region, &stamp, t, lane, i, j) & blocks_within(width - i, height - j);
            int origin = (top + j) * TILE_WIDTH + (left + i) * BLOCK_SIDE;
            for (; blocks; blocks &= blocks - 1) {
                int block = lowest_bit(blocks);
                int place = origin + (block & 12) * TILE_WIDTH + (block & 3) * BLOCK_PIXELS;
                for (int part = 0; part < BLOCK_VECTORS; part++) {
                    Mask covered = is_covered(stamp.edges[0][part] + region.edges[0][block],
                                              stamp.edges[1][part] + region.edges[1][block],
                                              stamp.edges[2][part] + region.edges[2][block]);
                    Floats nearness = stamp.nearness[part] + region.nearness[block];
                    plot_vector(tile, has_floor, place + part * LANES, covered,
                                floats_min(floats_max(nearness, least), most), rank, ints_of(id));
                }
            }
        }
}
