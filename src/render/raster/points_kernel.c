#include "render/raster/points.h"

#include "render/raster/raster.h"
#include "render/raster/scatter.h"

// Squares up to this wide are scattered, and wider ones are filled by blocks.
enum { SMALL_SIDE = 2 };

_Static_assert(CLUSTER_MAX_POINTS *SMALL_SIDE *SMALL_SIDE <= SCATTER_CAPACITY, "a cluster's points must fit");

static void fill_square(Tile *tile, const Squares *squares, int lane, bool is_round, uint32_t rank,
                        int32_t id) {
    float middle_x = floats_lane(&squares->x, lane), middle_y = floats_lane(&squares->y, lane);
    float radius = floats_lane(&squares->size, lane) / 2;
    is_round &= 2 * radius > WIDEST_SQUARE;
    tile->has_discs |= is_round;
    int left = ints_lane(&squares->box.left, lane), right = ints_lane(&squares->box.right, lane);
    int top = ints_lane(&squares->box.top, lane), bottom = ints_lane(&squares->box.bottom, lane);
    Floats nearness = floats_of(floats_lane(&squares->nearness, lane));
    for (int block_y = top & -BLOCK_SIDE; block_y < bottom; block_y += BLOCK_SIDE)
        for (int block_x = left & -BLOCK_SIDE; block_x < right; block_x += BLOCK_SIDE)
            for (int part = 0; part < BLOCK_PIXELS; part += LANES) {
                Ints x = block_x + pixels_x(part), y = block_y + pixels_y(part);
                Mask covered =
                    ints_less(ints_of(-1), (x - left) | (right - 1 - x) | (y - top) | (bottom - 1 - y));
                if (is_round) {
                    Floats across = floats_from_ints(x) - middle_x, down = floats_from_ints(y) - middle_y;
                    covered &= floats_less(across * across + down * down, floats_of(radius * radius));
                }
                int place = block_y * TILE_WIDTH + block_x * BLOCK_SIDE + part;
                if (tile->peel.active) covered &= pixels_beyond_peel(tile, place, nearness, rank);
                if (tile->plane_count > 1) planes_split(tile, (size_t)place);
                for (int plane = 0; plane < tile->plane_count; plane++)
                    plot_vector(tile, place + plane * PLANE_STRIDE, covered, nearness, 0, id);
            }
}

INLINE void add_pixels(Scatter *scatter, Mask mask, Ints x, Ints y, Ints index, Floats nearness) {
    scatter->count =
        scatter_add(scatter, scatter->count, mask, (TILE_PLACE(x, y) << ID_SLOT_SHIFT) + index, nearness);
}

// The pixel and the nearness of each of a cluster's points, with a margin at either end.
enum { RIVALS = 2, MARGIN = CLUSTER_ROW };
typedef struct {
    _Alignas(64) int32_t places[CLUSTER_MAX_POINTS + 2 * MARGIN];
    float nearness[CLUSTER_MAX_POINTS + 2 * MARGIN];
} Offers;

// Points that follow each other are neighbours, and often share a pixel. Testing them in turn would make each
// wait for the last, so those that a neighbour hides are dropped first, a vector at a time.
INLINE int drop_outdone(Offers *all, int count, int32_t *kept) {
    int kept_count = 0;
    for (int first = 0; first < count; first += LANES) {
        const int32_t *places = all->places + MARGIN + first;
        const float *nearness = all->nearness + MARGIN + first;
        Mask stays = mask_first(count - first) & shows_something(floats_load(nearness));
        for (int i = -RIVALS; i <= RIVALS; i++)
            if (i != 0)
                stays =
                    mask_without(stays, ints_equal(ints_load(places), ints_load(places + i)) &
                                            floats_less(floats_load(nearness), floats_load(nearness + i)));
        kept_count += ints_compress(kept + kept_count, stays, first + lane_numbers());
    }
    return kept_count;
}

// The depth test has no branch to mispredict.
INLINE void plot_offers(Tile *tile, Offers *all, int count, int32_t first_id) {
    int32_t kept[CLUSTER_MAX_POINTS + LANES];
    for (int i = 0, kept_count = drop_outdone(all, count, kept); i < kept_count; i++) {
        size_t index = (size_t)kept[i], place = (size_t)all->places[MARGIN + index];
        float old = tile->nearness[place], offer = all->nearness[MARGIN + index];
        int32_t loses = -(int32_t)(old > offer);
        tile->nearness[place] = offer > old ? offer : old;
        tile->ids[place] = (tile->ids[place] & loses) | ((first_id + kept[i]) & ~loses);
    }
}

