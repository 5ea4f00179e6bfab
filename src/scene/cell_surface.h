// What is seen of a mesh of cells from outside.
#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "scene/cells.h"
#include "scene/mesh.h"

// Its cells of the dimension that `kind` draws, with their fields. For triangles, those are the flat cells
// and the faces that no two solid cells share. The mesh has no primitive if there are none. Release it either
// way.
bool cell_surface(const CellMesh *cells, PrimitiveKind kind, Mesh *mesh, Pool *pool, const Progress *progress,
                  Error *error);
