// Running Assimp on a file that is already in memory, with no way to the disk but through swoop.
#pragma once

#include "formats/reader.h"

#include <assimp/scene.h>

// `extension` tells Assimp the format. Returns a scene for aiReleaseImport(), or NULL.
const struct aiScene *import_scene(const Source *source, const char *extension, Error *error);
