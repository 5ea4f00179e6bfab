// A cluster's vertices in a tile's coordinates.
#pragma once

#include "render/clusters/vertices.h"
#include "render/tile/pixels.h"

typedef struct {
    Floats x, y; // in pixels
    Floats nearness;
} Projected;

// The same arithmetic as lens_project().
INLINE Projected project(const Lens *lens, Vectors point) {
    Floats nearness = lens->orthographic ? lens->far - point.z : 1.0F / point.z;
    Floats scale = lens->orthographic ? floats_of(lens->scale) : lens->scale * nearness;
    return (Projected){point.x * scale + lens->centre_x, point.y * scale + lens->centre_y, nearness};
}

// Neither before the near plane nor outside the guard band.
INLINE Mask is_projectable(const Lens *lens, Vectors point, Projected projected) {
    return floats_at_most(floats_of(lens->near), point.z) & floats_less(floats_of(0), projected.nearness) &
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

// For code that takes the primitives one at a time.
typedef struct {
    float in_view[3][CLUSTER_MAX_VERTICES], nearness[CLUSTER_MAX_VERTICES];
    int32_t x[CLUSTER_MAX_VERTICES], y[CLUSTER_MAX_VERTICES], outcodes[CLUSTER_MAX_VERTICES];
} ScreenVertices;

INLINE void project_vertices(const Tile *tile, const Draw *draw, const Cluster *cluster,
                             ScreenVertices *vertices) {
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

INLINE ScreenPoint screen_vertex(const ScreenVertices *vertices, int index) {
    return (ScreenPoint){vertices->x[index], vertices->y[index], vertices->nearness[index]};
}

// One corner of a primitive in each lane: a vector of ScreenPoint.
typedef struct {
    Ints x, y;
    Floats nearness;
} Corners;

// Fills the table for corners_lookup(). Returns whether some vertex needs clipping; its entry is then
// harmless, but wrong.
INLINE bool project_cluster(const Lens *lens, const Draw *draw, const Cluster *cluster, QuadTable *table) {
    Mask all = mask_first(LANES);
    for (int first = 0; first < cluster->vertex_count; first += LANES) {
        Vectors point = vertices_in_view(draw, cluster, first);
        Projected p = project(lens, point);
        Mask good = is_projectable(lens, point, p);
        all &= good;
        table_store(table, first,
                    (Quads){floats_from_bits(ints_select(good, snap(p.x), ints_of(0))),
                            floats_from_bits(ints_select(good, snap(p.y), ints_of(0))), p.nearness,
                            p.nearness});
    }
    return mask_bits(all) != ALL_LANES;
}

INLINE Corners corners_lookup(const QuadTable *table, const void *primitives, int corner) {
    Quads q = table_lookup(table, primitives, corner);
    return (Corners){floats_bits(q.x), floats_bits(q.y), q.z};
}

// The first sample at or after a position in subpixels.
INLINE Ints first_sample(Ints position) { return (position + (SUBPIXELS - 1)) >> SUBPIXEL_BITS; }

// The samples left <= x < right and top <= y < bottom.
typedef struct {
    Ints left, top, right, bottom;
} Boxes;

// The tile's samples that triangles can cover. By the top-left rule, none lies on a box's far sides.
INLINE Boxes boxes_around(const Tile *tile, Corners a, Corners b, Corners c) {
    return (Boxes){ints_max(first_sample(ints_min(ints_min(a.x, b.x), c.x)), ints_of(0)),
                   ints_max(first_sample(ints_min(ints_min(a.y, b.y), c.y)), ints_of(0)),
                   ints_min(first_sample(ints_max(ints_max(a.x, b.x), c.x)), ints_of(tile->width)),
                   ints_min(first_sample(ints_max(ints_max(a.y, b.y), c.y)), ints_of(tile->height))};
}

INLINE Mask boxes_hold_samples(Boxes box) {
    return ints_less(box.left, box.right) & ints_less(box.top, box.bottom);
}
