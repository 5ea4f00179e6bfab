// Keeps what each pixel's centre shows first, while the tile goes on to other layers and samples.
#pragma once

#include "render/composite/compositor.h"
#include "render/simd/simd.h"

void KERNEL(first_hits_clear)(FirstHits *hits);
// Notes the pixels of a shaded layer that are the first to show anything. What is fully clear does not count.
void KERNEL(first_hits_add)(FirstHits *hits, const Tile *tile, const Pixel *colours);
