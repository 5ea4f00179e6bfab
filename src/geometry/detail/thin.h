// Fewer points for the same cloud.
#pragma once

#include "geometry/welding/chunk.h"

// No point is farther than this many cell widths from the one that stands for it: 3/4 of a cell on each axis,
// times sqrt(3).
#define THIN_ERROR_PER_CELL 1.3F

// Writes one point to `thinned` for each cell of a grid that holds any of `chunk`. `cell` is a power of two,
// so thinning a thinned cloud adds no error to that of the wider cell.
void thin_chunk(const MeshChunk *chunk, float cell, MeshChunk *thinned, Scratch scratch);
