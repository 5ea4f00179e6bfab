// The edges of one mesh that do not lie between exactly two triangles.
#pragma once

#include "geometry/measure.h"

typedef struct {
    uint32_t from, to; // vertices
    EdgeFault fault;
} MeshEdge;

// Start from {0}, and free() `edges`.
typedef struct {
    MeshEdge *edges;
    size_t count, capacity;
    size_t boundary_count;
    bool has_surface; // some triangle has three finite and different corners
} MeshEdges;

// The mesh is of triangles. Returns false when out of memory or cancelled.
bool mesh_find_faulty_edges(const Mesh *mesh, Pool *pool, const Progress *progress, MeshEdges *found);
