// Triangles that let light through, in exact order and in one walk. Their fragments are shaded as they come
// and kept; then each pixel's are put in order and composited from the front.
#pragma once

#include "render/composite/blender.h"
#include "render/composite/compositor.h"
#include "render/simd/simd.h"
#include "render/tile/fragments.h"

// A layer is a vector of one triangle's pixels. Its nearness is at their centres, and with one sample it is
// NEARNESS_NONE where they are not covered.
enum { LAYER_NEARNESS = 0, LAYER_COLOURS = LANES, LAYER_SAMPLES = 2 * LANES };

INLINE uint32_t *layer_words(const Blender *blender, uint32_t number, bool multisampled) {
    return blender->pixels + (size_t)number * (multisampled ? 3 : 2) * LANES;
}

void KERNEL(blend_begin)(Blender *blender);
// Keeps one of the rasterizer's lists. Where no more light gets through, it closes the tile's pixels to what
// lies further back, so the opaque surfaces must have been shaded.
void KERNEL(blend_add)(Blender *blender, Tile *tile, const Fragments *list, const Pixel *colours);
// Adds all that was kept to the compositor's sums, and sets its transmittance in each plane.
void KERNEL(blend_resolve)(const Blender *blender, Tile *tile, Compositor *compositor);
