// The sRGB curves, fitted to within a third of a display step. powf() has no vector form, and differs between
// C libraries.
#pragma once

#include "render/simd/colours.h"

INLINE Floats linear_from_display(Floats d) {
    Floats curve = (((-0.109654F * d + 0.511601F) * d + 0.569838F) * d + 0.026455F) * d + 0.001144F;
    return floats_select(floats_less(d, floats_of(0.04045F)), d * (1 / 12.92F), curve);
}

INLINE Floats display_from_linear(Floats light) {
    Floats root = floats_sqrt(floats_positive(light));
    Floats curve = 0.310505F * floats_sqrt(root) + 0.819399F * root - 0.050723F * light - 0.079611F;
    return floats_select(floats_less(light, floats_of(0.0031308F)), light * 12.92F, curve);
}

// Alpha is linear either way.
INLINE Colours colours_as_light(Colours c) {
    return (Colours){linear_from_display(c.r), linear_from_display(c.g), linear_from_display(c.b), c.a};
}

INLINE Colours colours_for_display(Colours c) {
    return (Colours){display_from_linear(c.r), display_from_linear(c.g), display_from_linear(c.b), c.a};
}
