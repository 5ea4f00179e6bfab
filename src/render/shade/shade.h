// The one shading stage, whichever engine found what each pixel sees.
#pragma once

#include "render/shade/shader.h"
#include "render/simd/simd.h"

// Sets shader->colours from tile->ids, to `background` where there is nothing. It also brings the nearness
// of the pixels that show the inside of a solid forward to the section plane.
void KERNEL(shade_tile)(Shader *shader, Tile *tile, Pixel background);
