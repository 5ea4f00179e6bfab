// Pictures and depth maps as files. Each is written whole or not at all, and "-" is standard output.
#pragma once

#include "base/error.h"
#include "base/pool.h"
#include "scene/colour.h"

typedef struct {
    const Pixel *pixels; // top row first
    int width, height;
    size_t pitch; // pixels from one row to the next; 0 means `width`
    Pool *pool;   // optional
} PngDef;

// The file has an alpha channel only if some pixel is not opaque. Messages name the file.
bool picture_file_write_png(const char *path, const PngDef *def, Error *error);

// A JPEG or a lossless WebP if the name says so, and otherwise a PNG.
bool picture_file_write(const char *path, const PngDef *def, Error *error);

// NumPy's format, top row first.
bool picture_file_write_npy(const char *path, const uint32_t *values, int width, int height, Error *error);

// A PFM of three channels.
bool picture_file_write_vectors(const char *path, const float *vectors, int width, int height, Error *error);
// One channel, little-endian. `depth` has its top row first, and the file its bottom row.
bool picture_file_write_pfm(const char *path, const float *depth, int width, int height, Error *error);

// Returns the pixels, top row first, for the caller to free. Refuses a picture of another size.
Pixel *picture_file_read_png(const char *path, int width, int height, Error *error);
