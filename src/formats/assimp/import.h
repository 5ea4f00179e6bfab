// Running Assimp on a file that is already in memory, with no way to the disk but through swoop. Damaged
// files can crash Assimp or send it round in circles, so it runs in a process of its own.
#pragma once

#include "base/sandbox.h"
#include "formats/reader.h"

#include <assimp/scene.h>

// `extension` tells Assimp the format. Returns the sandbox that holds `*imported`, or NULL on failure.
Sandbox *import_scene(const InputFile *input, const char *extension, const struct aiScene **imported,
                      Error *error);
