// The two customs for a colour in the spare 16 bits of a binary STL's facets. Many writers leave rubbish
// there, so they count only in a file that marks them.
#pragma once

#include "scene/scene.h"

enum { STL_COUNT_OFFSET = 80, STL_HEADER_BYTES = 84, STL_RECORD_BYTES = 50 };

// Colours the mesh or its material, from a file that holds the mesh's facets. False when out of memory.
bool stl_read_colours(const uint8_t *file, Mesh *mesh, Material *material);
