// The one shading stage, whichever engine found what each pixel sees.
#pragma once

#include "render/simd/simd.h"
#include "render/tile/tile.h"

// Sets tile->colours from tile->ids, to `background` where there is nothing. Alpha is the surface's own, and
// not premultiplied. In a layered frame it also sets tile->ranks, and brings the nearness of the pixels that
// show the inside of a solid forward to the section plane.
void KERNEL(shade_tile)(Tile *tile, Pixel background);
