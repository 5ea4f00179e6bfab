// The faces of a mesh's solid cells that no two of them share.
#pragma once

#include "base/progress.h"
#include "scene/cells.h"

typedef struct {
    uint32_t cell, cursor; // as for cell_next_face()
    bool is_reversed;      // as it is wound, it looks into its cell
} OuterFace;

typedef struct {
    OuterFace *faces; // to free(), even after a failure
    size_t count;
} OuterFaces;

// For a loop that is at `face`. Their cells lie anywhere in the mesh.
static inline void outer_faces_prefetch(const CellMesh *cells, const OuterFace *face, const OuterFace *end) {
    if (!cells->starts || end - face <= 16) return;
    __builtin_prefetch(&cells->starts[face[16].cell]);
    __builtin_prefetch(&cells->nodes[cells->starts[face[8].cell]]);
}

// Their order does not depend on the threads. False when out of memory or cancelled.
bool outer_faces_find(const CellMesh *cells, OuterFaces *outer, Pool *pool, const Progress *progress);
