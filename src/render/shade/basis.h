// A triangle in each lane, as the planes of its corners' weights. faces.h derives them.
#pragma once

#include "render/shade/surfaces.h"
#include "render/tile/vertices.h"

typedef struct {
    Vectors total, weights[2];
    Vectors edges[2];   // in view space
    Floats spread;      // a pixel spans spread * |n| / (d . n)^2 of the surface, at most
    Floats normal_sign; // negative where the file's normals point away from the side that is seen
} Basis;

// For a value that is a, b and c at the corners.
INLINE Vectors plane_through(const Basis *basis, Floats a, Floats b, Floats c) {
    Vectors plane = vectors_add_scaled(vectors_scale(basis->total, a), basis->weights[0], b - a);
    return vectors_add_scaled(plane, basis->weights[1], c - a);
}

// |n| times the most that a value changes over one unit of the surface.
INLINE Floats steepness(const Basis *basis, Floats a, Floats b, Floats c) {
    return vectors_length(vectors_add_scaled(vectors_scale(basis->edges[1], b - a), basis->edges[0], a - c));
}

INLINE Vectors vectors_select(Mask mask, Vectors yes, Vectors no) {
    return (Vectors){floats_select(mask, yes.x, no.x), floats_select(mask, yes.y, no.y),
                     floats_select(mask, yes.z, no.z)};
}

// How fast d . plane changes across the picture, squared. Only on a curved one does a step change d's z.
INLINE Floats slope_squared(Vectors plane, bool curved) {
    Floats flat = plane.x * plane.x + plane.y * plane.y;
    return curved ? flat + plane.z * plane.z : flat;
}

// The plane of the weight of the corner opposite an edge, which is zero along that edge.
INLINE Vectors edge_plane(const Basis *basis, int edge) {
    if (edge == 1) return vectors_sub(vectors_sub(basis->total, basis->weights[0]), basis->weights[1]);
    return basis->weights[edge == 0];
}

// A wireframe's pixels lie up to half a pixel outside their triangle. Where that is thinner than a pixel,
// its planes would give wild values there, so it gets those of its middle throughout.
static inline void level_thin(Basis *basis, const Tile *tile, Vectors start) {
    bool flat = tile->lens.orthographic;
    Vectors corners[3] = {start, vectors_add(start, basis->edges[0]), vectors_add(start, basis->edges[1])};
    Floats volume = flat ? basis->total.z : vectors_dot(start, basis->total);
    Mask thin = mask_first(0);
    for (int edge = 0; edge < 3; edge++) {
        Vectors opposite = corners[(edge + 2) % 3];
        Floats reach = slope_squared(edge_plane(basis, edge), !flat) *
                       (flat ? floats_of(1) : vectors_dot(opposite, opposite));
        thin |= floats_at_most(floats_abs(volume) * tile->lens.scale, floats_sqrt(reach));
    }
    Vectors towards = flat ? (Vectors){floats_of(0), floats_of(0), floats_of(1)} : start;
    basis->total = vectors_select(thin, towards, basis->total);
    for (int i = 0; i < 2; i++)
        basis->weights[i] =
            vectors_select(thin, vectors_scale(towards, floats_of(1.0F / 3)), basis->weights[i]);
}

// Returns the faces' own normals, on the side that is seen. `behind` is positive if that is the back.
INLINE Vectors find_basis(Basis *basis, const Surfaces *surfaces, const Quads corners[3], Floats *behind) {
    const Draw *draw = surfaces->draw;
    const Tile *tile = surfaces->tile;
    // Lengths count in focal distances, so that their products fit a float whatever the file's unit is.
    Floats unit = floats_of(tile->frame->per_focal_distance);
    Vectors first = vectors_from_quads(corners[0]),
            start = vectors_scale(positions_in_view(draw, first), unit), e[2];
    for (int i = 0; i < 2; i++)
        basis->edges[i] = e[i] = vectors_scale(
            vectors_transform(draw->to_view, vectors_sub(vectors_from_quads(corners[i + 1]), first)), unit);
    Vectors normal = vectors_cross(e[0], e[1]);
    Floats side = tile->lens.orthographic ? normal.z : vectors_dot(normal, start);
    *behind = draw->mirrored != (draw->mesh->closed_winding < 0) ? -side : side;
    normal = vectors_flip(normal, side);
    if (tile->lens.orthographic) {
        // Parallel rays see what the eye would of the triangle pressed flat onto the plane z = 1.
        basis->total = (Vectors){floats_of(0), floats_of(0), normal.z};
        basis->weights[0] =
            vectors_flip((Vectors){e[1].y * unit, -e[1].x * unit, e[1].x * start.y - e[1].y * start.x}, side);
        basis->weights[1] =
            vectors_flip((Vectors){-e[0].y * unit, e[0].x * unit, e[0].y * start.x - e[0].x * start.y}, side);
    } else {
        Vectors turned = vectors_flip(start, side);
        basis->total = normal;
        basis->weights[0] = vectors_cross(e[1], turned);
        basis->weights[1] = vectors_cross(turned, e[0]);
    }
    basis->spread = floats_abs(side) * (tile->lens.orthographic ? unit : floats_of(1)) / tile->lens.scale;
    if (draw->drawn_as != PRIMITIVE_TRIANGLES) level_thin(basis, tile, start);
    return (Vectors){-normal.x, -normal.y, -normal.z};
}

// The normals at the corners, in view space and on the side that is seen. `face` and `behind` are from
// find_basis(), and each corner's w is its word of COLUMN_NORMAL.
INLINE void find_corner_normals(Vectors n[3], Basis *basis, const Draw *draw, const Quads corners[3],
                                Vectors face, Floats behind) {
    if (draw_is_faceted(draw)) {
        n[0] = n[1] = n[2] = vectors_normalize(face);
        basis->normal_sign = -behind;
        return;
    }
    for (int i = 0; i < 3; i++) n[i] = normals_in_view(draw, floats_bits(corners[i].w));
    basis->normal_sign =
        draw->has_skirts ? -behind : vectors_dot(vectors_add(vectors_add(n[0], n[1]), n[2]), face);
    for (int i = 0; i < 3; i++) n[i] = vectors_flip(n[i], basis->normal_sign);
}

// TexturePlanes.span, for coordinates of which one unit holds so many texels.
INLINE Floats texel_span(const Basis *basis, const Floats u[3], const Floats v[3], const float texels[2]) {
    return floats_max(steepness(basis, u[0], u[1], u[2]) * texels[0],
                      steepness(basis, v[0], v[1], v[2]) * texels[1]) *
           basis->spread;
}
