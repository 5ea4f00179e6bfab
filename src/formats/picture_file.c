#include "formats/picture_file.h"

#include "base/memory.h"
#include "base/output.h"

#include <errno.h>
#include <png.h>
#include <string.h>
#include <zlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a Pixel's bytes are taken to be B, G, R, A");

typedef struct {
    char *bytes;
    size_t size;
} Encoded;

static const Pixel *png_row(const PngDef *def, int y) {
    return def->pixels + (size_t)y * (def->pitch ? def->pitch : (size_t)def->width);
}

static bool is_opaque(const PngDef *def) {
    Pixel common = UINT32_MAX;
    for (int y = 0; y < def->height && common >> 24 == 255; y++) {
        const Pixel *row = png_row(def, y);
        for (int x = 0; x < def->width; x++) common &= row[x];
    }
    return common >> 24 == 255;
}

static void fail_quietly(png_structp png, png_const_charp message) {
    (void)message;
    png_longjmp(png, 1);
}

static void encode_rows(png_structp png, png_infop info, const PngDef *def) {
    bool opaque = is_opaque(def);
    png_set_IHDR(png, info, def->width, def->height, 8, opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_UP);
    png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    if (opaque) png_set_filler(png, 0, PNG_FILLER_AFTER);
    png_set_bgr(png);
    for (int y = 0; y < def->height; y++) png_write_row(png, (png_const_bytep)png_row(def, y));
    png_write_end(png, info);
}

static bool encode_png(FILE *stream, const PngDef *def) {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, fail_quietly, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info || setjmp(png_jmpbuf(png))) {
        png_destroy_write_struct(&png, &info);
        return false;
    }
    png_init_io(png, stream);
    encode_rows(png, info, def);
    png_destroy_write_struct(&png, &info);
    return true;
}

static bool write_encoded(FILE *file, const void *context) {
    const Encoded *encoded = context;
    return fwrite(encoded->bytes, 1, encoded->size, file) == encoded->size;
}

// Encoding comes first, so that a sequence that is interrupted seldom leaves a temporary file behind.
bool picture_file_write_png(const char *path, const PngDef *def, Error *error) {
    Encoded encoded = {0};
    FILE *stream = open_memstream(&encoded.bytes, &encoded.size);
    if (!stream) return error_out_of_memory(error);
    bool complete = encode_png(stream, def);
    complete &= fclose(stream) == 0;
    bool ok = complete ? output_write(path, write_encoded, &encoded, error) : error_out_of_memory(error);
    free(encoded.bytes);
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