// A dense cloud has many points for each pixel, and they get the shortest way. Returns false, having drawn
// nothing, if some point is wider than a pixel. Of points that coincide, here the last is seen.
static bool draw_single_pixels(Tile *tile, const Draw *draw, const Cluster *cluster, int32_t first_id) {
    const Lens lens = tile->lens;
    int count = cluster->vertex_count;
    Projected projected[CLUSTER_MAX_POINTS / LANES];
    Floats nearest = floats_of(NEARNESS_NONE);
    for (int first = 0; first < count; first += LANES) {
        lookahead_step(&tile->lookahead);
        Vectors point = vertices_in_view(draw, cluster, first);
        Projected p = project(&lens, point);
        p.nearness = floats_select(floats_at_most(floats_of(lens.near), point.z), p.nearness,
                                   floats_of(NEARNESS_NONE));
        nearest = floats_max(nearest, p.nearness);
        projected[first / LANES] = p;
    }
    if (mask_any(floats_at_most(floats_of(1.5F), squares_width(&lens, draw, cluster, nearest)))) return false;

    Offers all; // large, and an initializer would clear it
    int32_t *places = all.places + MARGIN;
    float *offers = all.nearness + MARGIN;
    for (int i = 0; i < RIVALS; i++)
        offers[-1 - i] = offers[(count + LANES - 1) / LANES * LANES + i] = NEARNESS_NONE;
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
        floats_store(offers + first, floats_select(inside, p.nearness, floats_of(NEARNESS_NONE)));
    }
    plot_offers(tile, &all, count, first_id);
    return true;
}

// Of the first point, which says what the cluster's are like.
INLINE float typical_width(const Tile *tile, const Draw *draw, const Cluster *cluster) {
    if (draw->spacing_scale == 0) return draw->point_size;
    Floats widths = squares_width(&tile->lens, draw, cluster,
                                  project(&tile->lens, vertices_in_view(draw, cluster, 0)).nearness);
    return floats_lane(&widths, 0);
}

void KERNEL(raster_points)(Tile *tile, uint32_t rank, const Cluster *cluster) {
    const Draw *draw = draw_list_at(tile->frame->draws, rank);
    int32_t first_id = tile_add_slot(tile, rank, cluster);
    if (!tile->peel.active && tile->plane_count == 1) {
        if (typical_width(tile, draw, cluster) >= 1.5F || !draw_single_pixels(tile, draw, cluster, first_id))
            KERNEL(raster_wide_points)(tile, draw, cluster, first_id);
        return;
    }
    Scatter scatter;
    scatter.count = 0;
    for (int first = 0; first < cluster->vertex_count; first += LANES) {
        lookahead_step(&tile->lookahead);
        Squares squares = squares_project(tile, draw, cluster, first);
        Boxes box = squares.box;
        Ints index = first + lane_numbers();
        Mask large = squares.seen & floats_less(floats_of(SMALL_SIDE), squares.size),
             small = mask_without(squares.seen, large);
        add_pixels(&scatter, small, box.left, box.top, index, squares.nearness);
        if (!mask_any(squares.seen & floats_less(floats_of(1), squares.size))) continue;

        Mask wide = small & ints_less(box.left + 1, box.right),
             tall = small & ints_less(box.top + 1, box.bottom);
        add_pixels(&scatter, wide, box.left + 1, box.top, index, squares.nearness);
        add_pixels(&scatter, tall, box.left, box.top + 1, index, squares.nearness);
        add_pixels(&scatter, wide & tall, box.left + 1, box.top + 1, index, squares.nearness);
        for (uint32_t lanes = mask_bits(large); lanes; lanes &= lanes - 1)
            fill_square(tile, &squares, lowest_bit(lanes), draw->has_round_points, rank,
                        first_id | (first + lowest_bit(lanes)));
    }
    for (int plane = 0; plane < tile->plane_count; plane++)
        scatter_plot(&scatter, tile, plane, 0, rank, first_id);
}
