// Keeps what each pixel's centre shows first, while the tile goes on to other layers and samples.
#pragma once

#include "render/composite/compositor.h"
#include "render/simd/simd.h"
#include "render/tile/fragments.h"

void KERNEL(first_hits_clear)(FirstHits *hits);
// Notes the pixels of a shaded layer that are the first to show anything. What is fully clear does not count.
void KERNEL(first_hits_add)(FirstHits *hits, const Tile *tile, const Pixel *colours);
// The same for a shaded list of blended fragments, which may come in any order.
void KERNEL(first_hits_add_list)(FirstHits *hits, const Tile *tile, const Fragments *list,
                                 const Pixel *colours);
