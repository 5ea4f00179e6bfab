// The faces' planes, evaluated at a ray.
#pragma once

#include "render/shade/faces.h"
#include "render/shade/srgb.h"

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

// Also gives Faces.total.
INLINE NormalPlanes normal_planes(const Faces *faces, Lanes lanes, Vectors *total) {
    Quads x = row_of(faces->normal[0], lanes), y = row_of(faces->normal[1], lanes),
          z = row_of(faces->normal[2], lanes);
    *total = (Vectors){x.w, y.w, z.w};
    return (NormalPlanes){{vectors_from_quads(x), vectors_from_quads(y), vectors_from_quads(z)}};
}

INLINE Vectors normals_at(const NormalPlanes *n, Vectors ray) {
    return (Vectors){vectors_dot(n->planes[0], ray), vectors_dot(n->planes[1], ray),
                     vectors_dot(n->planes[2], ray)};
}

typedef struct {
    Vectors total, u, v;
    Floats span;
} TexturePlanes;

INLINE TexturePlanes texture_planes(const Faces *faces, int set, Lanes lanes, Vectors total) {
    Quads u = row_of(faces->uvs[set][0], lanes);
    return (TexturePlanes){total, vectors_from_quads(u), plane_of(faces->uvs[set][1], lanes), u.w};
}

// The span is that of a cone through the pixel, so it needs no neighbouring pixels.
INLINE TexturePoints texture_points_at(const TexturePlanes *t, Vectors ray) {
    Floats inverse = 1.0F / vectors_dot(t->total, ray);
    return (TexturePoints){vectors_dot(t->u, ray) * inverse, vectors_dot(t->v, ray) * inverse,
                           t->span * inverse * inverse};
}

// Snapping lets a triangle cover samples just outside it, where its colours may leave their range.
INLINE Floats channel_at(Vectors plane, Vectors ray, Floats per_total) {
    return floats_clamp(vectors_dot(plane, ray) * per_total, 0, 1);
}

INLINE Floats find_channel(const Faces *faces, int channel, Lanes lanes, Vectors ray, Floats per_total) {
    return channel_at(plane_of(faces->colour[channel], lanes), ray, per_total);
}

INLINE Colours find_colours(const Faces *faces, Lanes lanes, Vectors total, Vectors ray, const Draw *draw) {
    Floats inverse = 1.0F / vectors_dot(total, ray), channels[4] = {[3] = floats_of(1)};
    for (int i = 0; i < 4; i++)
        if (i < 3 || draw->translucent) channels[i] = find_channel(faces, i, lanes, ray, inverse);
    Colours mixed = {channels[0], channels[1], channels[2], channels[3]};
    return draw->material->physical ? colours_for_display(mixed) : mixed;
}
