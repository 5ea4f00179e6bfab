// From an image file to a texture. The content decides the format, and nothing is printed.
#pragma once

#include "base/progress.h"
#include "scene/texture_fill.h"

typedef struct {
    const uint8_t *bytes;
    size_t size;
    const char *name; // its extension tells TGA, which has no signature
    const Progress *progress;
} EncodedImage;

typedef struct {
    Texture texture; // as after texture_allocate(), with its rows filled
    bool is_partial; // the file is cut short or damaged, and some of the picture is made up
} DecodedImage;

// Any number of threads may call this at once. On failure there is nothing to release.
bool image_decode(const EncodedImage *file, DecodedImage *image, Error *error);
