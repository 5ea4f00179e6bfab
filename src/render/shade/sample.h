// Bilinear sampling of the mip level whose texels are nearest in size to a pixel.
#pragma once

#include "render/tile/pixels.h"

typedef struct {
    Floats u, v;
    Floats u_rate, v_rate; // the squares of the most that each changes from one pixel to the next
} TexturePoints;

// One of a material's maps, ready to sample.
typedef struct {
    const Texture *texture;
    const MaterialMap *map;
    bool transforms;
    float u_weight, v_weight; // rate * weight is twice the square of the texels that a pixel spans
} Sampler;

INLINE Sampler sampler_for(const Frame *frame, const Draw *draw, MapKind kind) {
    if (!draw_uses_map(draw, kind)) return (Sampler){0};
    const MaterialMap *map = &draw->material->maps[kind];
    const Texture *texture = &frame->stage->scene->textures[map->texture];
    const float(*m)[3] = map->transform;
    // With many samples in a pixel, each stands for a smaller area.
    float sharpness = frame->def->anti_aliased ? 2.0F / 6 : 2;
    float width = (float)texture->width, height = (float)texture->height;
    return (Sampler){texture, map,
                     m[0][0] != 1 || m[0][1] != 0 || m[0][2] != 0 || m[1][0] != 0 || m[1][1] != 1 ||
                         m[1][2] != 0,
                     sharpness * (m[0][0] * m[0][0] * width * width + m[1][0] * m[1][0] * height * height),
                     sharpness * (m[0][1] * m[0][1] * width * width + m[1][1] * m[1][1] * height * height)};
}

// Into the range 0 to 1.
INLINE Floats wrap(Floats t, Wrap mode) {
    if (mode == WRAP_CLAMP) return floats_clamp(t, 0, 1);
    t = floats_clamp(t, -1e6F, 1e6F);
    if (mode == WRAP_REPEAT) return floats_clamp(t - floats_from_ints(ints_round(t - 0.5F)), 0, 1);
    return floats_abs(t - 2.0F * floats_from_ints(ints_round(t * 0.5F)));
}

// Weights are in 256ths, in both halves of a word. Each half of the result is 256 times too large.
INLINE Words pairs_blend(Words first, Words second, Words weight) {
    return pairs_multiply(first, 0x01000100U - weight) + pairs_multiply(second, weight);
}

INLINE Words pairs_bilinear(const Words texels[4], int shift, Words across, Words down) {
    const uint32_t pair = 0x00ff00ff, half = 0x00800080;
    Words upper = pairs_blend(texels[0] >> shift & pair, texels[1] >> shift & pair, across);
    Words lower = pairs_blend(texels[2] >> shift & pair, texels[3] >> shift & pair, across);
    return pairs_blend((upper + half) >> 8 & pair, (lower + half) >> 8 & pair, down);
}

// `position` is in 256ths of a texel.
INLINE Words blend_weight(const Texture *texture, Ints position, Ints level) {
    Ints weight = position & 255;
    if (texture->nearest) weight = ints_select(ints_equal(level, ints_of(0)), (weight & 128) * 2, weight);
    return (Words)(weight | weight << 16);
}

INLINE Colours sample(const Sampler *sampler, TexturePoints at) {
    const Texture *texture = sampler->texture;
    if (sampler->transforms) {
        const float(*m)[3] = sampler->map->transform;
        Floats u = at.u * m[0][0] + at.v * m[0][1] + m[0][2];
        at.v = at.u * m[1][0] + at.v * m[1][1] + m[1][2];
        at.u = u;
    }
    // Half of this float's exponent is the rounded logarithm of the texels that a pixel spans.
    Floats span =
        floats_clamp(floats_max(at.u_rate * sampler->u_weight, at.v_rate * sampler->v_weight), 1, 1e30F);
    Ints level = ints_min((floats_bits(span) - (127 << 23)) >> 24, ints_of(texture->level_count - 1));
    Ints width = ints_max(ints_of(texture->width) >> level, ints_of(1));
    Ints height = ints_max(ints_of(texture->height) >> level, ints_of(1));

    // Less half a texel to reach the centres, and one more for the border.
    Ints x = ints_round(wrap(at.u, texture->wrap_u) * floats_from_ints(width << 8)) + 128;
    Ints y = ints_round(wrap(at.v, texture->wrap_v) * floats_from_ints(height << 8)) + 128;
    Ints index = ints_pick(texture->level_start, level) + (y >> 8) * (width + 2) + (x >> 8);
    Words texels[4];
    words_gather_pairs(texture->texels, index, &texels[0], &texels[1]);
    words_gather_pairs(texture->texels, index + width + 2, &texels[2], &texels[3]);

    Words across = blend_weight(texture, x, level), down = blend_weight(texture, y, level);
    Words red_blue = pairs_bilinear(texels, 0, across, down),
          alpha_green = pairs_bilinear(texels, 8, across, down);
    const float unit = 1.0F / (255 * 256);
    return (Colours){floats_from_ints((Ints)(red_blue >> 16)) * unit,
                     floats_from_ints((Ints)(alpha_green & 0xffff)) * unit,
                     floats_from_ints((Ints)(red_blue & 0xffff)) * unit,
                     floats_from_ints((Ints)(alpha_green >> 16)) * unit};
}
