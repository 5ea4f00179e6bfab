// Assimp's materials and their textures.
#pragma once

#include "base/folder.h"

#include "formats/common/image_list.h"

#include <assimp/scene.h>

// Adds them to the scene under the same numbers, and after them a default one. Their images are only listed.
bool materials_read(const struct aiScene *imported, ImageList *images, Scene *scene, Error *error);

// Adds the name of every texture, whether or not swoop has a use for it.
bool materials_list_files(const struct aiScene *imported, PathList *names, Error *error);
