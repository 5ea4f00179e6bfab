// A cluster's vertices in a tile's coordinates.
#pragma once

#include "render/tile/depth_test.h"
#include "render/tile/vertices.h"

typedef struct {
    Floats x, y; // in pixels
    Floats nearness;
} Projected;

// The same arithmetic as lens_project().
INLINE Projected project(const Lens *lens, Vectors point) {
    Floats nearness = lens->orthographic ? -point.z : 1.0F / point.z;
    Floats scale = lens->orthographic ? floats_of(lens->scale) : lens->scale * nearness;
    return (Projected){point.x * scale + lens->centre_x, point.y * scale + lens->centre_y, nearness};
}

// Neither before the near plane nor outside the guard band.
INLINE Mask is_projectable(const Lens *lens, Vectors point, Projected projected) {
    return floats_at_most(floats_of(lens->near), point.z) & floats_less(point.z, floats_of(WIDEST_DEPTH)) &
           floats_less(floats_abs(projected.x), floats_of(GUARD_BAND)) &
           floats_less(floats_abs(projected.y), floats_of(GUARD_BAND));
}

INLINE Ints snap(Floats pixels) { return ints_round(pixels * (float)SUBPIXELS); }

// Why a vertex cannot be seen in a tile. A primitive whose vertices share any of the first five is unseen.
enum {
    OUTSIDE_LEFT = 1,
    OUTSIDE_RIGHT = 2,
    OUTSIDE_TOP = 4,
    OUTSIDE_BOTTOM = 8,
    OUTSIDE_NEAR = 16,
    OUTSIDE_ANY = 31,
    NEEDS_CLIPPING = 32,
};

INLINE Ints flag_where(Mask mask, int flag) { return ints_select(mask, ints_of(flag), ints_of(0)); }

// The tile's sides are tested as planes of view space, which also holds for vertices behind the eye.
INLINE Ints outcodes(const Tile *tile, Vectors point) {
    const Lens *lens = &tile->lens;
    Floats w = lens->orthographic ? floats_of(1) : point.z;
    Floats x = point.x * lens->scale + w * lens->centre_x, y = point.y * lens->scale + w * lens->centre_y;
    return flag_where(floats_less(x, -w), OUTSIDE_LEFT) | flag_where(floats_less(y, -w), OUTSIDE_TOP) |
           flag_where(floats_less(w * (float)tile->width, x), OUTSIDE_RIGHT) |
           flag_where(floats_less(w * (float)tile->height, y), OUTSIDE_BOTTOM) |
           flag_where(floats_less(point.z, floats_of(lens->near)), OUTSIDE_NEAR) |
           (NEEDS_CLIPPING ^ flag_where(is_projectable(lens, point, project(lens, point)), NEEDS_CLIPPING));
}

// With their outcodes, for code that takes the primitives one at a time.
typedef struct {
    float in_view[3][CLUSTER_MAX_VERTICES], nearness[CLUSTER_MAX_VERTICES];
    int32_t x[CLUSTER_MAX_VERTICES], y[CLUSTER_MAX_VERTICES], outcodes[CLUSTER_MAX_VERTICES];
} CodedVertices;

INLINE void project_vertices(const Tile *tile, const Draw *draw, const Cluster *cluster,
                             CodedVertices *vertices) {
    for (int first = 0; first < cluster->vertex_count; first += LANES) {
        Vectors point = vertices_in_view(draw, cluster, first);
        Projected projected = project(&tile->lens, point);
        floats_store(vertices->in_view[0] + first, point.x);
        floats_store(vertices->in_view[1] + first, point.y);
        floats_store(vertices->in_view[2] + first, point.z);
        floats_store(vertices->nearness + first, projected.nearness);
        ints_store(vertices->x + first, snap(projected.x));
        ints_store(vertices->y + first, snap(projected.y));
        ints_store(vertices->outcodes + first, outcodes(tile, point));
    }
}

