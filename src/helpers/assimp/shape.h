// The points, lines or triangles of one of Assimp's meshes.
#pragma once

#include "base/error.h"
#include "scene/deform.h"
#include "scene/material.h"

#include <assimp/mesh.h>

// Fills a zeroed mesh and deformation, which the caller releases even on failure. The mesh has no primitives
// if `from` has none of that kind. The joints are numbered as its bones are.
bool shape_read(const struct aiMesh *from, PrimitiveKind kind, const Material *material, Mesh *mesh,
                Deformation *deformation, Error *error);
