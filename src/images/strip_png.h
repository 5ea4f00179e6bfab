// Compressing a picture as a PNG on every core. On one, it takes many times longer than drawing it did.
#pragma once

#include "images/picture_file.h"

#include <stdio.h>

typedef struct PngStrip PngStrip;

typedef struct {
    const PngDef *def;
    int channels, rows_per_strip;
    PngStrip *strips;
    size_t strip_count;
} StripPng;

// Fails only for lack of memory. Release the result either way. Its bytes do not depend on the pool.
bool strip_png_encode(const PngDef *def, StripPng *png);
// An OutputWriter, whose context is a StripPng.
bool strip_png_write(FILE *file, const void *context);
void strip_png_release(StripPng *png);
