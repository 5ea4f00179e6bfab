// Points that are several pixels wide, for one plane without peeling. Most of a moving view of a survey is
// these. They overlap many times over, so all that counts is to touch few blocks, and to mispredict nothing.
#include "render/raster/points.h"

#include "render/raster/raster.h"

// The pixels of a vector.
enum { VECTOR_ROWS = LANES < BLOCK_SIDE ? 1 : LANES / BLOCK_SIDE, VECTOR_COLUMNS = LANES / VECTOR_ROWS };

// Among overlapping points nobody can foresee whether a vector wins anything, so this does not ask.
INLINE void plot_blindly(Tile *tile, size_t place, Mask covered, Floats nearness, Ints id) {
    // The next point is often waiting for these pixels, so they take one step from the load to the store.
    Floats old = floats_load(tile->nearness + place),
           offer = floats_select(covered, nearness, floats_of(NEARNESS_NONE));
    floats_store(tile->nearness + place, floats_max(offer, old));
    ints_store_where(tile->ids + place, floats_less(old, offer), id);
}

// Of a cluster's points, as squares_project() has them. Each step has a short loop of its own, so that the
// processor can work on several vectors at once.
typedef struct {
    _Alignas(64) int32_t left[CLUSTER_MAX_POINTS], top[CLUSTER_MAX_POINTS], size[CLUSTER_MAX_POINTS];
    float nearness[CLUSTER_MAX_POINTS];
} Spots;

// Those that cannot be projected are put far to the left.
INLINE void find_spots(Tile *tile, const Draw *draw, const Cluster *cluster, Spots *restrict spots) {
    const Lens lens = tile->lens;
    int count = cluster->vertex_count;
    Floats xs[CLUSTER_MAX_POINTS / LANES], ys[CLUSTER_MAX_POINTS / LANES];
    for (int first = 0; first < count; first += LANES) {
        lookahead_step(&tile->lookahead);
        Vectors point = vertices_in_view(draw, cluster, first);
        Projected p = project(&lens, point);
        Mask seen = is_projectable(&lens, point, p) & mask_first(count - first);
        xs[first / LANES] = floats_select(seen, p.x, floats_of(-GUARD_BAND));
        ys[first / LANES] = floats_select(seen, p.y, floats_of(0));
        floats_store(spots->nearness + first, p.nearness);
    }
    for (int first = 0; first < count; first += LANES) {
        Floats size =
            floats_floor(squares_width(&lens, draw, cluster, floats_load(spots->nearness + first)) + 0.5F);
        ints_store(spots->size + first, ints_round(size));
        ints_store(spots->left + first, ints_round(squares_start(xs[first / LANES], tile->sample_x, size)));
        ints_store(spots->top + first, ints_round(squares_start(ys[first / LANES], tile->sample_y, size)));
    }
}

// For one that is too wide for a stamp.
INLINE void fill_large_point(Tile *tile, const Spots *spots, int point, bool is_round, int32_t id) {
    int size = spots->size[point], own_left = spots->left[point], own_top = spots->top[point];
    int left = int_max(own_left, 0) & -BLOCK_SIDE, right = int_min(own_left + size, tile->width);
    int top = int_max(own_top, 0) & -VECTOR_ROWS, bottom = int_min(own_top + size, tile->height);
    float radius = (float)size / 2;
    Floats nearness = floats_of(spots->nearness[point]), limit = floats_of(radius * radius);
    Floats first_across = floats_from_ints(left - own_left + pixels_x(0)) - (radius - 0.5F);
    Floats down = floats_from_ints(top - own_top + pixels_y(0)) - (radius - 0.5F);
    for (int y = top; y < bottom; y += VECTOR_ROWS, down += (float)VECTOR_ROWS) {
        Floats across = first_across;
        for (int x = left; x < right; x += VECTOR_COLUMNS, across += (float)VECTOR_COLUMNS) {
            Floats square =
                is_round ? across * across + down * down : floats_max(across * across, down * down);
            plot_blindly(tile, (size_t)TILE_PLACE(x, y), floats_less(square, limit), nearness, ints_of(id));
        }
    }
}

// A point's window is the blocks that it reaches. Points are drawn by the shapes of their windows, each shape
// in a loop of its own, whose length is fixed.
enum { MOST_BLOCKS = 3, SHAPE_LARGE = MOST_BLOCKS * MOST_BLOCKS };
_Static_assert(WIDEST_STAMP + STAMP_LEAD <= MOST_BLOCKS * BLOCK_SIDE, "a stamp must fit a window");

