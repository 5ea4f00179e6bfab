// Lines and points, whose few values come straight from the cluster's columns.
#include "render/shade/colour_map.h"
#include "render/shade/srgb.h"
#include "render/shade/surfaces.h"
#include "render/tile/vertices.h"

INLINE Ints column_gather(const Draw *draw, const Cluster *cluster, Column column, Ints vertex) {
    return ints_gather(cluster_column(cluster, draw->mesh->layout.place[column]), vertex);
}

INLINE Vectors gather_in_view(const Draw *draw, const Cluster *cluster, Ints vertex) {
    return positions_in_view(draw, (Vectors){floats_gather(cluster_floats(cluster, COLUMN_X), vertex),
                                             floats_gather(cluster_floats(cluster, COLUMN_Y), vertex),
                                             floats_gather(cluster_floats(cluster, COLUMN_Z), vertex)});
}

// How far along each line, from 0 to 1, it passes nearest to the pixel's ray.
INLINE Floats nearest_along(const Surfaces *surfaces, int place, Vectors from, Vectors to) {
    Vectors sight = surfaces_sight(surfaces, place), along = vectors_cross(vectors_sub(to, from), sight);
    Vectors away = vectors_cross(
        surfaces->tile->lens.orthographic ? vectors_sub(from, surfaces_rays(surfaces, place)) : from, sight);
    return floats_clamp(-vectors_dot(away, along) / vectors_dot(along, along), 0, 1);
}

// Each of these queues one vector of pixels, given the index in each lane.
typedef void AddVector(Surfaces *surfaces, const Cluster *cluster, int place, uint32_t lanes, Ints indices);

static inline void add_line_pixels(Surfaces *surfaces, const Cluster *cluster, int place, uint32_t lanes,
                                   Ints indices) {
    const Draw *draw = surfaces->draw;
    int at = surfaces_push(surfaces, place, lanes);
    if (!(surfaces->needs & NEEDS_COLOURS)) return;
    Ints lines = ints_gather(cluster->words, indices), from = ints_byte(lines, 0), to = ints_byte(lines, 1);
    Floats t = nearest_along(surfaces, place, gather_in_view(draw, cluster, from),
                             gather_in_view(draw, cluster, to));
    if (surfaces->needs & NEEDS_RAMP) {
        Floats ends[3];
        ramp_positions_at_corners(draw, cluster, indices, lines, 2, ends);
        ramp_defer(&surfaces->colours[at], floats_lerp(ends[0], ends[1], t), floats_of(1));
        return;
    }
    Colours a = colours_unpack(column_gather(draw, cluster, COLUMN_COLOUR, from));
    Colours b = colours_unpack(column_gather(draw, cluster, COLUMN_COLOUR, to));
    if (draw->material->physical) a = colours_as_light(a), b = colours_as_light(b);
    surfaces->colours[at] = (Colours){floats_lerp(a.r, b.r, t), floats_lerp(a.g, b.g, t),
                                      floats_lerp(a.b, b.b, t), floats_lerp(a.a, b.a, t)};
    if (draw->material->physical) surfaces->colours[at] = colours_for_display(surfaces->colours[at]);
}

static inline void add_point_pixels(Surfaces *surfaces, const Cluster *cluster, int place, uint32_t lanes,
                                    Ints vertex) {
    const Draw *draw = surfaces->draw;
    int at = surfaces_push(surfaces, place, lanes);
    if (surfaces->needs & NEEDS_RAMP)
        ramp_defer(&surfaces->colours[at], ramp_positions(draw, cluster, vertex), floats_of(1));
    else if (surfaces->needs & NEEDS_COLOURS)
        surfaces->colours[at] = colours_unpack(column_gather(draw, cluster, COLUMN_COLOUR, vertex));
    for (int set = 0; set < MESH_UV_SETS; set++)
        if (surfaces->needs & needs_uv_set(set))
            surfaces->points[set][at] = (TexturePoints){
                .u = floats_from_bits(column_gather(draw, cluster, set ? COLUMN_U1 : COLUMN_U0, vertex)),
                .v = floats_from_bits(column_gather(draw, cluster, set ? COLUMN_V1 : COLUMN_V0, vertex))};
    if (!(surfaces->needs & NEEDS_NORMALS)) return;
    Vectors normal = normals_in_view(draw, column_gather(draw, cluster, COLUMN_NORMAL, vertex));
    surfaces->normals[at] = vectors_flip(normal, -vectors_dot(normal, surfaces_sight(surfaces, place)));
}

static inline void add_lists(Surfaces *surfaces, const Cluster *cluster, RunLists lists, AddVector *add) {
    const Shader *shader = surfaces->shader;
    for (uint32_t next = lists.uniform; next; next = shader->runs[next].next)
        for (int i = 0; i < shader->runs[next].length; i++)
            add(surfaces, cluster, shader->runs[next].place + i * LANES, ALL_LANES,
                ints_of(run_indices(shader, next)[0]));
    for (uint32_t next = lists.mixed; next; next = shader->runs[next].next) {
        int32_t indices[LANES];
        for (int lane = 0; lane < LANES; lane++) indices[lane] = run_indices(shader, next)[lane];
        add(surfaces, cluster, shader->runs[next].place, shader->runs[next].lanes, ints_from_lanes(indices));
    }
}

void KERNEL(surfaces_add_lines)(Surfaces *surfaces, const Cluster *cluster, RunLists lists) {
    add_lists(surfaces, cluster, lists, add_line_pixels);
}

void KERNEL(surfaces_add_points)(Surfaces *surfaces, const Cluster *cluster, RunLists lists) {
    add_lists(surfaces, cluster, lists, add_point_pixels);
}
