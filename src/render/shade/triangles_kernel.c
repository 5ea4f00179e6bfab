// Evaluates the faces' planes at each pixel's ray.
#include "render/shade/faces.h"

// The primitive of each lane. In a uniform patch only the first matters.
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

// The span is that of a cone through the pixel, so it needs no neighbouring pixels.
INLINE TexturePoints find_texture_points(const Faces *faces, int set, Lanes lanes, Vectors ray) {
    Floats inverse = 1.0F / evaluate(faces->total, lanes, ray);
    Quads u = row_of(faces->uvs[set][0], lanes);
    return (TexturePoints){vectors_dot(vectors_from_quads(u), ray) * inverse,
                           evaluate(faces->uvs[set][1], lanes, ray) * inverse, u.w * inverse * inverse};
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

// Where `needs`, `uniform` and `flat` are constants, the compiler drops all that they rule out.
INLINE void add_patches(Surfaces *surfaces, const Faces *faces, int next, Needs needs, bool uniform,
                        bool flat) {
    const Tile *tile = surfaces->tile;

    bool curved = !flat && tile->frame->view.projection == PROJECTION_ANGULAR;
    while (next) {
        Patch patch = tile->patches[next];
        Lanes lanes = {patch_indices(tile, next), uniform};
        next = patch.next;
        int at = surfaces_push(surfaces, patch);
        Vectors ray = curved ? pixels_rays(tile, patch.place) : pixels_flat_rays(tile, patch.place);

        if (needs.normals)
            surfaces->normals[at] =
                (Vectors){evaluate(faces->normal[0], lanes, ray), evaluate(faces->normal[1], lanes, ray),
                          evaluate(faces->normal[2], lanes, ray)};
        for (int set = 0; set < MESH_UV_SETS; set++)
            if (needs.uv_sets[set]) surfaces->points[set][at] = find_texture_points(faces, set, lanes, ray);
        if (needs.colours)
            surfaces->colours[at] = find_colours(faces, lanes, ray, surfaces->draw->translucent);
        for (int i = 0; needs.tangents && i < 2; i++)
            surfaces->tangents[i][at] = plane_of(faces->tangents[i], lanes);
        if (needs.marks) find_marks(surfaces, at, faces, lanes, ray);
    }
}

INLINE void add_lists(Surfaces *surfaces, const Faces *faces, PatchLists lists, Needs needs, bool flat) {
    add_patches(surfaces, faces, lists.uniform, needs, true, flat);
    add_patches(surfaces, faces, lists.mixed, needs, false, flat);
}

void KERNEL(surfaces_add_triangles)(Surfaces *surfaces, const Cluster *cluster, PatchLists lists) {
    Needs needs = surfaces->needs;
    bool rare = needs.colours || needs.uv_sets[1] || needs.tangents || needs.marks;
    Faces faces;
    if (rare || needs.normals || needs.uv_sets[0]) KERNEL(faces_prepare)(&faces, surfaces, cluster, lists);
    if (rare || !needs.normals || surfaces->tile->frame->view.projection == PROJECTION_ANGULAR)
        add_lists(surfaces, &faces, lists, needs, false);
    else if (needs.uv_sets[0])
        add_lists(surfaces, &faces, lists, (Needs){.normals = true, .uv_sets = {true}}, true);
    else
        add_lists(surfaces, &faces, lists, (Needs){.normals = true}, true);
}
