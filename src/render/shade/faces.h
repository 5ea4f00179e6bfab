// From a pixel's triangle back to the point on it that the pixel sees.
//
// The ray d meets the triangle p + a * e1 + b * e2 where a = d . (e2 x p) / d . n and b = d . (p x e1) / d .
// n, with n = e1 x e2. These weights are correct in perspective by construction, hold for any projection, and
// ask nothing of the engine but the triangle's id.
#pragma once

#include "render/clusters/vertices.h"
#include "render/shade/patch.h"
#include "render/shade/sample.h"

// What a shader needs. Passing constants lets the compiler drop the rest.
typedef struct {
    bool uv_sets[MESH_UV_SETS], colours;
    bool any_view; // besides perspective
} Needs;

// A cluster's vertices in view space.
typedef struct {
    QuadTable position_u, normal_v, colour, second_uv;
} VertexTables;

// Lengths are counted in focal distances, so that their cubes fit a float whatever the file's unit is.
INLINE float shading_unit(const Frame *frame) { return (float)(1 / frame->view.focal_distance); }

INLINE Floats column_load(const Batch *batch, Column column, int first) {
    return floats_load(cluster_floats(batch->cluster, batch->draw->mesh->layout.place[column]) + first);
}

INLINE void tables_fill(VertexTables *tables, const Batch *batch, Needs needs) {
    Floats unit = floats_of(shading_unit(batch->tile->frame));
    for (int first = 0; first < batch->cluster->vertex_count; first += LANES) {
        Vectors p = vectors_scale(vertices_in_view(batch->draw, batch->cluster, first), unit);
        Vectors n = normals_in_view(batch->draw, floats_bits(column_load(batch, COLUMN_NORMAL, first)));
        Floats u = needs.uv_sets[0] ? column_load(batch, COLUMN_U0, first) : p.z;
        Floats v = needs.uv_sets[0] ? column_load(batch, COLUMN_V0, first) : n.z;
        table_store(&tables->position_u, first, (Quads){p.x, p.y, p.z, u});
        table_store(&tables->normal_v, first, (Quads){n.x, n.y, n.z, v});
        if (needs.colours) {
            Colours c = colours_unpack(floats_bits(column_load(batch, COLUMN_COLOUR, first)));
            table_store(&tables->colour, first, (Quads){c.r, c.g, c.b, c.a});
        }
        if (needs.uv_sets[1]) {
            u = column_load(batch, COLUMN_U1, first);
            v = column_load(batch, COLUMN_V1, first);
            table_store(&tables->second_uv, first, (Quads){u, v, u, v});
        }
    }
}

// A value at the first corner, and its changes along the two edges from there.
typedef struct {
    Floats start, along[2];
} Varying;

INLINE Varying varying_between(Floats a, Floats b, Floats c) { return (Varying){a, {b - a, c - a}}; }
INLINE Floats varying_at(Varying v, const Floats weights[2]) {
    return v.start + v.along[0] * weights[0] + v.along[1] * weights[1];
}

// One triangle in each lane.
typedef struct {
    Ints indices, primitives;
    Vectors edges[2], normal; // the face's own, of any length
    Vectors planes[2], total; // weight i is ray . planes[i] / ray . total
    Varying normals[3], colours[4], uvs[MESH_UV_SETS][2];
} Faces;

INLINE void faces_set_planes(Faces *faces, const Quads p[3], bool orthographic) {
    Vectors start = vectors_from_quads(p[0]);
    Vectors e1 = faces->edges[0] = vectors_sub(vectors_from_quads(p[1]), start);
    Vectors e2 = faces->edges[1] = vectors_sub(vectors_from_quads(p[2]), start);
    faces->total = faces->normal = vectors_cross(e1, e2);
    if (orthographic) {
        // Parallel rays see what the eye would of the triangle pressed flat onto the plane z = 1.
        start.z = floats_of(1);
        e1.z = e2.z = faces->total.x = faces->total.y = floats_of(0);
    }
    faces->planes[0] = vectors_cross(e2, start);
    faces->planes[1] = vectors_cross(start, e1);
}

INLINE void lookup_corners(Quads corners[3], const QuadTable *table, const int32_t *primitives) {
    for (int i = 0; i < 3; i++) corners[i] = table_lookup(table, primitives, i);
}