INLINE ScreenPoint coded_vertex(const CodedVertices *vertices, int index) {
    return (ScreenPoint){vertices->x[index], vertices->y[index], vertices->nearness[index]};
}

// One corner of a primitive in each lane: a vector of ScreenPoint.
typedef struct {
    Ints x, y;
    Floats nearness;
} Corners;

// A cluster's vertices, snapped but still counted in pixels.
typedef struct {
    QuadTable table;
    Floats x[CLUSTER_MAX_VERTICES / LANES], y[CLUSTER_MAX_VERTICES / LANES];
    int vector_count;
    float tie_margin; // for its tiny triangles, whose slopes are not worked out
    // The first of the tile's samples at or after each, or the one past the last; see find_first_samples().
    uint8_t columns[CLUSTER_MAX_VERTICES], rows[CLUSTER_MAX_VERTICES];
} ScreenVertices;

// Floats of this size lie a subpixel apart, so adding it rounds to one.
#define SNAPPER (1.5F * (1 << (23 - SUBPIXEL_BITS)))

// Returns whether some vertex needs clipping; its entries are then harmless, but wrong.
INLINE bool project_cluster(const Tile *tile, const Draw *draw, const Cluster *cluster,
                            ScreenVertices *restrict screen) {
    // Two loops, each short enough for the processor to overlap its turns.
    Projected projected[CLUSTER_MAX_VERTICES / LANES];
    int vectors = (cluster->vertex_count + LANES - 1) / LANES;
    const Lens lens = tile->lens;
    Mask all = mask_first(LANES);
    for (int i = 0; i < vectors; i++) {
        Vectors point = vertices_in_view(draw, cluster, i * LANES);
        projected[i] = project(&lens, point);
        all &= is_projectable(&lens, point, projected[i]);
    }
    for (int i = 0; i < vectors; i++) {
        Floats x = floats_clamp(projected[i].x, -GUARD_BAND, GUARD_BAND) + SNAPPER - SNAPPER;
        Floats y = floats_clamp(projected[i].y, -GUARD_BAND, GUARD_BAND) + SNAPPER - SNAPPER;
        table_store(&screen->table, i * LANES, (Quads){x, y, projected[i].nearness, projected[i].nearness});
        screen->x[i] = x;
        screen->y[i] = y;
    }
    screen->vector_count = vectors;
    bool whole = mask_bits(all) == ALL_LANES;
    screen->tie_margin = whole ? tie_margin_at_any_slope(&lens, floats_lane(&projected[0].nearness, 0)) : 0;
    return !whole;
}

// For samples that lie so far from the pixels' centres.
INLINE void find_first_samples(ScreenVertices *screen, const Tile *tile, float across, float down) {
    float width = (float)tile->width, height = (float)tile->height;
    for (int i = 0, count = screen->vector_count; i < count; i++) {
        bytes_store(screen->columns + i * LANES,
                    ints_round(floats_clamp(floats_ceil(screen->x[i] - across), 0, width)));
        bytes_store(screen->rows + i * LANES,
                    ints_round(floats_clamp(floats_ceil(screen->y[i] - down), 0, height)));
    }
}

// A triangle whose corners all have the same column, or the same row, has none of the tile's samples in its
// box.
INLINE Mask may_cover_samples(const ScreenVertices *screen, Ints primitives) {
    Ints columns = bytes_translate(screen->columns, primitives),
         rows = bytes_translate(screen->rows, primitives);
    return ints_less(ints_of(0), ints_min((columns ^ columns >> 8) & 0xffff, (rows ^ rows >> 8) & 0xffff));
}

INLINE Projected projected_lookup(const ScreenVertices *screen, const void *primitives, int corner) {
    Quads q = table_lookup(&screen->table, primitives, corner);
    return (Projected){q.x, q.y, q.z};
}

INLINE Corners corners_from(Projected p) { return (Corners){snap(p.x), snap(p.y), p.nearness}; }

INLINE Corners corners_lookup(const ScreenVertices *screen, const void *primitives, int corner) {
    return corners_from(projected_lookup(screen, primitives, corner));
}

