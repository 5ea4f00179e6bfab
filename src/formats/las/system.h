// The coordinate system that a LAS file's variable-length records state.
#pragma once

#include "formats/geo/crs.h"

// The header, of `header_size` bytes, is known to lie within the file.
Crs las_read_system(const InputFile *input, size_t header_size, Scene *scene);
