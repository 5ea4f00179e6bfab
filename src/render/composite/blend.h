// Triangles that let light through, in exact order and in one walk. Their fragments are shaded as they come
// and kept; then each pixel's are put in order and composited from the front.
#pragma once

#include "render/composite/blender.h"
#include "render/composite/compositor.h"
#include "render/simd/simd.h"
#include "render/tile/fragments.h"

// A vector of one triangle's pixels.
typedef struct {
    Floats nearness; // at the centres. With one sample, NEARNESS_NONE where it is not covered
    Ints colours;
} Layer;

// The rest of it, which most layers of a frame with one sample never need.
typedef struct {
    Ints samples;
    float slopes[2];
    Primitive primitive;
} Coverage;

void KERNEL(blend_begin)(Blender *blender);
// Keeps one of the rasterizer's lists. Where no more light gets through, it closes the tile's pixels to what
// lies further back, so the opaque surfaces must have been shaded.
void KERNEL(blend_add)(Blender *blender, Tile *tile, const Fragments *list, const Pixel *colours);
// Adds all that was kept to the compositor's sums, and sets its transmittance in each plane.
void KERNEL(blend_resolve)(const Blender *blender, Tile *tile, Compositor *compositor);
