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

// Takes a picture a row at a time, from the top.
typedef struct {
    bool (*begin)(void *context, size_t width, size_t height, Error *error);
    bool (*take)(void *context, const Pixel *row, Error *error);
    void *context;
} RowSink;

typedef struct {
    const RowSink *sink; // if it is set, the texture has only a size and one row
    Texture texture;     // as after texture_allocate(), with its rows filled
    bool is_partial;     // the file is cut short or damaged, and some of the picture is made up
} DecodedImage;

// Any number of threads may call this at once. On failure there is nothing to release.
bool image_decode(const EncodedImage *file, DecodedImage *image, Error *error);
// For PNG, JPEG and TIFF files of any size. It fails without beginning for other formats, and for files whose
// rows do not come from the top down.
bool image_stream(const EncodedImage *file, const RowSink *sink, bool *is_partial, Error *error);

// A Radiance .hdr file.
bool image_is_radiance(const EncodedImage *file);
// Returns its linear red, green and blue for each pixel, from the top row, to free(). NULL on failure.
float *image_decode_radiance(const EncodedImage *file, int *width, int *height, Error *error);
