#include "images/picture_file.h"

#include "base/memory.h"
#include "base/output.h"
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

typedef struct {
    const float *values;
    int width, height;
} DepthMap;

static bool write_depth_map(FILE *file, const void *context) {
    const DepthMap *map = context;
    size_t width = (size_t)map->width;
    // A negative scale says that the floats are little-endian.
    bool ok = fprintf(file, "Pf\n%d %d\n-1.0\n", map->width, map->height) > 0;
    for (size_t y = (size_t)map->height; ok && y-- > 0;)
        ok = fwrite(map->values + y * width, sizeof(float), width, file) == width;
    return ok;
}

bool picture_file_write_pfm(const char *path, const float *depth, int width, int height, Error *error) {
    return output_write(path, write_depth_map, &(DepthMap){depth, width, height}, error);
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
