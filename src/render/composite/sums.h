// Adding up the light of a vector of pixels, and turning the sums into colours.
#pragma once

#include "render/composite/compositor.h"
#include "render/tile/pixels.h"

// `weight` is the alpha times the share of light that gets through to the eye.
INLINE Colours sums_with(Colours sums, Colours colour, Floats weight) {
    return (Colours){sums.r + weight * colour.r, sums.g + weight * colour.g, sums.b + weight * colour.b,
                     sums.a + weight};
}

INLINE Colours sums_load(const Compositor *compositor, int place) {
    return (Colours){floats_load(compositor->sums[0] + place), floats_load(compositor->sums[1] + place),
                     floats_load(compositor->sums[2] + place), floats_load(compositor->sums[3] + place)};
}

INLINE void sums_store(Compositor *compositor, int place, Colours sums) {
    floats_store(compositor->sums[0] + place, sums.r);
    floats_store(compositor->sums[1] + place, sums.g);
    floats_store(compositor->sums[2] + place, sums.b);
    floats_store(compositor->sums[3] + place, sums.a);
}

// The samples' mean over the background.
INLINE Ints sums_finish(Colours sums, int sample_count, Colour background, Pixel empty) {
    float share = 1.0F / (float)sample_count;
    Floats cover = sums.a * share, behind = floats_positive(1.0F - cover) * background.a,
           alpha = cover + behind;
    Colours premultiplied = {sums.r * share + behind * background.r, sums.g * share + behind * background.g,
                             sums.b * share + behind * background.b, alpha};
    Ints mixed = colours_pack(colours_scale(premultiplied, 1.0F / alpha));
    return ints_select(floats_less(floats_of(0), cover), mixed, ints_of((int32_t)empty));
}
