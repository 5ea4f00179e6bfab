// Assimp's materials and their textures.
#pragma once

#include "formats/reader.h"

#include <assimp/scene.h>

// Adds them to the scene under the same numbers, and after them a default one.
bool looks_read(const Source *source, const struct aiScene *imported, Scene *scene, Error *error);
