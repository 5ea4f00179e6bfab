// Lines and points, whose few values come straight from the cluster's columns.
#include "render/clusters/vertices.h"
#include "render/shade/surfaces.h"

INLINE Ints load_indices(const Tile *tile, int patch) {
    int32_t lanes[LANES];
    for (int lane = 0; lane < LANES; lane++) lanes[lane] = patch_indices(tile, patch)[lane];
    return ints_from_lanes(lanes);
}

INLINE Ints column_gather(const Draw *draw, const Cluster *cluster, Column column, Ints vertex) {
    return ints_gather(cluster_column(cluster, draw->mesh->layout.place[column]), vertex);
}

INLINE Vectors gather_in_view(const Draw *draw, const Cluster *cluster, Ints vertex) {
    return positions_in_view(draw, (Vectors){floats_gather(cluster_floats(cluster, COLUMN_X), vertex),
                                             floats_gather(cluster_floats(cluster, COLUMN_Y), vertex),
                                             floats_gather(cluster_floats(cluster, COLUMN_Z), vertex)});
}

// How far along each line, from 0 to 1, it passes nearest to the pixel's ray.
INLINE Floats nearest_along(const Tile *tile, int place, Vectors from, Vectors to) {
    Vectors sight = pixels_sight(tile, place), along = vectors_cross(vectors_sub(to, from), sight);
    Vectors away =
        vectors_cross(tile->lens.orthographic ? vectors_sub(from, pixels_rays(tile, place)) : from, sight);
    return floats_clamp(-vectors_dot(away, along) / vectors_dot(along, along), 0, 1);
}

static void add_lines(Surfaces *surfaces, const Cluster *cluster, int next) {
    const Tile *tile = surfaces->tile;
    const Draw *draw = surfaces->draw;
    for (; next; next = tile->patches[next].next) {
        Patch patch = tile->patches[next];
        int at = surfaces_push(surfaces, patch);
        if (!surfaces->needs.colours) continue;
        Ints lines = ints_gather(cluster->words, load_indices(tile, next));
        Ints from = ints_byte(lines, 0), to = ints_byte(lines, 1);
        Floats t = nearest_along(tile, patch.place, gather_in_view(draw, cluster, from),
                                 gather_in_view(draw, cluster, to));
        Colours a = colours_unpack(column_gather(draw, cluster, COLUMN_COLOUR, from));
        Colours b = colours_unpack(column_gather(draw, cluster, COLUMN_COLOUR, to));
        surfaces->colours[at] = (Colours){floats_lerp(a.r, b.r, t), floats_lerp(a.g, b.g, t),
                                          floats_lerp(a.b, b.b, t), floats_lerp(a.a, b.a, t)};
    }
}

void KERNEL(surfaces_add_lines)(Surfaces *surfaces, const Cluster *cluster, PatchLists lists) {
    add_lines(surfaces, cluster, lists.uniform);
    add_lines(surfaces, cluster, lists.mixed);
}

static void add_points(Surfaces *surfaces, const Cluster *cluster, int next) {
    const Tile *tile = surfaces->tile;
    const Draw *draw = surfaces->draw;
    for (; next; next = tile->patches[next].next) {
        Patch patch = tile->patches[next];
        int at = surfaces_push(surfaces, patch);
        Ints vertex = load_indices(tile, next);
        if (surfaces->needs.colours)
            surfaces->colours[at] = colours_unpack(column_gather(draw, cluster, COLUMN_COLOUR, vertex));
        for (int set = 0; set < MESH_UV_SETS; set++)
            if (surfaces->needs.uv_sets[set])
                surfaces->points[set][at] = (TexturePoints){
                    .u = floats_from_bits(column_gather(draw, cluster, set ? COLUMN_U1 : COLUMN_U0, vertex)),
                    .v = floats_from_bits(column_gather(draw, cluster, set ? COLUMN_V1 : COLUMN_V0, vertex))};
        if (!surfaces->needs.normals) continue;
        Vectors normal = normals_in_view(draw, column_gather(draw, cluster, COLUMN_NORMAL, vertex));
        surfaces->normals[at] = vectors_flip(normal, -vectors_dot(normal, pixels_sight(tile, patch.place)));
    }
}

void KERNEL(surfaces_add_points)(Surfaces *surfaces, const Cluster *cluster, PatchLists lists) {
    add_points(surfaces, cluster, lists.uniform);
    add_points(surfaces, cluster, lists.mixed);
}
