// From Assimp's scene to swoop's.
#pragma once

#include "formats/reader.h"

#include <assimp/scene.h>

// `root` stands in for the transform of the root node.
bool convert_scene(const InputFile *input, const struct aiScene *imported, const Affine *root, Scene *scene,
                   Error *error);
