// One decoder for each library. Each writes straight into the texture where its library allows, and leaves
// releasing it to the caller.
#pragma once

#include "images/decode.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a Pixel's bytes are taken to be B, G, R, A");

typedef bool ImageDecoder(const EncodedImage *file, DecodedImage *image, Error *error);
ImageDecoder decode_png, decode_jpeg, decode_webp, decode_tiff, decode_with_stb, decode_in_helper;

// Whether it is a TGA, BMP, GIF or HDR file of a kind that stb_image reads.
bool stb_suits(const EncodedImage *file);

static inline bool decode_failed(Error *error, const char *cause) {
    return error_set(error, "cannot be decoded (%s)", cause);
}

// For the decoders that can stream: begin, and then fill and finish each row in turn.
bool decode_begin(DecodedImage *image, int64_t width, int64_t height, Error *error);

static inline Pixel *decode_row(const DecodedImage *image, int y) {
    return image->sink ? image->texture.texels : texture_row(&image->texture, y);
}

static inline bool decode_finish_row(const DecodedImage *image, Error *error) {
    return !image->sink || image->sink->take(image->sink->context, image->texture.texels, error);
}
