// Fewer triangles for the same surface.
#pragma once

#include "geometry/welding/chunk.h"

// Removes vertices, the least missed first, until `target` triangles are left or the rest would cost too
// much. Open edges stay as they are, and so does the topology: nothing thin vanishes and no hole closes.
// `errors` says how far each triangle already is from the full surface. Returns the greatest such afterwards.
// In haste it takes a third of the time, and the errors are greater.
float simplify_chunk(MeshChunk *chunk, float *errors, int target, bool in_haste, Scratch scratch);
