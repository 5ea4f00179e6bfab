// From light of any strength to what a display can show.
#pragma once

#include "render/shade/srgb.h"
#include "render/simd/vectors.h"

INLINE Vectors colours_to_linear(Colours c) {
    return (Vectors){linear_from_display(c.r), linear_from_display(c.g), linear_from_display(c.b)};
}

// Khronos's PBR Neutral curve: colours stay true up to a knee, and above it fade towards white.
INLINE Vectors tone_map(Vectors light) {
    const float knee = 0.76F, headroom = 1 - knee, fading = 0.15F;
    Floats least = floats_clamp(floats_min(floats_min(light.x, light.y), light.z), 0, 0.08F);
    Floats reflection = least - 6.25F * least * least;
    light = vectors_sub(light, (Vectors){reflection, reflection, reflection});
    Floats peak = floats_max(floats_max(light.x, light.y), floats_max(light.z, floats_of(knee)));
    Floats pressed = 1.0F - headroom * headroom / (peak + (headroom - knee));
    Floats kept = 1.0F / (fading * (peak - pressed) + 1.0F);
    Floats gain = kept * pressed / peak, white = pressed * (1.0F - kept);
    return (Vectors){light.x * gain + white, light.y * gain + white, light.z * gain + white};
}
