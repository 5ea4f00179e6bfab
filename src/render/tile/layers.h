// Mixing several surfaces in one pixel: the samples of anti-aliasing, and the layers of what is translucent.
//
// Layers are peeled from the front. Each pass finds the nearest surface beyond the last one, so the result is
// right whatever the order in the file, even where surfaces cut through each other. Pixels that are settled
// hide everything, which lets later passes skip most of the scene.
#pragma once

#include "render/simd/simd.h"
#include "render/tile/tile.h"

// Makes the tile ready for an engine, with the limits that a section plane sets.
void KERNEL(layers_begin_first)(Tile *tile);
void KERNEL(layers_begin_next)(Tile *tile);

void KERNEL(layers_clear_sums)(Tile *tile);
// Adds tile->colours to the sums. Returns whether some pixel needs another layer.
bool KERNEL(layers_add)(Tile *tile, bool is_first_layer, bool is_centre_sample);
// Sets tile->colours to the samples' mean over the background.
void KERNEL(layers_finish)(Tile *tile, int sample_count);
