// Making a texture in steps, which saves a decoder a copy: allocate, fill the rows, set the wrapping, finish.
#pragma once

#include "scene/texture.h"

bool texture_check_size(int64_t width, int64_t height, Error *error);
bool texture_allocate(Texture *texture, int64_t width, int64_t height, Error *error);

// In texels, from one row of level 0 to the next.
static inline size_t texture_pitch(const Texture *texture) { return (size_t)texture->width + 2; }

static inline Pixel *texture_row(const Texture *texture, int y) {
    return texture->texels + (size_t)(y + 1) * texture_pitch(texture) + 1;
}

// Makes the borders and the smaller levels.
void texture_finish(Texture *texture);

// Two channels at a time, with room between them for the carries.
static inline Pixel texels_average(Pixel a, Pixel b, Pixel c, Pixel d) {
    const uint32_t pair = 0x00ff00ff, half = 0x00020002;
    uint32_t red_blue = (a & pair) + (b & pair) + (c & pair) + (d & pair) + half;
    uint32_t alpha_green = (a >> 8 & pair) + (b >> 8 & pair) + (c >> 8 & pair) + (d >> 8 & pair) + half;
    return (red_blue >> 2 & pair) | (alpha_green << 6 & ~pair);
}
