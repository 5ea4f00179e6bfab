// One scan of an E57 file, which becomes a part.
#pragma once

#include "formats/e57/tree.h"

// A scan without valid points adds nothing.
bool e57_read_scan(const E57Tree *tree, const E57Element *element, size_t number, size_t count,
                   const InputFile *input, Scene *scene, Error *error);
