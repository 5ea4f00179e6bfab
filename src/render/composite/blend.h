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
    Floats r, g, b; // premultiplied
    Floats transmittance;
} Light;

INLINE Light light_unhindered(void) {
    return (Light){floats_of(0), floats_of(0), floats_of(0), floats_of(1)};
}

INLINE void light_pass_through(Light *light, Mask covered, Colours colour) {
    Floats weight = floats_select(covered, light->transmittance * colour.a, floats_of(0));
    Floats seen = floats_select(floats_less(floats_of(LEAST_TRANSMITTANCE), light->transmittance), weight,
                                floats_of(0));
    *light = (Light){light->r + seen * colour.r, light->g + seen * colour.g, light->b + seen * colour.b,
                     light->transmittance - weight};
}

// A vector's layers that cover every sample, as they have come. With one sample they are composited too, and
// that stands unless one came out of order. It is all that the next layer touches, so it lies together.
typedef struct {
    Light light;
    Floats furthest;
} Veil;

INLINE Veil veil_load(const Blender *blender, size_t place) {
    const float *at = blender->veils + 5 * place;
    return (Veil){
        {floats_load(at), floats_load(at + LANES), floats_load(at + 2 * LANES), floats_load(at + 3 * LANES)},
        floats_load(at + 4 * LANES)};
}

INLINE void veil_store(Blender *blender, size_t place, Veil veil, bool with_colours) {
    float *at = blender->veils + 5 * place;
    if (with_colours) {
        floats_store(at, veil.light.r);
        floats_store(at + LANES, veil.light.g);
        floats_store(at + 2 * LANES, veil.light.b);
    }
    floats_store(at + 3 * LANES, veil.light.transmittance);
    floats_store(at + 4 * LANES, veil.furthest);
}

void KERNEL(blend_begin)(Blender *blender);
// Keeps one of the rasterizer's lists. Where no more light gets through, it closes the tile's pixels to what
// lies further back, so the opaque surfaces must have been shaded.
void KERNEL(blend_add)(Blender *blender, Tile *tile, const Fragments *list, const Pixel *colours);
// Adds all that was kept to the compositor's sums, and sets its transmittance in each plane.
void KERNEL(blend_resolve)(const Blender *blender, Tile *tile, Compositor *compositor);
