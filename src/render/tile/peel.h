// Makes a tile ready for an engine: empty, but for the limits that a section plane and earlier layers set.
#pragma once

#include "render/simd/simd.h"
#include "render/tile/tile.h"

void KERNEL(peel_begin_first)(Tile *tile);
// For the layer beyond tile->peel. Pixels whose peel depth is NEARNESS_NONE are settled, and hide everything.
void KERNEL(peel_begin_next)(Tile *tile);

// Whether a ray enters inside a solid shows only at the next face, which may lie beyond where it leaves. So
// such rays go on, and this clears the pixels that were shaded out there.
void KERNEL(peel_drop_beyond)(Tile *tile, Pixel *colours, Pixel background);
