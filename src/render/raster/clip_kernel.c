// Finds the triangles of a cluster that need clipping, and draws what is left of them.
#include "render/raster/clip.h"
#include "render/raster/target.h"

// Draws the polygon that clipping leaves as a fan, one triangle in each lane.
static void draw_clipped(const Target *target, const Quads in_view[3], int lane, int32_t index) {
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
        target->draw_triangles(target, corners, &indices, mask_bits(mask_first(count - 1 - first)));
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

void KERNEL(target_clip)(const Target *target, Selection *selection) {
    const Draw *draw = target->draw;
    const Cluster *cluster = target->cluster;
    selection->count = 0;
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
        selection_add(selection, numbered_primitives(cluster, first), whole & near_tile);
        Mask clipped = mask_without(near_tile, whole);
        if (!mask_any(clipped)) continue;
        for (uint32_t lanes = mask_bits(mask_without(clipped, misses_tile(target, in_view))); lanes;
             lanes &= lanes - 1)
            draw_clipped(target, in_view, lowest_bit(lanes), first + lowest_bit(lanes));
    }
    selection_end(selection);
}
