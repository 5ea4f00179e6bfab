#include "images/decoders.h"

#include <webp/decode.h>

static bool check(VP8StatusCode status, Error *error) {
    if (status == VP8_STATUS_OK) return true;
    if (status == VP8_STATUS_OUT_OF_MEMORY) return error_out_of_memory(error);
    return decode_failed(error, status == VP8_STATUS_NOT_ENOUGH_DATA       ? "cut short"
                                : status == VP8_STATUS_UNSUPPORTED_FEATURE ? "an animated or unusual WebP"
                                                                           : "damaged");
}

bool decode_webp(const EncodedImage *file, DecodedImage *image, Error *error) {
    Texture *texture = &image->texture;
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config)) return decode_failed(error, "libwebp is of another version");
    if (!check(WebPGetFeatures(file->bytes, file->size, &config.input), error) ||
        !texture_allocate(texture, config.input.width, config.input.height, error))
        return false;
    size_t stride = texture_pitch(texture) * sizeof(Pixel);
    config.output.colorspace = MODE_BGRA;
    config.output.is_external_memory = true;
    config.output.u.RGBA =
        (WebPRGBABuffer){(uint8_t *)texture_row(texture, 0), (int)stride, stride * (size_t)texture->height};
    return check(WebPDecode(file->bytes, file->size, &config), error);
}
