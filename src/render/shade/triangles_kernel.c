// Evaluates the faces' planes at each pixel's ray.
#include "render/shade/faces.h"

#include "render/shade/colour_map.h"

// The primitive of each lane. In a uniform run only the first matters.
typedef struct {
    const uint8_t *indices;
    bool uniform;
} Lanes;

INLINE Quads row_of(const Row *rows, Lanes lanes) {
    if (!lanes.uniform) return quads_gather(rows, lanes.indices, 1);
    const float *row = rows[lanes.indices[0]].values;
    return (Quads){floats_of(row[0]), floats_of(row[1]), floats_of(row[2]), floats_of(row[3])};
}

INLINE Vectors plane_of(const Row *rows, Lanes lanes) { return vectors_from_quads(row_of(rows, lanes)); }
INLINE Floats evaluate(const Row *rows, Lanes lanes, Vectors ray) {
    return vectors_dot(plane_of(rows, lanes), ray);
}

typedef struct {
    Vectors planes[3];
} NormalPlanes;

INLINE NormalPlanes normal_planes(const Faces *faces, Lanes lanes) {
    return (NormalPlanes){{plane_of(faces->normal[0], lanes), plane_of(faces->normal[1], lanes),
                           plane_of(faces->normal[2], lanes)}};
}

INLINE Vectors normals_at(const NormalPlanes *n, Vectors ray) {
    return (Vectors){vectors_dot(n->planes[0], ray), vectors_dot(n->planes[1], ray),
                     vectors_dot(n->planes[2], ray)};
}

typedef struct {
    Vectors total, u, v;
    Floats span;
} TexturePlanes;

INLINE TexturePlanes texture_planes(const Faces *faces, int set, Lanes lanes) {
    Quads u = row_of(faces->uvs[set][0], lanes);
    return (TexturePlanes){plane_of(faces->total, lanes), vectors_from_quads(u),
                           plane_of(faces->uvs[set][1], lanes), u.w};
}

// The span is that of a cone through the pixel, so it needs no neighbouring pixels.
INLINE TexturePoints texture_points_at(const TexturePlanes *t, Vectors ray) {
    Floats inverse = 1.0F / vectors_dot(t->total, ray);
    return (TexturePoints){vectors_dot(t->u, ray) * inverse, vectors_dot(t->v, ray) * inverse,
                           t->span * inverse * inverse};
}

// Snapping lets a triangle cover samples just outside it, where its colours may leave their range.
INLINE Colours find_colours(const Faces *faces, Lanes lanes, Vectors ray, bool has_alpha) {
    Floats inverse = 1.0F / evaluate(faces->total, lanes, ray), channels[4] = {[3] = floats_of(1)};
    for (int i = 0; i < 4; i++)
        if (i < 3 || has_alpha)
            channels[i] = floats_clamp(evaluate(faces->colour[i], lanes, ray) * inverse, 0, 1);
    return (Colours){channels[0], channels[1], channels[2], channels[3]};
}

INLINE void find_marks(Surfaces *surfaces, int at, const Faces *faces, Lanes lanes, Vectors ray) {
    Mask on_edge = mask_first(0);
    for (int edge = 0; edge < 3; edge++) {
        Quads row = row_of(faces->edges[edge], lanes);
        Floats height = vectors_dot(vectors_from_quads(row), ray);
        on_edge |= floats_less(height * height, row.w);
    }
    surfaces->on_edge[at] = (uint16_t)mask_bits(on_edge);
    surfaces->from_behind[at] = (uint16_t)mask_bits(floats_less(floats_of(0), row_of(faces->total, lanes).w));
}

INLINE Vectors rays_at(const Surfaces *surfaces, int place, bool flat) {
    return flat ? pixels_flat_rays(surfaces->tile, place) : surfaces_rays(surfaces, place);
}