INLINE void faces_fetch(Faces *faces, const Batch *batch, const VertexTables *tables, Ints indices,
                        Needs needs) {
    int32_t primitives[LANES];
    for (int lane = 0; lane < LANES; lane++)
        primitives[lane] = (int32_t)batch->cluster->words[ints_lane(&indices, lane)];
    faces->indices = indices;
    faces->primitives = ints_from_lanes(primitives);

    Quads q[3];
    lookup_corners(q, &tables->position_u, primitives);
    faces_set_planes(faces, q, needs.any_view && batch->tile->lens.orthographic);
    if (needs.uv_sets[0]) faces->uvs[0][0] = varying_between(q[0].w, q[1].w, q[2].w);
    lookup_corners(q, &tables->normal_v, primitives);
    faces->normals[0] = varying_between(q[0].x, q[1].x, q[2].x);
    faces->normals[1] = varying_between(q[0].y, q[1].y, q[2].y);
    faces->normals[2] = varying_between(q[0].z, q[1].z, q[2].z);
    if (needs.uv_sets[0]) faces->uvs[0][1] = varying_between(q[0].w, q[1].w, q[2].w);
    if (needs.colours) {
        lookup_corners(q, &tables->colour, primitives);
        faces->colours[0] = varying_between(q[0].x, q[1].x, q[2].x);
        faces->colours[1] = varying_between(q[0].y, q[1].y, q[2].y);
        faces->colours[2] = varying_between(q[0].z, q[1].z, q[2].z);
        faces->colours[3] = varying_between(q[0].w, q[1].w, q[2].w);
    }
    if (needs.uv_sets[1]) {
        lookup_corners(q, &tables->second_uv, primitives);
        faces->uvs[1][0] = varying_between(q[0].x, q[1].x, q[2].x);
        faces->uvs[1][1] = varying_between(q[0].y, q[1].y, q[2].y);
    }
}

// Inside a large triangle, patch after patch can use the same faces.
INLINE bool faces_match(const Faces *faces, Ints indices) {
    return mask_bits(ints_equal(faces->indices, indices)) == ALL_LANES;
}

// Where the rays of one patch meet their faces.
typedef struct {
    Vectors ray;   // as the planes take it
    Vectors sight; // its direction in view space, of any length
    Floats facing; // ray . total: negative where the corners go anticlockwise
    Floats weights[2], unclamped[2];
    Floats per_pixel; // turns a plane's slope into a weight's change from one pixel to the next
    float pixel_size; // of the ray
    bool curved;      // the picture is not flat, so a step across it changes the ray's z too
} Hits;

INLINE Hits hits_find(const Faces *faces, const Tile *tile, int place, Needs needs) {
    Hits hits = {.pixel_size = 1 / tile->lens.scale};
    hits.sight = hits.ray = needs.any_view ? pixels_rays(tile, place) : pixels_flat_rays(tile, place);
    hits.curved = needs.any_view && tile->frame->view.projection == PROJECTION_ANGULAR;
    if (needs.any_view && tile->lens.orthographic) {
        float unit = shading_unit(tile->frame);
        hits.ray.x *= unit;
        hits.ray.y *= unit;
        hits.pixel_size *= unit;
        hits.sight.x = hits.sight.y = floats_of(0);
    }
    hits.facing = vectors_dot(hits.ray, faces->total);
    Floats inverse = 1.0F / hits.facing;
    hits.per_pixel = inverse * hits.pixel_size;
    for (int i = 0; i < 2; i++) hits.unclamped[i] = vectors_dot(hits.ray, faces->planes[i]) * inverse;
    // Snapping lets a triangle cover samples just outside it, which for a sliver is far outside in weights.
    hits.weights[0] = floats_clamp(hits.unclamped[0], 0, 1);
    hits.weights[1] = floats_min(floats_positive(hits.unclamped[1]), 1.0F - hits.weights[0]);
    return hits;
}

INLINE Vectors hits_normal(const Faces *faces, const Hits *hits) {
    return (Vectors){varying_at(faces->normals[0], hits->weights),
                     varying_at(faces->normals[1], hits->weights),
                     varying_at(faces->normals[2], hits->weights)};
}

// The face's normal on the side that is seen.
INLINE Vectors hits_face(const Faces *faces, const Hits *hits) {
    return vectors_flip(faces->normal, -hits->facing);
}

INLINE Colours hits_colour(const Faces *faces, const Hits *hits) {
    return (Colours){
        varying_at(faces->colours[0], hits->weights), varying_at(faces->colours[1], hits->weights),
        varying_at(faces->colours[2], hits->weights), varying_at(faces->colours[3], hits->weights)};
}

INLINE Floats slope_squared(const Hits *hits, Vectors slope) {
    Floats flat = slope.x * slope.x + slope.y * slope.y;
    return hits->curved ? flat + slope.z * slope.z : flat;
}

INLINE TexturePoints hits_texture_points(const Faces *faces, const Hits *hits, int set) {
    // The quotient rule gives each weight's slope exactly, with no need for neighbouring pixels.
    Vectors slopes[2];
    for (int i = 0; i < 2; i++)
        slopes[i] = vectors_scale(vectors_add_scaled(faces->planes[i], faces->total, -hits->weights[i]),
                                  hits->per_pixel);
    const Varying *uv = faces->uvs[set];
    Floats rates[2];
    for (int i = 0; i < 2; i++)
        rates[i] = slope_squared(
            hits, vectors_add_scaled(vectors_scale(slopes[0], uv[i].along[0]), slopes[1], uv[i].along[1]));
    return (TexturePoints){varying_at(uv[0], hits->weights), varying_at(uv[1], hits->weights), rates[0],
                           rates[1]};
}
