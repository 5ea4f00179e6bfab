#include "scene/cell_surface.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/progress.h"
#include "base/vec.h"
#include "scene/field.h"
#include "scene/outer_faces.h"
#include "scene/polygon.h"
#include <string.h>

typedef struct {
    const CellMesh *cells;
    Mesh *mesh;
    uint32_t *vertices;        // for each point, from 1; 0 until it is used
    uint32_t *points, *owners; // for each vertex; the cell of each primitive
    size_t point_capacity, position_capacity, owner_capacity, index_capacity, edge_capacity;
    uint32_t *ring; // of vertices, for the face at hand
    size_t ring_capacity;
    bool has_solids;
} Surface;

// NO_NODE when out of memory.
static uint32_t vertex_of(Surface *surface, uint32_t point) {
    if (surface->vertices[point]) return surface->vertices[point] - 1;
    Mesh *mesh = surface->mesh;
    size_t vertex = mesh->vertex_count;
    if (!ARRAY_RESERVE(surface->points, surface->point_capacity, vertex + 1) ||
        !ARRAY_RESERVE(mesh->positions, surface->position_capacity, 3 * vertex + 3))
        return NO_NODE;
    surface->points[vertex] = point;
    vec3_to_floats(cell_mesh_point(surface->cells, point), mesh->positions + 3 * vertex);
    surface->vertices[point] = (uint32_t)++mesh->vertex_count;
    return (uint32_t)vertex;
}

// Returns where their indices go, or NULL.
static uint32_t *add_primitives(Surface *surface, size_t count, size_t cell) {
    Mesh *mesh = surface->mesh;
    size_t first = mesh->primitive_count, end = first + count;
    if (!ARRAY_RESERVE(surface->owners, surface->owner_capacity, end) ||
        !ARRAY_RESERVE(mesh->indices, surface->index_capacity, end * mesh->kind) ||
        (mesh->kind == PRIMITIVE_TRIANGLES &&
         !ARRAY_RESERVE(mesh->hidden_edges, surface->edge_capacity, end)))
        return NULL;
    for (size_t i = first; i < end; i++) surface->owners[i] = (uint32_t)cell;
    mesh->primitive_count = end;
    return mesh->indices + first * mesh->kind;
}

static bool add_triangle(Surface *surface, size_t cell, uint32_t a, uint32_t b, uint32_t c,
                         uint8_t hidden_edges) {
    uint32_t *corners = add_primitives(surface, 1, cell);
    if (!corners) return false;
    memcpy(corners, (uint32_t[]){a, b, c}, sizeof(uint32_t[3]));
    surface->mesh->hidden_edges[surface->mesh->primitive_count - 1] = hidden_edges;
    return c != NO_NODE;
}

static bool add_polygon(Surface *surface, size_t cell, size_t count) {
    Mesh *mesh = surface->mesh;
    uint32_t *corners = add_primitives(surface, count - 2, cell);
    if (!corners || !polygon_triangulate(mesh->positions, surface->ring, count, corners,
                                         mesh->hidden_edges + mesh->primitive_count - (count - 2)))
        return false;
    for (size_t i = 0; i < 3 * (count - 2); i++) corners[i] = surface->ring[corners[i]];
    return true;
}

// A quadratic face is a fan around its centre, or else a triangle at each corner around the ring of its
// middles.
static bool add_face(Surface *surface, size_t cell, const CellFace *face, bool is_reversed) {
    uint32_t count = face->count;
    if (count < 3) return true;
    if (!ARRAY_RESERVE(surface->ring, surface->ring_capacity, count)) return false;
    uint32_t *ring = surface->ring;
    for (uint32_t i = 0; i < count; i++) {
        ring[i] = vertex_of(surface, face->ring[is_reversed ? (count - i) % count : i]);
        if (ring[i] == NO_NODE) return false;
    }
    bool has_centre = face->centre != NO_NODE, ok = true;
    if (!has_centre && 2 * (uint32_t)__builtin_popcount(face->middles) != count)
        return add_polygon(surface, cell, count);
    for (uint32_t i = 0; has_centre && i < count; i++)
        ok &=
            add_triangle(surface, cell, ring[i], ring[(i + 1) % count], vertex_of(surface, face->centre), 6);
    for (uint32_t i = 0; !has_centre && i < count; i += 2)
        ok &= add_triangle(surface, cell, ring[(i + count - 1) % count], ring[i], ring[i + 1], 4);
    for (uint32_t i = 3; !has_centre && i + 2 < count; i += 2)
        ok &= add_triangle(surface, cell, ring[1], ring[i], ring[i + 2], 7);
    return ok;
}

