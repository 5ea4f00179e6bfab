// Queues the pixels of a cluster's triangles, with what varies across them.
#include "render/shade/colour_map.h"
#include "render/shade/interpolate.h"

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
    Vectors total = needs && !(needs & NEEDS_NORMALS) ? plane_of(faces->total, lanes) : (Vectors){0};
    if (needs & NEEDS_NORMALS) {
        NormalPlanes planes = normal_planes(faces, lanes, &total);
        for (int i = 0; i < count; i++)
            surfaces->normals[first + i] = normals_at(&planes, rays_at(surfaces, place + i * LANES, flat));
    }
    for (int set = 0; set < MESH_UV_SETS; set++) {
        if (!(needs & needs_uv_set(set))) continue;
        TexturePlanes planes = texture_planes(faces, set, lanes, total);
        for (int i = 0; i < count; i++)
            surfaces->points[set][first + i] =
                texture_points_at(&planes, rays_at(surfaces, place + i * LANES, flat));
    }
    for (int i = 0; needs & NEEDS_RAMP && i < count; i++) {
        Vectors ray = rays_at(surfaces, place + i * LANES, flat);
        ramp_defer(&surfaces->colours[first + i], evaluate(faces->colour[0], lanes, ray),
                   vectors_dot(total, ray));
    }
    for (int i = 0; (needs & (NEEDS_COLOURS | NEEDS_RAMP)) == NEEDS_COLOURS && i < count; i++)
        surfaces->colours[first + i] =
            find_colours(faces, lanes, total, rays_at(surfaces, place + i * LANES, flat), surfaces->draw);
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
    else if (flat && surfaces->needs == (NEEDS_NORMALS | NEEDS_COLOURS | NEEDS_RAMP))
        add_lists(surfaces, &faces, lists, NEEDS_NORMALS | NEEDS_COLOURS | NEEDS_RAMP, true);
    else
        add_lists(surfaces, &faces, lists, surfaces->needs, false);
}
