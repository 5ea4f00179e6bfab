// Running Assimp on a file that is already in memory, with no way to the disk but through swoop's own rules.
#pragma once

#include "formats/reader.h"

#include <assimp/scene.h>

// `extension` tells Assimp the format. NULL on failure.
const struct aiScene *import_scene(const InputFile *input, const char *extension, Error *error);
