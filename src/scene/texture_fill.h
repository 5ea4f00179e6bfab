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
