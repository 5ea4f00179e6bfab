// One primitive of a glTF mesh becomes one Mesh.
#pragma once

#include "formats/gltf/document.h"
#include "scene/deform.h"

// Which of a primitive's attributes are wanted.
typedef struct {
    const json_t *json;
    size_t uv_sets[MESH_UV_SETS]; // the n of TEXCOORD_n, or GLTF_NONE
    size_t joint_count;           // of its skin; 0 without one
} PrimitiveDef;

// Fills a zeroed mesh and deformation, which the caller releases even on failure. The mesh has no primitives
// if there is nothing to draw. Safe to call from several threads at once.
bool primitive_read(Gltf *gltf, const PrimitiveDef *def, Mesh *mesh, Deformation *deformation, Error *error);
