#include "render/raster/points.h"

#include "render/raster/raster.h"
#include "render/raster/scatter.h"

// Squares up to this wide are scattered, and wider ones are filled by blocks.
enum { SMALL_SIDE = 2 };

// The pixels of a vector.
enum { VECTOR_ROWS = LANES < BLOCK_SIDE ? 1 : LANES / BLOCK_SIDE, VECTOR_COLUMNS = LANES / VECTOR_ROWS };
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

// Among overlapping points nobody can foresee whether a vector wins anything, so this does not ask.
INLINE void plot_blindly(Tile *tile, size_t place, Mask covered, Floats nearness, Ints id) {
    Floats old = floats_load(tile->nearness + place);
    Mask seen = covered & floats_less(old, nearness);
    // Not from `seen`, since the next point is often waiting for these pixels.
    floats_store(tile->nearness + place, floats_select(covered, floats_max(nearness, old), old));
    ints_store_where(tile->ids + place, seen, id);
}

// As fill_square(), for one plane without peeling.
INLINE void fill_large_point(Tile *tile, const Squares *squares, int lane, bool is_round, int32_t id) {
    float radius = floats_lane(&squares->size, lane) / 2;
    is_round &= 2 * radius > WIDEST_SQUARE;
    tile->has_discs |= is_round;
    int left = ints_lane(&squares->box.left, lane) & -BLOCK_SIDE,
        right = ints_lane(&squares->box.right, lane);
    int top = ints_lane(&squares->box.top, lane) & -VECTOR_ROWS,
        bottom = ints_lane(&squares->box.bottom, lane);
    Floats nearness = floats_of(floats_lane(&squares->nearness, lane)), limit = floats_of(radius * radius);
    Floats first_across = floats_from_ints(left + pixels_x(0)) - floats_lane(&squares->x, lane);
    Floats down = floats_from_ints(top + pixels_y(0)) - floats_lane(&squares->y, lane);
    for (int y = top; y < bottom; y += VECTOR_ROWS, down += (float)VECTOR_ROWS) {
        Floats across = first_across;
        for (int x = left; x < right; x += VECTOR_COLUMNS, across += (float)VECTOR_COLUMNS) {
            Floats square =
                is_round ? across * across + down * down : floats_max(across * across, down * down);
            plot_blindly(tile, (size_t)TILE_PLACE(x, y), floats_less(square, limit), nearness, ints_of(id));
        }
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

// A square of up to 4 by 4 pixels lies within two blocks side by side, and two above each other. Going
// through such a window whatever it covers costs less than the branches that would skip a part of it.
enum { WINDOW_SIDE = 2 * BLOCK_SIDE };
_Static_assert(WIDEST_SQUARE <= (int)BLOCK_SIDE, "a square must fit a window");

typedef struct {
    // A bit for each column of the window that it covers, in the lowest byte; those of the rows; its index.
    int32_t covers[CLUSTER_MAX_POINTS + LANES];
    int32_t corners[CLUSTER_MAX_POINTS + LANES]; // of the window: top << 16 | left
    float nearness[CLUSTER_MAX_POINTS + LANES];
    int count;
} Windows;

INLINE Ints bits_between(Ints first, Ints end) { return (ints_of(1) << end) - (ints_of(1) << first); }

// The windows are `rows` high, and stay within the tile.
INLINE void add_windows(Windows *windows, const Squares *squares, Mask mask, Ints index, int rows) {
    Boxes box = squares->box;
    Ints left = ints_min(box.left & -BLOCK_SIDE, ints_of(TILE_WIDTH - WINDOW_SIDE)),
         top = ints_min(box.top & -VECTOR_ROWS, ints_of(TILE_HEIGHT - rows));
    // The 15 keeps the shifts defined in the other lanes.
    Ints covers = bits_between((box.left - left) & 15, (box.right - left) & 15) |
                  (bits_between((box.top - top) & 15, (box.bottom - top) & 15) & 255) << 8;
    ints_compress(windows->covers + windows->count, mask, covers | index << 16);
    ints_compress(windows->corners + windows->count, mask, top << 16 | left);
    windows->count += ints_compress((int32_t *)(void *)(windows->nearness + windows->count), mask,
                                    floats_bits(squares->nearness));
}

INLINE void fill_windows(Tile *tile, const Windows *windows, int rows, int32_t first_id) {
    for (int i = 0, count = windows->count; i < count; i++) {
        Ints covers = ints_of(windows->covers[i]), id = (covers >> 16) + first_id;
        Floats nearness = floats_of(windows->nearness[i]);
        unsigned left = windows->corners[i] & 0xffff, top = (unsigned)windows->corners[i] >> 16;
#pragma GCC unroll 8
        for (int y = 0; y < rows; y += VECTOR_ROWS) {
            size_t row = TILE_ROW_PLACE(top + y) + left * BLOCK_SIDE;
#pragma GCC unroll 8
            for (int x = 0; x < WINDOW_SIDE; x += VECTOR_COLUMNS) {
                size_t place = row + TILE_COLUMN_PLACE(x);
                Ints needed = ints_of(1 << x) << (lane_numbers() & 3) | ints_of(256 << y)
                                                                            << (lane_numbers() >> 2);
                plot_blindly(tile, place, ints_equal(covers & needed, needed), nearness, id);
            }
        }
    }
}

// For one plane, without peeling. No square is higher than `side`.
INLINE void draw_in_windows(Tile *tile, uint32_t rank, const Cluster *cluster, int32_t first_id, int side) {
    const Draw *draw = draw_list_at(tile->frame->draws, rank);
    int rows = (side + 2 * (VECTOR_ROWS - 1)) / VECTOR_ROWS * VECTOR_ROWS;
    Windows windows; // large, and an initializer would clear it
    windows.count = 0;
    for (int first = 0; first < cluster->vertex_count; first += LANES) {
        lookahead_step(&tile->lookahead);
        Squares squares = squares_project(tile, draw, cluster, first);
        Mask large = squares.seen & floats_less(floats_of((float)side), squares.size);
        add_windows(&windows, &squares, mask_without(squares.seen, large), first + lane_numbers(), rows);
        for (uint32_t lanes = mask_bits(large); lanes; lanes &= lanes - 1)
            fill_large_point(tile, &squares, lowest_bit(lanes), draw->has_round_points,
                             first_id | (first + lowest_bit(lanes)));
    }
    fill_windows(tile, &windows, rows, first_id);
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
        float width = typical_width(tile, draw, cluster);
        if (width < 1.5F && draw_single_pixels(tile, draw, cluster, first_id)) return;
        if (width < 3.3F)
            draw_in_windows(tile, rank, cluster, first_id, 3);
        else
            draw_in_windows(tile, rank, cluster, first_id, WIDEST_SQUARE);
        return;
    }
    Scatter scatter;
    scatter.count = 0;
    for (int first = 0; first < cluster->vertex_count; first += LANES) {
        lookahead_step(&tile->lookahead);
        Squares squares = squares_project(tile, draw, cluster, first);
        Boxes box = squares.box;
        Ints index = first + lane_numbers(), side = ints_max(box.right - box.left, box.bottom - box.top);
        Mask large = squares.seen & ints_less(ints_of(SMALL_SIDE), side),
             small = mask_without(squares.seen, large);
        add_pixels(&scatter, small, box.left, box.top, index, squares.nearness);
        if (!mask_any(squares.seen & ints_less(ints_of(1), side))) continue;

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
