// Wavefront material libraries.
#pragma once

#include "formats/common/names.h"

// Reads the `libraries` that an OBJ file names, and gives the scene a default material followed by those of
// the `used` ones that they define, with their textures. numbers[i] becomes the scene's material for the
// i'th used name. Whatever is missing or malformed gives a warning and a default.
bool mtl_load(const InputFile *model, const Names *libraries, const Names *used, uint32_t *numbers,
              Scene *scene, Error *error);
