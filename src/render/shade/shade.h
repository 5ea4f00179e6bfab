// The one shading stage, whichever engine found what each pixel sees.
#pragma once

#include "render/shade/shader.h"
#include "render/simd/simd.h"

// Sets shader->colours from tile->ids, to `background` where there is nothing. It also brings the nearness
// of the pixels that show the inside of a solid forward to the section plane.
void KERNEL(shade_tile)(Shader *shader, Tile *tile, Pixel background);

// Sets shader->fragment_colours, for fragments in any order. Each is shaded at its first sample.
void KERNEL(shade_fragments)(Shader *shader, Tile *tile, Fragments *fragments);
// The same for one of the rasterizer's lists.
void KERNEL(shade_list)(Shader *shader, Tile *tile, Fragments *list);

// For a list of a masked draw. Instead of its colour, each fragment gets a bit for each sample that is not in
// a hole; one that covers no sample gets anything. They are only a guess if it also gets MASK_AT_EDGE, and
// then its samples are best tested one by one.
enum { MASK_AT_EDGE = 1 << SAMPLE_COUNT };
void KERNEL(shade_list_mask)(Shader *shader, Tile *tile, Fragments *list);
