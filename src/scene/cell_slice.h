// Where a plane cuts the solid cells of a mesh.
#pragma once

#include "scene/cells.h"
#include "scene/mesh.h"

// The triangles of normal . p = offset, which face along the normal. They have the cells' fields, in the same
// order and with the same ranges. Release the mesh even on failure, which is for want of memory.
bool cell_slice(const CellMesh *cells, Vec3 normal, double offset, Pool *pool, Mesh *mesh);
