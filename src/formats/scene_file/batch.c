#include "formats/scene_file/batch.h"

#include "base/memory.h"
#include "formats/common/origin.h"
#include "scene/polygon.h"

static bool reserve(Batch *batch, PrimitiveKind kind, size_t more_vertices, size_t more_primitives) {
    Mesh *mesh = &batch->mesh;
    mesh->kind = kind;
    size_t vertices = mesh->vertex_count + more_vertices,
           primitives = mesh->primitive_count + more_primitives;
    return ARRAY_RESERVE(mesh->positions, batch->position_capacity, 3 * vertices) &&
           ARRAY_RESERVE(mesh->colours, batch->colour_capacity, vertices) &&
           ARRAY_RESERVE(mesh->indices, batch->index_capacity, kind * primitives) &&
           (kind == PRIMITIVE_LINES || (ARRAY_RESERVE(mesh->normals, batch->normal_capacity, 3 * vertices) &&
                                        ARRAY_RESERVE(mesh->hidden_edges, batch->edge_capacity, primitives)));
}

static uint32_t add_vertex(Batch *batch, Vec3 position, Pixel colour) {
    Mesh *mesh = &batch->mesh;
    if (mesh->vertex_count == 0) {
        OriginSamples samples = {0};
        origin_sample(&samples, position);
        batch->origin = origin_choose(&samples);
        batch->bounds = bounds_empty();
    }
    origin_narrow(position, batch->origin, mesh->positions + 3 * mesh->vertex_count, &batch->bounds);
    mesh->colours[mesh->vertex_count] = colour;
    return (uint32_t)mesh->vertex_count++;
}

// The sum of a fan's cross products, which is right for concave polygons too.
static Vec3 flat_normal(const Facet *facet) {
    const Vec3 *p = facet->positions;
    Vec3 sum = {0, 0, 0};
    for (size_t i = 2; i < facet->count; i++)
        sum = vec3_add(sum, vec3_cross(vec3_sub(p[i - 1], p[0]), vec3_sub(p[i], p[0])));
    return sum;
}

bool batch_add_polygon(Batch *batch, const Facet *facet, const Affine *transform, Pixel colour) {
    size_t count = facet->count, triangle_count = count - 2;
    if (!reserve(batch, PRIMITIVE_TRIANGLES, count, triangle_count)) return false;
    Mesh *mesh = &batch->mesh;
    Affine for_normals = affine_for_normals(transform);
    Vec3 flat = flat_normal(facet);
    bool mirrored = affine_determinant(transform) < 0;
    uint32_t corners[FACET_MAX_CORNERS], first = (uint32_t)mesh->vertex_count;
    for (size_t i = 0; i < count; i++) {
        size_t from = mirrored ? count - 1 - i : i;
        corners[i] = add_vertex(batch, affine_point(transform, facet->positions[from]), colour);
        Vec3 normal = affine_direction(&for_normals, facet->curved ? facet->normals[from] : flat);
        vec3_to_floats(vec3_normalize(normal), mesh->normals + 3 * (size_t)corners[i]);
    }
    uint32_t *triangles = mesh->indices + 3 * mesh->primitive_count;
    if (!polygon_triangulate(mesh->positions, corners, count, triangles,
                             mesh->hidden_edges + mesh->primitive_count))
        return false;
    for (size_t i = 0; i < 3 * triangle_count; i++) triangles[i] += first;
    mesh->primitive_count += triangle_count;
    return true;
}

bool batch_add_line(Batch *batch, const Vec3 *points, size_t count, const Affine *transform, Pixel colour) {
    if (!reserve(batch, PRIMITIVE_LINES, count, count - 1)) return false;
    Mesh *mesh = &batch->mesh;
    for (size_t i = 0; i < count; i++) {
        uint32_t vertex = add_vertex(batch, affine_point(transform, points[i]), colour);
        if (i == 0) continue;
        mesh->indices[2 * mesh->primitive_count] = vertex - 1;
        mesh->indices[2 * mesh->primitive_count++ + 1] = vertex;
    }
    return true;
}

bool batch_finish(Batch *batch, BatchKind kind, Scene *scene, Error *error) {
    Material material = material_default();
    material.base = (Colour){1, 1, 1, 1};
    material.unpainted = false;
    material.unlit = kind != BATCH_LIT;
    batch->mesh.bounds = batch->bounds;
    return scene_add_model(scene, &batch->mesh, &material, batch->origin, NULL, error);
}
