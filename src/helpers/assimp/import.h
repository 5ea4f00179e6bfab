// Running Assimp on a file that is already in memory, with no way to the disk but through swoop's own rules.
#pragma once

#include "base/folder.h"
#include "formats/reader.h"

#include <assimp/scene.h>

// `extension` tells Assimp the format. NULL on failure.
// `opened` gains the names of the other files that it reads.
const struct aiScene *import_scene(const InputFile *input, const char *extension, PathList *opened,
                                   Error *error);
