// Mixing several surfaces in one pixel: the samples of anti-aliasing, and the layers of what is translucent.
//
// Layers are peeled from the front. Each pass finds the nearest surface beyond the last one, so the result is
// right whatever the order in the file, even where surfaces cut through each other. Pixels that are settled
// hide everything, which lets later passes skip most of the scene.
#pragma once

#include "render/composite/compositor.h"
#include "render/simd/simd.h"

void KERNEL(layers_clear)(Compositor *compositor);
// Adds the colours of what the tile shows. Returns whether some pixel needs another layer, and has then set
// the tile's peel depth for it.
bool KERNEL(layers_add)(Compositor *compositor, Tile *tile, const Pixel *colours, bool is_first_layer);
// Sets `colours` to the samples' mean over the background.
void KERNEL(layers_finish)(const Compositor *compositor, int sample_count, Colour background, Pixel *colours);
