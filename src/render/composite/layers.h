// Adding a tile's shaded surfaces to the sums, one layer of one sample at a time.
//
// In a frame that peels, each pass of the engine finds the nearest surface beyond the last one (Everitt's
// depth peeling). Pixels that are settled hide everything, which lets later passes skip most of the scene.
#pragma once

#include "render/composite/compositor.h"
#include "render/simd/simd.h"

void KERNEL(layers_clear)(Compositor *compositor);
// Adds the colours of what the tile shows, dimmed by the compositor's transmittance unless it is the first
// layer. Returns whether some pixel needs another layer, and has then set the tile's peel depth for it.
bool KERNEL(layers_add)(Compositor *compositor, Tile *tile, const Pixel *colours, bool is_first_layer);
// Sets `colours` to the samples' mean over the background.
void KERNEL(layers_finish)(const Compositor *compositor, int sample_count, Colour background, Pixel *colours);
