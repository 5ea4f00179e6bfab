// A tile's rays against a cluster's triangles.
//
// All rays start at the eye, so a triangle (a, b, c) is hit by the direction d if d lies on the inner side of
// the three planes through the eye and its edges: d . (a x b) >= 0, and so on. With n . p = v for its own
// plane, the hit's nearness is d . n / v. A test is thus four dot products, whatever way the rays fan out.
// Parallel rays are the same with the corners (x, y, 1) and the rays (x, y, 1).
//
// The same test, widened by a bundle's radius, says whether any ray of the bundle can hit. So a triangle goes
// down from the tile to its cells, to their blocks, and only then to single rays.
#include "render/ray/ray.h"
#include "render/tile/depth_test.h"
#include "render/tile/vertices.h"

// Hits this close, as a share of their distance, may differ by rounding alone.
#define SAME_DISTANCE 1e-5F
// Edges are moved out by their rounding, in radians, so that no ray slips through at a shared corner.
#define EDGE_SLACK 0x1p-21F
// Corners this many focal distances away are too coarse in floats to give the plane near the eye.
#define FAR_CORNER 64.0F

// A triangle in each lane.
typedef struct {
    Vectors edges[3]; // of unit length across the rays
    Vectors plane;    // of the nearness
    Vectors centre;   // of a ball of directions that holds it
    Floats radius;    // infinite if there is none
    Floats far;       // its furthest coordinate, in focal distances
} Targets;

// One of them, in every lane.
typedef struct {
    Vectors edges[3], plane;
    float slack;
    uint32_t rank;
    int32_t id;
} Target;

// As (a + b) x (b - a) it keeps its precision for a short edge, and is exactly opposite for the neighbour.
INLINE Vectors edge_plane(Vectors a, Vectors b, bool curved) {
    Vectors plane = vectors_cross(vectors_add(a, b), vectors_sub(b, a));
    Floats most = floats_max(floats_max(floats_abs(plane.x), floats_abs(plane.y)),
                             curved ? floats_abs(plane.z) : floats_of(1e-30F));
    plane = vectors_scale(plane, 1.0F / most);
    return vectors_scale(plane,
                         1.0F / vectors_length((Vectors){plane.x, plane.y, curved ? plane.z : floats_of(0)}));
}

// On the sphere a ball is convex only while it is under a hemisphere. In perspective, corners behind the eye
// have no direction.
INLINE void find_ball(Targets *targets, const Vectors corners[3], bool curved) {
    Vectors directions[3];
    Mask bounded = mask_first(LANES);
    for (int i = 0; i < 3; i++) {
        directions[i] =
            vectors_scale(corners[i], 1.0F / (curved ? vectors_length(corners[i]) : corners[i].z));
        if (!curved) bounded &= floats_less(floats_of(1e-9F), corners[i].z);
    }
    Vectors sum = vectors_add(vectors_add(directions[0], directions[1]), directions[2]);
    targets->centre = curved ? vectors_normalize(sum) : vectors_scale(sum, floats_of(1.0F / 3));
    Floats radius = floats_of(0);
    for (int i = 0; i < 3; i++)
        radius = floats_max(radius, vectors_length(vectors_sub(directions[i], targets->centre)));
    if (curved) bounded = floats_less(radius, floats_of(1.4F));
    targets->radius = floats_select(bounded, radius * 1.0001F, floats_of(INFINITY));
}

INLINE Mask balls_meet(Vectors a, Vectors b, Floats radii) {
    Vectors apart = vectors_sub(a, b);
    return mask_without(mask_first(LANES), floats_less(radii * radii, vectors_dot(apart, apart)));
}

