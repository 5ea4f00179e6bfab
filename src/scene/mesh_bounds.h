#pragma once

#include "base/pool.h"
#include "scene/mesh.h"

// The box around the finite vertices that the mesh's primitives use, after `transform` unless that is NULL.
Bounds mesh_measure_bounds(const Mesh *mesh, const Affine *transform, Pool *pool);
