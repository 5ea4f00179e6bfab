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

bool image_stream(const EncodedImage *file, const RowSink *sink, bool *is_partial, Error *error) {
    ImageDecoder *decode = choose_decoder(file);
    if (decode != decode_png && decode != decode_jpeg && decode != decode_tiff)
        return decode_failed(error, "not by rows");
    DecodedImage image = {.sink = sink};
    bool ok = decode(file, &image, error);
    texture_release(&image.texture);
    *is_partial = image.is_partial;
    return ok;
}

bool decode_begin(DecodedImage *image, int64_t width, int64_t height, Error *error) {
    if (!image->sink) return texture_allocate(&image->texture, width, height, error);
    if (!image->sink->begin(image->sink->context, (size_t)width, (size_t)height, error)) return false;
    image->texture =
        (Texture){memory_array((size_t)width, sizeof(Pixel)), .width = (int)width, .height = (int)height};
    return image->texture.texels || error_out_of_memory(error);
}