// Fills the queue's positions from `first` for `count` vectors that lie in a row and show the same faces.
// Where `needs` and `flat` are constants, the compiler drops all that they rule out.
INLINE void interpolate(Surfaces *restrict surfaces, int first, int count, int place, const Faces *faces,
                        Lanes lanes, Needs needs, bool flat) {
    const Tile *tile = surfaces->tile;
    if (needs & NEEDS_NORMALS) {
        NormalPlanes planes = normal_planes(faces, lanes);
        for (int i = 0; i < count; i++)
            surfaces->normals[first + i] = normals_at(&planes, rays_at(surfaces, place + i * LANES, flat));
    }
    for (int set = 0; set < MESH_UV_SETS; set++) {
        if (!(needs & needs_uv_set(set))) continue;
        TexturePlanes planes = texture_planes(faces, set, lanes);
        for (int i = 0; i < count; i++)
            surfaces->points[set][first + i] =
                texture_points_at(&planes, rays_at(surfaces, place + i * LANES, flat));
    }
    for (int i = 0; needs & NEEDS_RAMP && i < count; i++) {
        Vectors ray = rays_at(surfaces, place + i * LANES, flat);
        surfaces->colours[first + i] =
            ramp_colours(tile->frame, surfaces->draw,
                         evaluate(faces->colour[0], lanes, ray) / evaluate(faces->total, lanes, ray));
    }
    for (int i = 0; (needs & (NEEDS_COLOURS | NEEDS_RAMP)) == NEEDS_COLOURS && i < count; i++)
        surfaces->colours[first + i] = find_colours(faces, lanes, rays_at(surfaces, place + i * LANES, flat),
                                                    surfaces->draw->translucent);
    for (int i = 0; needs & NEEDS_TANGENTS && i < count; i++)
        for (int axis = 0; axis < 2; axis++)
            surfaces->tangents[axis][first + i] = plane_of(faces->tangents[axis], lanes);
    for (int i = 0; needs & NEEDS_MARKS && i < count; i++)
        find_marks(surfaces, first + i, faces, lanes, rays_at(surfaces, place + i * LANES, flat));
}

INLINE void add_lists(Surfaces *surfaces, const Faces *faces, RunLists lists, Needs needs, bool flat) {
    const Shader *shader = surfaces->shader;
    for (uint32_t next = lists.uniform; next; next = shader->runs[next].next)
        for (int place = shader->runs[next].place, left = shader->runs[next].length; left > 0;) {
            int count = int_min(left, surfaces_make_room(surfaces)), first = surfaces->count;
            // A whole queue's worth, to spare a loop of unknown length. The arrays have room for the excess.
            for (int i = 0; i < QUEUE_LENGTH; i++) {
                surfaces->places[first + i] = (uint16_t)(place + i * LANES);
                surfaces->lanes[first + i] = ALL_LANES;
            }
            surfaces->count += count;
            interpolate(surfaces, first, count, place, faces, (Lanes){run_indices(shader, next), true}, needs,
                        flat);
            place += count * LANES;
            left -= count;
        }
    for (uint32_t next = lists.mixed; next; next = shader->runs[next].next) {
        int place = shader->runs[next].place, at = surfaces_push(surfaces, place, shader->runs[next].lanes);
        interpolate(surfaces, at, 1, place, faces, (Lanes){run_indices(shader, next), false}, needs, flat);
    }
}

void KERNEL(surfaces_add_triangles)(Surfaces *surfaces, const Cluster *cluster, RunLists lists) {
    Faces faces;
    if (surfaces->needs) KERNEL(faces_prepare)(&faces, surfaces, cluster, lists);
    lookahead_step(&surfaces->tile->lookahead);
    bool flat = !surfaces->canvas.sites && surfaces->tile->frame->view.projection != PROJECTION_ANGULAR;
    if (flat && surfaces->needs == NEEDS_NORMALS)
        add_lists(surfaces, &faces, lists, NEEDS_NORMALS, true);
    else if (flat && surfaces->needs == (NEEDS_NORMALS | NEEDS_UVS))
        add_lists(surfaces, &faces, lists, NEEDS_NORMALS | NEEDS_UVS, true);
    else
        add_lists(surfaces, &faces, lists, surfaces->needs, false);
}
