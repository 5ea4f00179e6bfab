#include "images/decoders.h"

#include "base/memory.h"

#include <string.h>

static ImageDecoder *choose_decoder(const EncodedImage *file) {
    static const struct {
        size_t offset;
        const char *signature;
        ImageDecoder *decode;
    } formats[] = {{0, "\x89PNG", decode_png},
                   {0, "\xff\xd8", decode_jpeg},
                   {8, "WEBP", decode_webp},
                   {0, "II", decode_tiff},
                   {0, "MM", decode_tiff}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        size_t offset = formats[i].offset, length = strlen(formats[i].signature);
        if (file->size >= offset + length && memcmp(file->bytes + offset, formats[i].signature, length) == 0)
            return formats[i].decode;
    }
    return stb_suits(file) ? decode_with_stb : decode_in_helper;
}

bool image_decode(const EncodedImage *file, DecodedImage *image, Error *error) {
    *image = (DecodedImage){0};
    if (file->size == 0) return error_set(error, "the file is empty");
    if (choose_decoder(file)(file, image, error)) return true;
    texture_release(&image->texture);
    return false;
}
