// Assimp's materials and their textures.
#pragma once

#include "formats/common/image_list.h"

#include <assimp/scene.h>

// Adds them to the scene under the same numbers, and after them a default one. Their images are only listed.
bool materials_read(const struct aiScene *imported, ImageList *images, Scene *scene, Error *error);
