// From Assimp's scene to swoop's.
#pragma once

#include "formats/helper/transfer.h"

#include <assimp/scene.h>

// `root` stands in for the transform of the root node. Embedded images stay in Assimp's scene.
bool convert_scene(const struct aiScene *imported, const Affine *root, SceneReply *reply, Error *error);