// Returns the lanes that some ray of the tile may hit. Lengths count in focal distances, so that products
// fit.
INLINE Mask set_up(Targets *targets, const Tile *tile, const Draw *draw, const Bundles *bundles,
                   const Vectors p[3]) {
    bool parallel = tile->lens.orthographic, curved = tile->frame->view.projection == PROJECTION_ANGULAR;
    float unit = tile->frame->per_focal_distance;
    Vectors normal = vectors_cross(vectors_sub(p[1], p[0]), vectors_sub(p[2], p[0])), corners[3];
    Floats volume = vectors_dot(normal, p[0]), side = parallel ? normal.z : volume;
    Mask live =
        floats_less(floats_of(0), floats_abs(side)) &
        floats_at_most(side * (float)(draw->mirrored ? -draw->hidden_side : draw->hidden_side), floats_of(0));
    if (!parallel && !curved)
        live &= floats_less(floats_of(0), floats_max(floats_max(p[0].z, p[1].z), p[2].z));
    if (!mask_any(live)) return live;
    for (int i = 0; i < 3; i++)
        corners[i] = parallel ? (Vectors){p[i].x / unit, p[i].y / unit, floats_of(1)} : p[i];
    find_ball(targets, corners, curved);
    live &= balls_meet(targets->centre, vectors_of(bundles->middle), targets->radius + bundles->tile_radius);
    if (!mask_any(live)) return live;

    targets->far = floats_of(0);
    for (int i = 0; i < 3; i++) {
        Vectors a = p[i], b = p[(i + 1) % 3];
        targets->far = floats_max(floats_max(targets->far, floats_abs(a.x)),
                                  floats_max(floats_abs(a.y), floats_abs(a.z)));
        if (parallel) a.z = b.z = floats_of(1);
        Vectors edge = vectors_flip(edge_plane(a, b, curved), side);
        if (parallel) edge.z /= unit;
        live &= floats_at_most(floats_of(-bundles->tile_radius), vectors_along(edge, bundles->middle));
        targets->edges[i] = edge;
    }
    targets->plane = parallel ? vectors_scale((Vectors){normal.x, normal.y, -volume / unit}, 1.0F / side)
                              : vectors_scale(normal, unit / side);
    return live;
}

INLINE Vectors one_lane(const Vectors *v, int lane) {
    return (Vectors){floats_of(floats_lane(&v->x, lane)), floats_of(floats_lane(&v->y, lane)),
                     floats_of(floats_lane(&v->z, lane))};
}

INLINE Mask passes_edges(const Target *target, Vectors rays, float radius) {
    return floats_at_most(floats_of(-radius), floats_min(floats_min(vectors_dot(target->edges[0], rays),
                                                                    vectors_dot(target->edges[1], rays)),
                                                         vectors_dot(target->edges[2], rays)));
}

INLINE void cast_vector(Tile *tile, const Target *target, int place, Vectors rays, float nearest) {
    bool parallel = tile->lens.orthographic;
    Floats nearness = vectors_dot(target->plane, rays), held = floats_load(tile->nearness + place);
    Floats margin =
        (floats_abs(nearness) + (parallel ? 1 / tile->frame->per_focal_distance : 0)) * SAME_DISTANCE;
    Mask seen = passes_edges(target, rays, target->slack) & floats_less(held - margin, nearness) &
                floats_at_most(nearness, floats_of(nearest));
    if (!parallel) seen &= floats_less(floats_of(0), nearness);
    if (tile->peel.active) {
        // A ray along an edge hits the triangles on both sides, and only one of them may be blended.
        Mask is_same = ints_equal(ints_load(tile->peel.ranks + place), ints_of((int32_t)target->rank));
        seen &= pixels_beyond_peel(tile, place, floats_select(is_same, nearness + margin, nearness),
                                   target->rank);
    }
    uint32_t tied = mask_bits(seen & floats_less(nearness, held + margin));
    if (__builtin_expect(tied != 0, 0)) {
        float offered[LANES];
        floats_store(offered, nearness);
        seen =
            mask_without(seen, mask_from_bits(settle_ties(tile, (size_t)place, tied, offered, target->id)));
    }
    floats_store(tile->nearness + place, floats_select(seen, nearness, held));
    ints_store_where(tile->ids + place, seen, ints_of(target->id));
}

