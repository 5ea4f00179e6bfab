// Triangles with holes, such as leaves and fences. Their alpha is tested where the depth test passes, and
// what is solid then goes into the visibility buffer like any opaque surface: it hides what lies behind it
// from the walk, and is shaded only if nothing comes to lie in front of it.
#pragma once

#include "render/shade/shader.h"
#include "render/simd/simd.h"

// Draws the tile's masked draws. Both lists are scratch memory.
void KERNEL(masks_draw)(Tile *tile, Shader *shader, Fragments *list, Fragments *edges);
