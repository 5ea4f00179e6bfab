#include "images/picture_file.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/output.h"
#include "images/encode.h"
#include "images/strip_png.h"

#include <errno.h>
#include <png.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a Pixel's bytes are taken to be B, G, R, A");

// Encoding comes first, so that a sequence that is interrupted seldom leaves a temporary file behind.
bool picture_file_write_png(const char *path, const PngDef *def, Error *error) {
    StripPng png;
    bool ok = strip_png_encode(def, &png) ? output_write(path, strip_png_write, &png, error)
                                          : error_out_of_memory(error);
    strip_png_release(&png);
    return ok;
}

static bool write_encoded(FILE *file, const void *context) {
    const Encoded *encoded = context;
    return fwrite(encoded->bytes, 1, encoded->size, file) == encoded->size;
}

bool picture_file_write(const char *path, const PngDef *def, Error *error) {
    enum { JPEG_QUALITY = 92 };
    const char *extension = path_extension(path);
    bool is_jpeg = strcasecmp(extension, "jpg") == 0 || strcasecmp(extension, "jpeg") == 0;
    if (!is_jpeg && strcasecmp(extension, "webp") != 0) return picture_file_write_png(path, def, error);
    Encoded encoded = image_encode(def, is_jpeg ? IMAGE_JPEG : IMAGE_WEBP, JPEG_QUALITY);
    bool ok = encoded.bytes ? output_write(path, write_encoded, &encoded, error)
                            : error_set(error, "%s: the picture is too large", path);
    free(encoded.bytes);
    return ok;
}

// Of 32-bit values.
typedef struct {
    const void *values;
    int width, height, channels;
} Map;

static bool write_pfm(FILE *file, const void *context) {
    const Map *map = context;
    size_t row_bytes = sizeof(float) * (size_t)map->width * (size_t)map->channels;
    // A negative scale says that the floats are little-endian.
    bool ok =
        fprintf(file, "P%c\n%d %d\n-1.0\n", map->channels == 1 ? 'f' : 'F', map->width, map->height) > 0;
    for (size_t y = (size_t)map->height; ok && y-- > 0;)
        ok = fwrite((const char *)map->values + y * row_bytes, row_bytes, 1, file) == 1;
    return ok;
}

bool picture_file_write_pfm(const char *path, const float *depth, int width, int height, Error *error) {
    return output_write(path, write_pfm, &(Map){depth, width, height, 1}, error);
}

bool picture_file_write_vectors(const char *path, const float *vectors, int width, int height, Error *error) {
    return output_write(path, write_pfm, &(Map){vectors, width, height, 3}, error);
}

// Version 1.0: ten bytes, and then a header of 118 that brings the values to a multiple of 64.
static bool write_npy(FILE *file, const void *context) {
    const Map *map = context;
    char header[118];
    snprintf(header, sizeof header, "{'descr': '<u4', 'fortran_order': False, 'shape': (%d, %d), }",
             map->height, map->width);
    return fwrite("\x93NUMPY\1\0\x76\0", 10, 1, file) == 1 && fprintf(file, "%-117s\n", header) > 0 &&
           fwrite(map->values, sizeof(uint32_t) * (size_t)map->width * (size_t)map->height, 1, file) == 1;
}

bool picture_file_write_npy(const char *path, const uint32_t *values, int width, int height, Error *error) {
    return output_write(path, write_npy, &(Map){values, width, height, 1}, error);
}

static Pixel *decode_png(png_image *image, FILE *file, int width, int height, Error *error) {
    if (!png_image_begin_read_from_stdio(image, file)) {
        error_set(error, "cannot be read as a PNG: %s", image->message);
        return NULL;
    }
    if (image->width != (unsigned)width || image->height != (unsigned)height) {
        error_set(error, "its size is %u,%u, but the picture's is %d,%d", image->width, image->height, width,
                  height);
        return NULL;
    }
    image->format = PNG_FORMAT_BGRA;
    image->flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    Pixel *pixels = memory_array((size_t)width * (size_t)height, sizeof *pixels);
    if (pixels && png_image_finish_read(image, NULL, pixels, 0, NULL)) return pixels;
    pixels ? error_set(error, "cannot be read as a PNG: %s", image->message) : error_out_of_memory(error);
    free(pixels);
    return NULL;
}

Pixel *picture_file_read_png(const char *path, int width, int height, Error *error) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        error_set(error, "%s: %s", path, strerror(errno));
        return NULL;
    }
    png_image image = {.version = PNG_IMAGE_VERSION};
    Pixel *pixels = decode_png(&image, file, width, height, error);
    if (!pixels) error_prefix(error, "%s", path);
    png_image_free(&image);
    fclose(file);
    return pixels;
}
