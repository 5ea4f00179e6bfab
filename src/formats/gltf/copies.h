// EXT_mesh_gpu_instancing: a node that shows its mesh many times.
#pragma once

#include "formats/gltf/document.h"

// One for a node without the extension.
bool copies_count(const Gltf *gltf, const json_t *node, size_t *count, Error *error);
// Where each of them is relative to the node, in an array to free(). NULL on failure.
Affine *copies_read(Gltf *gltf, const json_t *node, size_t count, Error *error);
