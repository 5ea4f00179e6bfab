#include "render/raster/points.h"

#include "render/raster/fragments.h"
#include "render/raster/raster.h"

// Squares up to this wide become fragments, and wider ones are filled by blocks.
enum { SMALL_SIDE = 2 };
_Static_assert(CLUSTER_MAX_POINTS *SMALL_SIDE *SMALL_SIDE <= MAX_FRAGMENTS, "a cluster's points must fit");

static void fill_square(Tile *tile, const Squares *squares, int lane, uint32_t rank, int32_t id) {
    int left = ints_lane(&squares->box.left, lane), right = ints_lane(&squares->box.right, lane);
    int top = ints_lane(&squares->box.top, lane), bottom = ints_lane(&squares->box.bottom, lane);
    Floats nearness = floats_of(floats_lane(&squares->nearness, lane));
    for (int block_y = top & -BLOCK_SIDE; block_y < bottom; block_y += BLOCK_SIDE)
        for (int block_x = left & -BLOCK_SIDE; block_x < right; block_x += BLOCK_SIDE)
            for (int part = 0; part < BLOCK_PIXELS; part += LANES) {
                Ints x = block_x + pixels_x(part), y = block_y + pixels_y(part);
                Mask covered =
                    ints_less(ints_of(-1), (x - left) | (right - 1 - x) | (y - top) | (bottom - 1 - y));
                plot_vector(tile, tile->has_floor, block_y * TILE_WIDTH + block_x * BLOCK_SIDE + part,
                            covered, nearness, rank, ints_of(id));
            }
}

INLINE void add_pixels(Fragments *fragments, Mask mask, Ints x, Ints y, Ints index, Floats nearness) {
    fragments->count = fragments_add(fragments, fragments->count, mask,
                                     (TILE_PLACE(x, y) << ID_SLOT_SHIFT) + index, nearness);
}

void KERNEL(raster_points)(Tile *tile, uint32_t rank, const Cluster *cluster) {
    const Draw *draw = draw_list_at(tile->frame->draws, rank);
    int32_t first_id = tile_add_slot(tile, rank, cluster);
    Fragments fragments;
    fragments.count = 0;
    for (int first = 0; first < cluster->vertex_count; first += LANES) {
        Squares squares = squares_project(tile, draw, cluster, first);
        Boxes box = squares.box;
        Ints index = first + lane_numbers(), side = ints_max(box.right - box.left, box.bottom - box.top);
        Mask large = squares.seen & ints_less(ints_of(SMALL_SIDE), side),
             small = mask_without(squares.seen, large);
        add_pixels(&fragments, small, box.left, box.top, index, squares.nearness);
        if (!mask_any(squares.seen & ints_less(ints_of(1), side))) continue;

        Mask wide = small & ints_less(box.left + 1, box.right),
             tall = small & ints_less(box.top + 1, box.bottom);
        add_pixels(&fragments, wide, box.left + 1, box.top, index, squares.nearness);
        add_pixels(&fragments, tall, box.left, box.top + 1, index, squares.nearness);
        add_pixels(&fragments, wide & tall, box.left + 1, box.top + 1, index, squares.nearness);
        for (uint32_t lanes = mask_bits(large); lanes; lanes &= lanes - 1)
            fill_square(tile, &squares, lowest_bit(lanes), rank, first_id | (first + lowest_bit(lanes)));
    }
    fragments_flush(&fragments, tile, rank, first_id);
}
