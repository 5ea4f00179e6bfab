// A cluster of triangles goes through three stages, each on full vectors: project the vertices; keep the
// triangles whose box holds a sample, which in a dense scan is one in ten; set those up and fill them.
#include "render/raster/clip.h"
#include "render/raster/fill_large.h"
#include "render/raster/fill_medium.h"
#include "render/raster/fill_tiny.h"
#include "render/raster/raster.h"

typedef struct {
    Tile *tile;
    uint32_t rank;
    int32_t first_id;
    float hidden_sign; // of the area of the triangles that are not drawn
    Fragments fragments;
} Target;

// Primitives as a cluster holds them, but with their own index in the top byte.
typedef struct {
    int32_t words[CLUSTER_MAX_PRIMITIVES + LANES];
    int count;
} Selection;

INLINE void selection_add(Selection *selection, const Cluster *cluster, int first, Mask chosen) {
    Ints words = (ints_load(cluster->words + first) & 0xffffff) | (first + lane_numbers()) << 24;
    selection->count += ints_compress(selection->words + selection->count,
                                      chosen & mask_first(cluster->primitive_count - first), words);
}

static void draw_larger(const Target *target, const Corners corners[3], const Ints *index, Mask live) {
    Tile *tile = target->tile;
    Triangles triangles;
    if (!triangles_set_up(&triangles, tile, corners, live, target->hidden_sign)) return;
    Ints ids = target->first_id | *index;
    Medium medium;
    Large large;
    uint32_t medium_lanes = mask_bits(triangles.medium), large_lanes = mask_bits(triangles.large);
    if (medium_lanes) medium_set_up(&medium, &triangles);
    if (large_lanes) large_set_up(&large, &triangles);
    // In the order of the primitives, which settles ties.
    for (uint32_t lanes = medium_lanes | large_lanes; lanes; lanes &= lanes - 1) {
        int lane = lowest_bit(lanes);
        if (large_lanes >> lane & 1)
            fill_large(tile, &triangles, &large, lane, target->rank, ints_lane(&ids, lane));
        else if (tile->peel.active)
            fill_medium(tile, true, &triangles, &medium, lane, target->rank, ints_lane(&ids, lane));
        else
            fill_medium(tile, false, &triangles, &medium, lane, target->rank, ints_lane(&ids, lane));
    }
}

static void draw_selection(Target *target, const ScreenVertices *screen, Selection *selection) {
    ints_store(selection->words + selection->count, ints_of(0));
    for (int first = 0; first < selection->count; first += LANES) {
        const int32_t *words = selection->words + first;
        const Projected p[3] = {projected_lookup(screen, words, 0), projected_lookup(screen, words, 1),
                                projected_lookup(screen, words, 2)};
        Ints index = ints_load(words) >> 24;
        Mask larger = fill_tiny(&target->fragments, target->tile, p, index,
                                mask_first(selection->count - first), target->hidden_sign);
        if (mask_any(larger))
            draw_larger(target, (Corners[3]){corners_from(p[0]), corners_from(p[1]), corners_from(p[2])},
                        &index, larger);
    }
    fragments_flush(&target->fragments, target->tile, target->rank, target->first_id);
}

// Draws the polygon that clipping leaves as a fan, one triangle in each lane.
static void draw_clipped(Target *target, const Quads in_view[3], int lane, int32_t index) {
    float points[3][3];
    for (int i = 0; i < 3; i++) {
        points[i][0] = floats_lane(&in_view[i].x, lane);
        points[i][1] = floats_lane(&in_view[i].y, lane);
        points[i][2] = floats_lane(&in_view[i].z, lane);
    }
    ScreenPoint polygon[CLIP_MAX_CORNERS];
    int count = clip_triangle(&target->tile->lens, points[0], points[1], points[2], polygon);
    int32_t x[CLIP_MAX_CORNERS + LANES] = {0}, y[CLIP_MAX_CORNERS + LANES] = {0};
    float nearness[CLIP_MAX_CORNERS + LANES] = {0};
    for (int i = 0; i < count; i++) {
        x[i] = polygon[i].x;
        y[i] = polygon[i].y;
        nearness[i] = polygon[i].nearness;
    }
    for (int first = 1; first + 1 < count; first += LANES) {
        const Corners corners[3] = {
            {ints_of(x[0]), ints_of(y[0]), floats_of(nearness[0])},
            {ints_load(x + first), ints_load(y + first), floats_load(nearness + first)},
            {ints_load(x + first + 1), ints_load(y + first + 1), floats_load(nearness + first + 1)}};
        Ints indices = ints_of(index);
        draw_larger(target, corners, &indices, mask_first(count - 1 - first));
    }
}

