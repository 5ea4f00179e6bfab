// Turning glTF's seven ways of joining vertices into plain lists of points, lines and triangles.
#pragma once

#include "formats/gltf/accessor.h"

typedef enum {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN
} Mode;

// The mesh comes with its vertex count, and with `corner_count` indices in the order of `mode`, or none.
// This checks them, and sets the kind, the count of primitives and their indices.
bool topology_unroll(Gltf *gltf, Mode mode, size_t corner_count, Mesh *mesh, Error *error);

// Primitives may share one large array of vertices. This renumbers the mesh to have only those that it uses,
// and returns their old numbers in `kept` for the caller to free, or NULL if it uses all.
bool topology_compact(Gltf *gltf, Mesh *mesh, uint32_t **kept, Error *error);