static bool add_outer_faces(Surface *surface, Pool *pool, const Progress *progress) {
    OuterFaces outer;
    bool ok = outer_faces_find(surface->cells, &outer, pool, progress);
    for (size_t i = 0; ok && i < outer.count; i++) {
        outer_faces_prefetch(surface->cells, outer.faces + i, outer.faces + outer.count);
        MeshCell cell;
        cell_mesh_get(surface->cells, outer.faces[i].cell, &cell);
        CellFace face;
        cell_next_face(&cell, &outer.faces[i].cursor, &face);
        ok = add_face(surface, outer.faces[i].cell, &face, outer.faces[i].is_reversed);
    }
    free(outer.faces);
    return ok;
}

// Except in a polyline, both ends come before the nodes between them.
static bool add_strokes(Surface *surface, size_t index, const MeshCell *cell) {
    uint32_t kind = surface->mesh->kind, count = cell->count, primitives = count - (kind - 1);
    uint32_t *corners = add_primitives(surface, primitives, index);
    for (uint32_t i = 0; corners && i < primitives * kind; i++) {
        uint32_t along = (i + kind - 1) / kind;
        bool is_in_order = kind == PRIMITIVE_POINTS || cell->type == CELL_POLY_LINE || along == 0;
        corners[i] = vertex_of(surface, cell->nodes[is_in_order          ? along
                                                    : along + 1 == count ? 1
                                                                         : along + 1]);
        if (corners[i] == NO_NODE) return false;
    }
    return corners;
}

static bool add_cell(Surface *surface, size_t index) {
    MeshCell cell;
    cell_mesh_get(surface->cells, index, &cell);
    int dimension = cell.shape->dimension;
    if (!cell.shape->is_known || int_min(dimension + 1, PRIMITIVE_TRIANGLES) != (int)surface->mesh->kind)
        return true;
    if (dimension < 2) return add_strokes(surface, index, &cell);
    CellFace face;
    bool ok = true;
    for (uint32_t cursor = 0; ok && dimension == 2 && cell_next_face(&cell, &cursor, &face);)
        ok = add_face(surface, index, &face, false);
    surface->has_solids |= dimension == 3;
    return ok;
}

static bool add_cells(Surface *surface, Pool *pool, const Progress *progress) {
    const CellMesh *cells = surface->cells;
    if (cell_mesh_is_full_grid(cells))
        return surface->mesh->kind != PRIMITIVE_TRIANGLES || add_outer_faces(surface, pool, progress);
    for (size_t i = 0; i < cells->cell_count; i++)
        if (!add_cell(surface, i) || (i % CELLS_PER_BLOCK == 0 && progress_cancelled(progress))) return false;
    return !surface->has_solids || add_outer_faces(surface, pool, progress);
}

bool cell_surface(const CellMesh *cells, PrimitiveKind kind, Mesh *mesh, Pool *pool, const Progress *progress,
                  Error *error) {
    *mesh = (Mesh){.kind = kind};
    Surface surface = {
        .cells = cells, .mesh = mesh, .vertices = memory_zeroed(cells->point_count, sizeof(uint32_t))};
    bool ok = surface.vertices && add_cells(&surface, pool, progress);
    for (size_t i = 0; ok && mesh->primitive_count > 0 && i < cells->field_count; i++) {
        const Field *from = &cells->fields[i];
        Field field;
        ok = field_gather(&field, from, from->domain == FIELD_ON_POINTS ? surface.points : surface.owners,
                          mesh_field_length(mesh, from->domain)) &&
             mesh_add_field(mesh, &field);
    }
    void *arrays[] = {surface.vertices, surface.points, surface.owners, surface.ring};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
    return ok || (progress_cancelled(progress) ? error_set(error, "cancelled") : error_out_of_memory(error));
}
