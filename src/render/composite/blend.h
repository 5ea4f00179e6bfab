// Triangles that let light through, in exact order and in one walk. Their fragments are shaded as they come
// and kept; then each pixel's are put in order and composited from the front.
#pragma once

#include "render/composite/blender.h"
#include "render/composite/sums.h"
#include "render/tile/fragments.h"

// A layer is a vector of one triangle's pixels. Its nearness is at their centres, and with one sample it is
// NEARNESS_NONE where they are not covered.
enum { LAYER_NEARNESS = 0, LAYER_COLOURS = LANES, LAYER_SAMPLES = 2 * LANES };

INLINE uint32_t *layer_words(const Blender *blender, uint32_t number, bool multisampled) {
    return blender->pixels + (size_t)number * (multisampled ? 3 : 2) * LANES;
}

// The light that has come through a vector's layers so far.
typedef struct {
    Colours sums;
    Floats transmittance;
} Light;

INLINE void light_pass_through(Light *light, Mask covered, Colours colour) {
    Floats weight = floats_select(covered, light->transmittance * colour.a, floats_of(0));
    light->sums = sums_with(light->sums, colour,
                            floats_select(floats_less(floats_of(LEAST_TRANSMITTANCE), light->transmittance),
                                          weight, floats_of(0)));
    light->transmittance -= weight;
}

INLINE Light light_so_far(const Blender *blender, size_t place) {
    return (Light){{floats_load(blender->sums[0] + place), floats_load(blender->sums[1] + place),
                    floats_load(blender->sums[2] + place), floats_load(blender->sums[3] + place)},
                   floats_load(blender->transmittance + place)};
}

void KERNEL(blend_begin)(Blender *blender);
// Keeps one of the rasterizer's lists. Where no more light gets through, it closes the tile's pixels to what
// lies further back, so the opaque surfaces must have been shaded.
void KERNEL(blend_add)(Blender *blender, Tile *tile, const Fragments *list, const Pixel *colours);
// Adds all that was kept to the compositor's sums, and sets its transmittance in each plane.
void KERNEL(blend_resolve)(const Blender *blender, Tile *tile, Compositor *compositor);
