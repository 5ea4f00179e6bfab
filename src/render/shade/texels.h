// From texture coordinates to places in a texture's mip levels.
#pragma once

#include "render/simd/simd.h"
#include "scene/material.h"
#include "scene/texture.h"

// Positions count in 128ths of a texel.
enum { TEXEL_BITS = 7, TEXEL = 1 << TEXEL_BITS };

// Into the range 0 to 1, even for what is not a number.
INLINE Floats wrap(Floats t, Wrap mode) {
    if (mode == WRAP_REPEAT) return floats_positive(t - floats_floor(t));
    if (mode == WRAP_CLAMP) return floats_clamp(t, 0, 1);
    Floats half = t * 0.5F;
    return 1.0F - floats_abs(2.0F * floats_positive(half - floats_floor(half)) - 1.0F);
}

// The mip level of each lane.
typedef struct {
    Ints numbers, starts, pitches;
    Floats widths, heights; // in positions
} Levels;

INLINE Levels levels_of(const Texture *texture, Ints numbers) {
    Ints widths = ints_max(ints_of(texture->width) >> numbers, ints_of(1)),
         heights = ints_max(ints_of(texture->height) >> numbers, ints_of(1));
    return (Levels){numbers, ints_pick(texture->level_start, numbers), widths + 2,
                    floats_from_ints(widths * TEXEL), floats_from_ints(heights * TEXEL)};
}

// From the centre of the border's first texel.
INLINE Ints position_along(Floats t, Wrap mode, Floats size) {
    return ints_round(wrap(t, mode) * size) + TEXEL / 2;
}

INLINE Ints sharpened(Ints position, Ints level) {
    return ints_select(ints_equal(level, ints_of(0)), (position + (TEXEL / 2 - 1)) & -TEXEL, position);
}

// Whether it repeats, is not transformed and is not magnified into squares.
INLINE bool is_plain(const MaterialMap *map, const Texture *texture) {
    const float(*m)[3] = map->transform;
    return m[0][0] == 1 && m[0][1] == 0 && m[0][2] == 0 && m[1][0] == 0 && m[1][1] == 1 && m[1][2] == 0 &&
           texture->wrap_u == WRAP_REPEAT && texture->wrap_v == WRAP_REPEAT && !texture->nearest;
}
