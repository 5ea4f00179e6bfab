#include "scene/cell_surface.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/progress.h"
#include "base/vec.h"
#include "scene/field.h"
#include "scene/polygon.h"

#include <math.h>
#include <string.h>

// A face that has been met once. Its three lowest corners tell it from all others, and the lowest has the
// list.
typedef struct {
    uint32_t next; // from 1
    uint32_t corners[2], cell, cursor;
} OpenFace;

typedef struct {
    const CellMesh *cells;
    Mesh *mesh;
    uint32_t *vertices;        // for each point, from 1; 0 until it is used
    uint32_t *points, *owners; // for each vertex; the cell of each primitive
    size_t point_capacity, position_capacity, owner_capacity, index_capacity, edge_capacity;
    uint32_t *ring; // of vertices, for the face at hand
    size_t ring_capacity;

    // Faces are struck out as their twins arrive, so that only the front of the sweep takes memory.
    uint32_t *heads, unused;
    OpenFace *open;
    size_t open_count, open_capacity;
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

static Vec3 middle_of(const CellMesh *cells, const CellFace *face) {
    Vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < face->count; i++) sum = vec3_add(sum, cell_mesh_point(cells, face->ring[i]));
    return vec3_scale(sum, 1 / fmax(face->count, 1));
}

// Programs disagree about which way a cell is wound, so a face is turned away from the cell's middle.
static bool add_outer_face(Surface *surface, size_t index, uint32_t cursor) {
    const CellMesh *cells = surface->cells;
    MeshCell cell;
    cell_mesh_get(cells, index, &cell);
    CellFace face, other;
    cell_next_corners(&cell, &(uint32_t){cursor}, &face);
    Vec3 middle = middle_of(cells, &face), normal = {0, 0, 0};
    for (uint32_t i = 0; i < face.count; i++)
        normal = vec3_add(
            normal, vec3_cross(vec3_sub(cell_mesh_point(cells, face.ring[i]), middle),
                               vec3_sub(cell_mesh_point(cells, face.ring[(i + 1) % face.count]), middle)));
    double ahead = 0;
    enum { ENOUGH_FACES = 64 };
    for (uint32_t at = 0, count = 0; count < ENOUGH_FACES && cell_next_corners(&cell, &at, &other); count++)
        ahead += vec3_dot(normal, vec3_sub(middle_of(cells, &other), middle));
    cell_next_face(&cell, &cursor, &face);
    return add_face(surface, index, &face, ahead > 0);
}

// False if it has fewer than three different corners, as where a hexahedron stands for a wedge.
static inline bool find_lowest(const CellFace *face, uint32_t lowest[3]) {
    uint32_t a = NO_NODE, b = NO_NODE, c = NO_NODE;
    for (uint32_t i = 0; i < face->count; i++) {
        uint32_t node = face->ring[i];
        node = node == a || node == b ? NO_NODE : node;
        uint32_t past_a = node > a ? node : a, past_b = past_a > b ? past_a : b;
        a = node < a ? node : a;
        b = past_a < b ? past_a : b;
        c = past_b < c ? past_b : c;
    }
    lowest[0] = a, lowest[1] = b, lowest[2] = c;
    return c != NO_NODE;
}

static bool meet_face(Surface *surface, size_t cell, uint32_t cursor, const CellFace *face) {
    uint32_t lowest[3];
    if (!find_lowest(face, lowest)) return true;
    for (uint32_t *link = &surface->heads[lowest[0]]; *link; link = &surface->open[*link - 1].next) {
        uint32_t number = *link;
        OpenFace *twin = &surface->open[number - 1];
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a link leads to a face that was added
        if (twin->corners[0] != lowest[1] || twin->corners[1] != lowest[2]) continue;
        *link = twin->next;
        twin->next = surface->unused;
        surface->unused = number;
        return true;
    }
    if (!surface->unused && !ARRAY_RESERVE(surface->open, surface->open_capacity, surface->open_count + 1))
        return false;
    uint32_t number = surface->unused ? surface->unused : (uint32_t)++surface->open_count;
    if (surface->unused) surface->unused = surface->open[number - 1].next;
    surface->open[number - 1] =
        (OpenFace){surface->heads[lowest[0]], {lowest[1], lowest[2]}, (uint32_t)cell, cursor};
    surface->heads[lowest[0]] = number;
    return true;
}

// A voxel's faces are those at the low and the high end of each axis in turn.
static bool add_rim_of_grid(Surface *surface) {
    enum { FACE_CURSOR = sizeof "0123" };
    const CellMesh *cells = surface->cells;
    const size_t steps[3] = {cells->sides[0] - 1, cells->sides[1] - 1, cells->sides[2] - 1};
    bool ok = true;
    for (uint32_t side = 0; side < 6; side++) {
        size_t axis = side / 2, u = (axis + 1) % 3, v = (axis + 2) % 3, at[3];
        at[axis] = side % 2 ? steps[axis] - 1 : 0;
        for (at[v] = 0; at[v] < steps[v]; at[v]++)
            for (at[u] = 0; ok && at[u] < steps[u]; at[u]++)
                ok = add_outer_face(surface, (at[2] * steps[1] + at[1]) * steps[0] + at[0],
                                    side * FACE_CURSOR);
    }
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
    for (uint32_t cursor = 0, start = 0; ok && dimension == 3 && cell_next_corners(&cell, &cursor, &face);
         start = cursor)
        ok = meet_face(surface, index, start, &face);
    return ok;
}

static bool add_cells(Surface *surface, const Progress *progress) {
    const CellMesh *cells = surface->cells;
    if (!cells->types && cells->sides[0] > 1 && cells->sides[1] > 1 && cells->sides[2] > 1)
        return surface->mesh->kind != PRIMITIVE_TRIANGLES || add_rim_of_grid(surface);
    surface->heads = memory_zeroed(cells->point_count, sizeof *surface->heads);
    if (!surface->heads) return false;
    for (size_t i = 0; i < cells->cell_count; i++)
        if (!add_cell(surface, i) || (i % CELLS_PER_BLOCK == 0 && progress_cancelled(progress))) return false;
    for (size_t point = 0; surface->open && point < cells->point_count; point++)
        for (uint32_t next = surface->heads[point]; next; next = surface->open[next - 1].next)
            if (!add_outer_face(surface, surface->open[next - 1].cell, surface->open[next - 1].cursor))
                return false;
    return true;
}

bool cell_surface(const CellMesh *cells, PrimitiveKind kind, Mesh *mesh, const Progress *progress,
                  Error *error) {
    *mesh = (Mesh){.kind = kind};
    Surface surface = {
        .cells = cells, .mesh = mesh, .vertices = memory_zeroed(cells->point_count, sizeof(uint32_t))};
    bool ok = surface.vertices && add_cells(&surface, progress);
    for (size_t i = 0; ok && mesh->primitive_count > 0 && i < cells->field_count; i++) {
        const Field *from = &cells->fields[i];
        Field field;
        ok = field_gather(&field, from, from->domain == FIELD_ON_POINTS ? surface.points : surface.owners,
                          mesh_field_length(mesh, from->domain)) &&
             mesh_add_field(mesh, &field);
    }
    void *arrays[] = {surface.vertices, surface.points, surface.owners,
                      surface.ring,     surface.heads,  surface.open};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
    return ok || (progress_cancelled(progress) ? error_set(error, "cancelled") : error_out_of_memory(error));
}
