#include "images/decoders.h"

#include "base/file.h"

#include <limits.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { TGA_MAP_TYPE = 1, TGA_DEPTH = 16, TGA_DESCRIPTOR = 17 }; // offsets in the header
enum { TGA_ALPHA_BITS = 15, TGA_RIGHT_TO_LEFT = 16 };           // in the descriptor

static bool starts_with(const EncodedImage *file, const char *signature) {
    return file->size >= strlen(signature) && memcmp(file->bytes, signature, strlen(signature)) == 0;
}

static bool is_tga(const EncodedImage *file) {
    return file->size > TGA_DESCRIPTOR && file->bytes[TGA_MAP_TYPE] <= 1 &&
           strcasecmp(path_extension(file->name), "tga") == 0;
}

static bool read_size(const EncodedImage *file, int *width, int *height) {
    return file->size <= INT_MAX && stbi_info_from_memory(file->bytes, (int)file->size, width, height, NULL);
}

bool stb_suits(const EncodedImage *file) {
    int width, height;
    return (is_tga(file) || starts_with(file, "BM") || starts_with(file, "GIF8") ||
            starts_with(file, "#?R")) &&
           read_size(file, &width, &height);
}

// stb_image reads on past the end of a file without complaint, which only its callbacks can see.
typedef struct {
    const EncodedImage *file;
    size_t offset;
    const char *read_ahead; // its own buffer, which it offers first, and which need not be filled
    bool is_cut_short;
} Stream;

static int on_read(void *context, char *bytes, int wanted) {
    Stream *stream = context;
    if (!stream->read_ahead) stream->read_ahead = bytes;
    size_t left = stream->file->size - stream->offset, size = (size_t)wanted < left ? (size_t)wanted : left;
    stream->is_cut_short |= size < (bytes == stream->read_ahead ? 1 : (size_t)wanted);
    memcpy(bytes, stream->file->bytes + stream->offset, size);
    stream->offset += size;
    // Its decoder of Radiance files would go on for ever on the zeros that it makes up.
    if (size == 0 && image_is_radiance(stream->file)) {
        memset(bytes, 1, (size_t)wanted);
        return wanted;
    }
    return (int)size;
}

static void on_skip(void *context, int count) {
    Stream *stream = context;
    size_t left = stream->file->size - stream->offset;
    stream->offset += (size_t)count < left ? (size_t)count : left;
}

static int on_end(void *context) {
    const Stream *stream = context;
    return stream->offset == stream->file->size;
}

// stb_image heeds neither that a TGA's fourth byte is padding if it declares no alpha bits, nor its
// direction.
static void copy_rows(const EncodedImage *file, const uint8_t *rgba, Texture *texture) {
    int descriptor = is_tga(file) ? file->bytes[TGA_DESCRIPTOR] : TGA_ALPHA_BITS;
    uint8_t padding = !(descriptor & TGA_ALPHA_BITS) && file->bytes[TGA_DEPTH] == 32 ? 255 : 0;
    for (int y = 0; y < texture->height; y++) {
        Pixel *row = texture_row(texture, y);
        for (int x = 0; x < texture->width; x++, rgba += 4)
            row[descriptor & TGA_RIGHT_TO_LEFT ? texture->width - 1 - x : x] =
                pixel_from_bytes(rgba[0], rgba[1], rgba[2], rgba[3] | padding);
    }
}

bool decode_with_stb(const EncodedImage *file, DecodedImage *image, Error *error) {
    Texture *texture = &image->texture;
    int width = 0, height = 0;
    read_size(file, &width, &height);
    // A BMP whose top row comes first gives its height as negative.
    if (!texture_allocate(texture, width, llabs(height), error)) return false;
    Stream stream = {.file = file};
    uint8_t *rgba = stbi_load_from_callbacks(&(stbi_io_callbacks){on_read, on_skip, on_end}, &stream, &width,
                                             &height, NULL, 4);
    bool ok = rgba && !stream.is_cut_short && width == texture->width && height == texture->height;
    const char *cause = stream.is_cut_short ? "cut short" : rgba ? NULL : stbi_failure_reason();
    if (ok) copy_rows(file, rgba, texture);
    stbi_image_free(rgba);
    if (cause && strcmp(cause, "outofmem") == 0) return error_out_of_memory(error);
    return ok || decode_failed(error, cause ? cause : "damaged");
}

bool image_is_radiance(const EncodedImage *file) { return starts_with(file, "#?R"); }

float *image_decode_radiance(const EncodedImage *file, int *width, int *height, Error *error) {
    if (read_size(file, width, height) && !texture_check_size(*width, *height, error)) return NULL;
    Stream stream = {.file = file};
    float *light = stbi_loadf_from_callbacks(&(stbi_io_callbacks){on_read, on_skip, on_end}, &stream, width,
                                             height, NULL, 3);
    if (light && !stream.is_cut_short) return light;
    decode_failed(error, stream.is_cut_short ? "cut short" : stbi_failure_reason());
    free(light);
    return NULL;
}