// The first sample at or after a position in subpixels.
INLINE Ints first_sample(Ints position) { return (position + (SUBPIXELS - 1)) >> SUBPIXEL_BITS; }

// The samples left <= x < right and top <= y < bottom.
typedef struct {
    Ints left, top, right, bottom;
} Boxes;

// The tile's pixels that triangles can cover, with samples up to `reach` subpixels from their centres. By the
// top-left rule, none lies on a box's far sides.
INLINE Boxes boxes_around(const Tile *tile, Corners a, Corners b, Corners c, int reach) {
    return (Boxes){ints_max(first_sample(ints_min(ints_min(a.x, b.x), c.x) - reach), ints_of(0)),
                   ints_max(first_sample(ints_min(ints_min(a.y, b.y), c.y) - reach), ints_of(0)),
                   ints_min(first_sample(ints_max(ints_max(a.x, b.x), c.x) + reach), ints_of(tile->width)),
                   ints_min(first_sample(ints_max(ints_max(a.y, b.y), c.y) + reach), ints_of(tile->height))};
}

INLINE Mask boxes_hold_samples(Boxes box) {
    return ints_less(box.left, box.right) & ints_less(box.top, box.bottom);
}

INLINE Floats least_of(Floats a, Floats b, Floats c) { return floats_min(floats_min(a, b), c); }
INLINE Floats most_of(Floats a, Floats b, Floats c) { return floats_max(floats_max(a, b), c); }

// A quick test that drops most triangles that miss the tile, or whose area times `hidden_sign` is positive,
// so that those which go on fill their vectors. It also gives the longer side of each one's box.
INLINE Mask may_be_drawn(const Tile *tile, const Projected p[3], float hidden_sign, Floats *extent) {
    Floats left = least_of(p[0].x, p[1].x, p[2].x), right = most_of(p[0].x, p[1].x, p[2].x);
    Floats top = least_of(p[0].y, p[1].y, p[2].y), bottom = most_of(p[0].y, p[1].y, p[2].y);
    *extent = floats_max(right - left, bottom - top);
    Floats outside = floats_max(floats_max(-right, left - (float)(tile->width - 1)),
                                floats_max(-bottom, top - (float)(tile->height - 1)));
    // The differences are exact, and each product is rounded once.
    Floats plus = (p[1].x - p[0].x) * (p[2].y - p[0].y), minus = (p[1].y - p[0].y) * (p[2].x - p[0].x);
    Mask may = floats_less(outside, floats_of(0.5F)) &
               floats_at_most((plus - minus) * hidden_sign, floats_abs(plus) * 0x1p-21F);
    // A long triangle's box meets many more tiles than it does. So the two are also compared across one of
    // its longer edges, where the triangle reaches from 0 to its third corner.
    Mask is_long = may & floats_less(floats_of(TILE_HEIGHT / 2.0F), *extent);
    if (!mask_any(is_long)) return may;
    Floats dx = p[1].x - p[0].x, dy = p[1].y - p[0].y, other_dx = p[2].x - p[0].x, other_dy = p[2].y - p[0].y;
    Mask swaps = floats_less(floats_abs(dx) + floats_abs(dy), floats_abs(other_dx) + floats_abs(other_dy));
    dx = floats_select(swaps, other_dx, dx);
    dy = floats_select(swaps, other_dy, dy);
    Floats third = floats_select(swaps, minus - plus, plus - minus);
    Floats middle = dx * (TILE_HEIGHT / 2.0F - p[0].y) - dy * (TILE_WIDTH / 2.0F - p[0].x);
    // With a pixel to spare beyond the outer samples, for rounding.
    Floats reach = floats_abs(dx) * (TILE_HEIGHT / 2.0F + 1.5F) + floats_abs(dy) * (TILE_WIDTH / 2.0F + 1.5F);
    return mask_without(may, is_long & (floats_less(middle + reach, floats_min(third, floats_of(0))) |
                                        floats_less(floats_positive(third), middle - reach)));
}
