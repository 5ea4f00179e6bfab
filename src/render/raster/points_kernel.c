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
                plot_vector(tile, tile->peel.active, block_y * TILE_WIDTH + block_x * BLOCK_SIDE + part,
                            covered, nearness, rank, ints_of(id));
            }
}

INLINE void add_pixels(Fragments *fragments, Mask mask, Ints x, Ints y, Ints index, Floats nearness) {
    fragments->count = fragments_add(fragments, fragments->count, mask,
                                     (TILE_PLACE(x, y) << ID_SLOT_SHIFT) + index, nearness);
}

// A dense cloud has many points for each pixel, and they get the shortest way. Returns false, having drawn
// nothing, if some point is wider than a pixel. Of points that coincide, here the last is seen.
static bool draw_single_pixels(Tile *tile, const Draw *draw, const Cluster *cluster, int32_t first_id) {
    const Lens lens = tile->lens;
    int count = cluster->vertex_count;
    Projected projected[CLUSTER_MAX_POINTS / LANES];
    Floats nearest = floats_of(0);
    for (int first = 0; first < count; first += LANES) {
        lookahead_step(&tile->lookahead);
        Vectors point = vertices_in_view(draw, cluster, first);
        Projected p = project(&lens, point);
        // Nearness 0 wins no depth test.
        p.nearness = floats_select(floats_at_most(floats_of(lens.near), point.z), floats_positive(p.nearness),
                                   floats_of(0));
        nearest = floats_max(nearest, p.nearness);
        projected[first / LANES] = p;
    }
    if (mask_any(floats_at_most(floats_of(1.5F), squares_width(&lens, draw, cluster, nearest)))) return false;

    int32_t places[CLUSTER_MAX_POINTS], offers[CLUSTER_MAX_POINTS];
    float last_x = (float)(tile->width - 1), last_y = (float)(tile->height - 1);
    for (int first = 0; first < count; first += LANES) {
        lookahead_step(&tile->lookahead);
        Projected p = projected[first / LANES];
        Floats x = squares_start(p.x, tile->sample_x, floats_of(1)),
               y = squares_start(p.y, tile->sample_y, floats_of(1));
        Floats inner_x = floats_clamp(x, 0, last_x), inner_y = floats_clamp(y, 0, last_y);
        Mask inside = floats_at_most(floats_abs(x - inner_x) + floats_abs(y - inner_y), floats_of(0));
        Ints column = ints_round(inner_x), row = ints_round(inner_y);
        ints_store(places + first, TILE_PLACE(column, row));
        ints_store(offers + first, ints_select(inside, floats_bits(p.nearness), ints_of(0)));
    }
    // The depth test alone is one maximum, with no branch to mispredict. Then the few winners are looked for.
    for (int i = 0; i < count; i++) {
        int32_t best;
        memcpy(&best, &tile->nearness[places[i]], sizeof best);
        best = int_max(best, offers[i]);
        memcpy(&tile->nearness[places[i]], &best, sizeof best);
    }
    int32_t winners[CLUSTER_MAX_POINTS + LANES];
    int winner_count = 0;
    for (int first = 0; first < count; first += LANES) {
        int32_t best[LANES];
        for (int lane = 0; lane < LANES; lane++)
            memcpy(&best[lane], &tile->nearness[places[first + lane]], sizeof *best);
        Ints offer = ints_load(offers + first);
        Mask won = ints_equal(ints_from_lanes(best), offer) & ints_less(ints_of(0), offer) &
                   mask_first(count - first);
        winner_count += ints_compress(winners + winner_count, won, first + lane_numbers());
    }
    for (int i = 0; i < winner_count; i++) tile->ids[places[winners[i]]] = first_id + winners[i];
    return true;
}

void KERNEL(raster_points)(Tile *tile, uint32_t rank, const Cluster *cluster) {
    const Draw *draw = draw_list_at(tile->frame->draws, rank);
    int32_t first_id = tile_add_slot(tile, rank, cluster);
    if (!tile->peel.active && draw_single_pixels(tile, draw, cluster, first_id)) return;
    Fragments fragments;
    fragments.count = 0;
    for (int first = 0; first < cluster->vertex_count; first += LANES) {
        lookahead_step(&tile->lookahead);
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