// For each of a cluster's points.
typedef struct {
    _Alignas(64) int32_t shapes[CLUSTER_MAX_POINTS]; // the bit of its shape; none if it misses the tile
    int32_t places[CLUSTER_MAX_POINTS];              // of the window's first block
    int32_t stamps[CLUSTER_MAX_POINTS];              // where that block is among the covers
    int32_t ids[CLUSTER_MAX_POINTS];
} Windows;

// Returns the bits of all their shapes.
INLINE Ints find_windows(Tile *tile, const Spots *spots, int count, int32_t first_id, bool is_round,
                         Windows *restrict windows) {
    Ints all_shapes = ints_of(0), widest = ints_of(0), last_x = ints_of(tile->width - 1),
         last_y = ints_of(tile->height - 1);
    for (int first = 0; first < count; first += LANES) {
        Ints own_left = ints_load(spots->left + first), own_top = ints_load(spots->top + first),
             reach = ints_load(spots->size + first) - 1;
        Ints left = ints_max(own_left, ints_of(0)), right = ints_min(own_left + reach, last_x);
        Ints top = ints_max(own_top, ints_of(0)), bottom = ints_min(own_top + reach, last_y);
        Mask seen = ints_less(ints_of(-1), (right - left) | (bottom - top));
        left &= -BLOCK_SIDE, top &= -BLOCK_SIDE;
        Ints shape =
            ints_select(seen & ints_less(reach, ints_of(WIDEST_STAMP)),
                        ((right - left) >> 2) + ((bottom - top) >> 2) * MOST_BLOCKS, ints_of(SHAPE_LARGE));
        Ints shapes = ints_select(seen, ints_of(1) << shape, ints_of(0));
        all_shapes |= shapes;
        widest = ints_select(seen, ints_max(widest, reach), widest);
        ints_store(windows->shapes + first, shapes);
        ints_store(windows->places + first, top * TILE_WIDTH + left * BLOCK_SIDE);
        ints_store(windows->stamps + first, reach * STAMP_AREA + (top - own_top + STAMP_LEAD) * STAMP_SIDE +
                                                left - own_left + STAMP_LEAD);
        ints_store(windows->ids + first, first_id + first + lane_numbers());
    }
    tile->has_discs |= is_round && mask_any(ints_less(ints_of(WIDEST_SQUARE - 1), widest));
    return all_shapes;
}

INLINE int list_shape(const Windows *windows, int count, int shape, int32_t *points) {
    int found = 0;
    for (int first = 0; first < count; first += LANES)
        found +=
            ints_compress(points + found, ints_equal(ints_load(windows->shapes + first), ints_of(1 << shape)),
                          first + lane_numbers());
    return found;
}

INLINE void fill_window(Tile *tile, const Spots *spots, const Windows *windows, const uint16_t *covers,
                        size_t point, int shape) {
    Floats nearness = floats_of(spots->nearness[point]);
    Ints id = ints_of(windows->ids[point]);
    size_t corner = (uint32_t)windows->places[point];
    covers += (uint32_t)windows->stamps[point];
#pragma GCC unroll 3
    for (int y = 0; y <= shape / MOST_BLOCKS * BLOCK_SIDE; y += BLOCK_SIDE)
#pragma GCC unroll 3
        for (int x = 0; x <= shape % MOST_BLOCKS * BLOCK_SIDE; x += BLOCK_SIDE)
            for (int part = 0; part < BLOCK_PIXELS; part += LANES)
                plot_blindly(tile, corner + TILE_PLACE(x, y) + part,
                             mask_from_bits(covers[y * STAMP_SIDE + x] >> part & ALL_LANES), nearness, id);
}

void KERNEL(raster_wide_points)(Tile *tile, const Draw *draw, const Cluster *cluster, int32_t first_id) {
    Spots spots; // these are large, and an initializer would clear them
    Windows windows;
    int count = cluster->vertex_count;
    find_spots(tile, draw, cluster, &spots);
    Ints shapes = find_windows(tile, &spots, count, first_id, draw->has_round_points, &windows);
    if (!tile->stamps.is_ready) stamps_init(&tile->stamps);
    const uint16_t *covers = tile->stamps.covers[draw->has_round_points];
#pragma GCC unroll 10
    for (int shape = 0; shape <= SHAPE_LARGE; shape++) {
        if (!mask_any(ints_less(ints_of(0), shapes & 1 << shape))) continue;
        int32_t points[CLUSTER_MAX_POINTS + LANES];
        int found = list_shape(&windows, count, shape, points);
        for (int i = 0; i < found; i++)
            if (shape == SHAPE_LARGE)
                fill_large_point(tile, &spots, points[i], draw->has_round_points, first_id + points[i]);
            else
                fill_window(tile, &spots, &windows, covers, (uint32_t)points[i], shape);
    }
}
