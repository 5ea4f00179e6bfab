// A colour in each lane.
#pragma once

#include "render/simd/simd.h"
#include "scene/colour.h"

// Display values from 0 to 1.
typedef struct {
    Floats r, g, b, a;
} Colours;

INLINE Colours colours_of(Colour c) {
    return (Colours){floats_of(c.r), floats_of(c.g), floats_of(c.b), floats_of(c.a)};
}
INLINE Colours colours_multiply(Colours a, Colours b) {
    return (Colours){a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a};
}
// Leaves alpha alone.
INLINE Colours colours_scale(Colours c, Floats k) { return (Colours){c.r * k, c.g * k, c.b * k, c.a}; }

INLINE Floats channel_unpack(Ints pixels, int byte) {
    return floats_from_ints(ints_byte(pixels, byte)) * (1.0F / 255);
}
INLINE Colours colours_unpack(Ints pixels) {
    return (Colours){channel_unpack(pixels, 2), channel_unpack(pixels, 1), channel_unpack(pixels, 0),
                     channel_unpack(pixels, 3)};
}

INLINE Words channel_pack(Floats value) { return (Words)ints_round(floats_clamp(value, 0, 1) * 255.0F); }
INLINE Ints colours_pack(Colours c) {
    return (Ints)(channel_pack(c.a) << 24 | channel_pack(c.r) << 16 | channel_pack(c.g) << 8 |
                  channel_pack(c.b));
}
