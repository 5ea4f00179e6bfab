// Looking directions up in the panoramas of an Environment.
#pragma once

#include "render/frame/surroundings.h"
#include "render/shade/texels.h"
#include "render/simd/colours.h"
#include "render/simd/vectors.h"

// atan2(y, x) in turns, to 2 millionths of one. The polynomial serves the first eighth of a turn, and the
// others are its mirror images.
INLINE Floats turns_of(Floats y, Floats x) {
    Floats across = floats_abs(x), up = floats_abs(y);
    Floats t = floats_min(across, up) / floats_max(floats_max(across, up), floats_of(1e-30F)), square = t * t;
    Floats turns =
        t *
        (0.15913362F +
         square * (-0.05256880F + square * (0.02867033F + square * (-0.01354934F + square * 0.00331601F))));
    turns = floats_select(floats_less(across, up), 0.25F - turns, turns);
    return floats_flip(floats_select(floats_less(x, floats_of(0)), 0.5F - turns, turns), y);
}

typedef struct {
    Floats u, v; // from 0 to 1
} PanoramaPoints;

// For directions of any length, in the panorama's axes.
INLINE PanoramaPoints panorama_points(Vectors d) {
    return (PanoramaPoints){0.5F + turns_of(d.x, d.z),
                            2.0F * turns_of(floats_sqrt(d.x * d.x + d.z * d.z), -d.y)};
}

// Filters one mip level, at coordinates that are clamped.
INLINE Ints texture_lookup(const Texture *texture, int level, Floats u, Floats v) {
    Levels levels = levels_of(texture, ints_of(level));
    Ints x = position_along(u, WRAP_CLAMP, levels.widths), y = position_along(v, WRAP_CLAMP, levels.heights);
    int32_t upper[LANES], lower[LANES];
    Ints first = levels.starts + (y >> TEXEL_BITS) * levels.pitches + (x >> TEXEL_BITS);
    ints_store(upper, first);
    ints_store(lower, first + levels.pitches);
    return texels_filter(texture->texels, upper, lower, x & (TEXEL - 1), y & (TEXEL - 1));
}

// `level` is whole.
INLINE Colours gloss_lookup(const Environment *environment, PanoramaPoints at, Floats level) {
    const float margin = 0.5F / GLOSS_HEIGHT; // or the next level would show at the poles
    Floats v = (floats_clamp(at.v, margin, 1 - margin) + level) * (1.0F / GLOSS_LEVELS);
    return colours_unpack(texture_lookup(&environment->gloss, 0, at.u, v));
}

INLINE Floats gloss_light(const Environment *environment, Floats channel) {
    Floats square = channel * channel;
    return environment->knee * square / (1.002F - square); // which is finite for a channel of 1
}

INLINE Vectors environment_scattered(const Environment *environment, PanoramaPoints normal) {
    Colours c = gloss_lookup(environment, normal, floats_of(GLOSS_LEVELS - 1));
    return (Vectors){gloss_light(environment, c.r), gloss_light(environment, c.g),
                     gloss_light(environment, c.b)};
}

INLINE Vectors environment_reflected(const Environment *environment, PanoramaPoints mirrored,
                                     Floats roughness) {
    Floats level = roughness * (float)(GLOSS_LEVELS - 1),
           lower = floats_min(floats_floor(level), floats_of(GLOSS_LEVELS - 2));
    Colours a = gloss_lookup(environment, mirrored, lower),
            b = gloss_lookup(environment, mirrored, lower + 1.0F);
    return (Vectors){gloss_light(environment, floats_lerp(a.r, b.r, level - lower)),
                     gloss_light(environment, floats_lerp(a.g, b.g, level - lower)),
                     gloss_light(environment, floats_lerp(a.b, b.b, level - lower))};
}
