// An image with its mip levels, laid out for bilinear sampling.
#pragma once

#include "base/error.h"
#include "scene/colour.h"

#include <stddef.h>

enum { TEXTURE_MAX_SIDE = 16384, TEXTURE_MAX_LEVELS = 16 };

typedef enum { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } Wrap;

typedef struct {
    const Pixel *pixels; // top row first; copied
    int width, height;
    size_t pitch; // pixels from one row to the next; 0 means `width`
    Wrap wrap_u, wrap_v;
    bool nearest; // magnify into sharp squares
} TextureDef;

// Level k measures max(width >> k, 1) by max(height >> k, 1) texels, inside a border one texel wide that
// holds what lies beyond each edge. So the four texels of any sample are two pairs of neighbours in memory.
typedef struct {
    Pixel *texels;
    int32_t level_start[TEXTURE_MAX_LEVELS]; // index of the border's top left texel
    int width, height, level_count;
    Wrap wrap_u, wrap_v;
    bool nearest;
    bool has_alpha; // some texel is not opaque
} Texture;

// Safe to call from several threads at once.
bool texture_create(Texture *texture, const TextureDef *def, Error *error);
// Makes `mask` a copy of the texture for a material that cuts off what has less than this alpha. In its
// smaller levels alpha is the share of the texels that remain, and the colour is theirs alone.
bool texture_make_mask(Texture *mask, const Texture *texture, float cutoff, Error *error);
void texture_release(Texture *texture);