// Whether the plane through the eye and an edge has the whole tile on its outer side. `sign` is that of the
// triangle's area. Large triangles beside the eye pass the outcodes of most tiles, and this spares their
// clipping.
INLINE Mask edge_excludes_tile(const Tile *tile, Vectors from, Vectors to, Floats sign) {
    const Lens *lens = &tile->lens;
    Vectors normal = vectors_flip(vectors_cross(from, vectors_sub(to, from)), sign);
    // With a pixel to spare on each side, for rounding.
    Floats across =
        floats_max(normal.x * (-1 - lens->centre_x), normal.x * ((float)tile->width - lens->centre_x));
    Floats down =
        floats_max(normal.y * (-1 - lens->centre_y), normal.y * ((float)tile->height - lens->centre_y));
    return floats_less(across + down + normal.z * lens->scale, floats_of(0));
}

INLINE Mask misses_tile(const Target *target, const Quads in_view[3]) {
    if (target->tile->lens.orthographic) return mask_first(0);
    Vectors a = vectors_from_quads(in_view[0]), b = vectors_from_quads(in_view[1]),
            c = vectors_from_quads(in_view[2]);
    Floats sign = vectors_dot(a, vectors_cross(vectors_sub(b, a), vectors_sub(c, a)));
    return floats_less(floats_of(0), sign * target->hidden_sign) |
           edge_excludes_tile(target->tile, a, b, sign) | edge_excludes_tile(target->tile, b, c, sign) |
           edge_excludes_tile(target->tile, c, a, sign);
}

// For a cluster that reaches behind the near plane or outside the guard band: draws the triangles that need
// clipping, and selects among the rest.
static void clip_and_select(Target *target, const Draw *draw, const Cluster *cluster,
                            const ScreenVertices *screen, Selection *selection) {
    QuadTable table;
    for (int first = 0; first < cluster->vertex_count; first += LANES) {
        Vectors p = vertices_in_view(draw, cluster, first);
        table_store(&table, first, (Quads){p.x, p.y, p.z, floats_from_bits(outcodes(target->tile, p))});
    }
    for (int first = 0; first < cluster->primitive_count; first += LANES) {
        const uint32_t *words = cluster->words + first;
        const Quads in_view[3] = {table_lookup(&table, words, 0), table_lookup(&table, words, 1),
                                  table_lookup(&table, words, 2)};
        Ints a = floats_bits(in_view[0].w), b = floats_bits(in_view[1].w), c = floats_bits(in_view[2].w);
        Mask near_tile =
            ints_equal(a & b & c & OUTSIDE_ANY, ints_of(0)) & mask_first(cluster->primitive_count - first);
        if (!mask_any(near_tile)) continue;
        Mask whole = ints_equal((a | b | c) & NEEDS_CLIPPING, ints_of(0));
        selection_add(selection, cluster, first, whole & may_cover_samples(screen, ints_load(words)));
        Mask clipped = mask_without(near_tile, whole);
        if (!mask_any(clipped)) continue;
        for (uint32_t lanes = mask_bits(mask_without(clipped, misses_tile(target, in_view))); lanes;
             lanes &= lanes - 1)
            draw_clipped(target, in_view, lowest_bit(lanes), first + lowest_bit(lanes));
    }
}

void KERNEL(raster_triangles)(Tile *tile, uint32_t rank, const Cluster *cluster) {
    const Draw *draw = draw_list_at(tile->frame->draws, rank);
    // The buffers are large, and an initializer would clear them.
    Target target;
    target.tile = tile;
    target.rank = rank;
    target.first_id = tile_add_slot(tile, rank, cluster);
    target.hidden_sign = (float)(draw->mirrored ? -draw->hidden_side : draw->hidden_side);
    target.fragments.count = 0;
    Selection selection;
    selection.count = 0;

    ScreenVertices screen;
    bool needs_clipping = project_cluster(tile, draw, cluster, &screen);
    lookahead_step(&tile->lookahead);
    if (needs_clipping)
        clip_and_select(&target, draw, cluster, &screen, &selection);
    else
        for (int first = 0; first < cluster->primitive_count; first += LANES)
            selection_add(&selection, cluster, first,
                          may_cover_samples(&screen, ints_load(cluster->words + first)));
    lookahead_step(&tile->lookahead);
    draw_selection(&target, &screen, &selection);
}