static void cast_cell(Tile *tile, const Target *target, const Bundles *bundles, int cell) {
    uint32_t blocks = 0;
    for (int first = 0; first < 16; first += LANES) {
        Vectors middles = {floats_load(bundles->blocks[0][cell] + first),
                           floats_load(bundles->blocks[1][cell] + first),
                           floats_load(bundles->blocks[2][cell] + first)};
        blocks |= mask_bits(passes_edges(target, middles, bundles->block_radius)) << first;
    }
    float nearest = tile->lens.orthographic ? -tile->lens.near : 1 / tile->lens.near;
    int corner = TILE_PLACE(cell % CELL_COLUMNS * CELL_SIDE, cell / CELL_COLUMNS * CELL_SIDE);
    const Target copy = *target; // so that it can stay in registers
    for (; blocks; blocks &= blocks - 1) {
        int block = lowest_bit(blocks),
            start = corner + block % 4 * BLOCK_PIXELS + block / 4 * BLOCK_SIDE * TILE_WIDTH;
        for (int place = start; place < start + BLOCK_PIXELS; place += LANES)
            cast_vector(tile, &copy, place, pixels_rays(tile, place), nearest);
    }
}

static void cast_triangle(Tile *tile, const Bundles *bundles, const Targets *targets, int lane, uint32_t rank,
                          int32_t id) {
    float slack = EDGE_SLACK / (tile->lens.orthographic ? tile->frame->per_focal_distance : 1),
          subpixel = 1 / (SUBPIXELS * tile->lens.scale);
    Target target = {{one_lane(&targets->edges[0], lane), one_lane(&targets->edges[1], lane),
                      one_lane(&targets->edges[2], lane)},
                     one_lane(&targets->plane, lane),
                     slack < subpixel ? slack : subpixel,
                     rank,
                     id};
    Vectors centre = one_lane(&targets->centre, lane);
    Floats radii = floats_of(floats_lane(&targets->radius, lane) + bundles->cell_radius);
    uint32_t cells = 0;
    for (int first = 0; first < TILE_CELLS; first += LANES) {
        Vectors middles = {floats_load(bundles->cells[0] + first), floats_load(bundles->cells[1] + first),
                           floats_load(bundles->cells[2] + first)};
        cells |= mask_bits(passes_edges(&target, middles, bundles->cell_radius) &
                           balls_meet(middles, centre, radii))
                 << first;
    }
    if (cells && floats_lane(&targets->far, lane) > FAR_CORNER) {
        float exact[3];
        vec3_to_floats(primitive_nearness_plane(tile, tile_primitive(tile, id)), exact);
        target.plane = vectors_of(exact);
    }
    for (; cells; cells &= cells - 1) cast_cell(tile, &target, bundles, lowest_bit(cells));
}

void KERNEL(ray_triangles)(Tile *tile, uint32_t rank, const Cluster *cluster, const Bundles *bundles) {
    _Static_assert(TILE_CELLS <= 32, "a word has a bit for each cell");
    const Draw *draw = draw_list_at(tile->frame->draws, rank);
    QuadTable table;
    for (int first = 0; first < cluster->vertex_count; first += LANES) {
        Vectors v =
            vectors_scale(vertices_in_view(draw, cluster, first), floats_of(tile->frame->per_focal_distance));
        table_store(&table, first, (Quads){v.x, v.y, v.z, v.z});
    }
    int32_t first_id = tile_add_slot(tile, rank, cluster);
    for (int first = 0; first < cluster->primitive_count; first += LANES) {
        Vectors corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = vectors_from_quads(table_lookup(&table, (const int32_t *)cluster->words + first, i));
        Targets targets;
        uint32_t lanes = mask_bits(set_up(&targets, tile, draw, bundles, corners) &
                                   mask_first(cluster->primitive_count - first));
        for (; lanes; lanes &= lanes - 1)
            cast_triangle(tile, bundles, &targets, lowest_bit(lanes), rank,
                          first_id | (first + lowest_bit(lanes)));
    }
}
