// The edges of one mesh that do not lie between exactly two triangles, and whether the others' triangles
// agree.
#pragma once

#include "geometry/measure.h"

typedef struct {
    uint32_t from, to; // vertices, in the order of the triangle's winding
    uint32_t triangle; // one that has it
    EdgeFault fault;
} MeshEdge;

// Start from {0}.
typedef struct {
    MeshEdge *edges;
    size_t count, capacity;
    size_t boundary_count;
    bool has_surface;  // some triangle has three finite and different corners
    bool has_mismatch; // two triangles run along their common edge in the same direction

    // If the caller sets this to sides_create() of the triangles, neighbours are joined in it.
    uint32_t *sides;
} MeshEdges;

// The mesh is of triangles. Returns false when out of memory or cancelled.
bool mesh_find_faulty_edges(const Mesh *mesh, Pool *pool, const Progress *progress, MeshEdges *found);
void mesh_edges_release(MeshEdges *found);
