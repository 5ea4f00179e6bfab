// Assimp's materials and their textures.
#pragma once

#include "formats/reader.h"

#include <assimp/scene.h>

// Adds them to the scene under the same numbers, and after them a default one.
bool looks_read(const InputFile *input, const struct aiScene *imported, Scene *scene, Error *error);
