#include "images/decoders.h"

#include <png.h>
#include <string.h>

typedef struct {
    const EncodedImage *file;
    size_t offset;
} Stream;

static void on_error(png_structp png, png_const_charp message) {
    decode_failed(png_get_error_ptr(png), message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) { (void)png, (void)message; }

static void on_read(png_structp png, png_bytep bytes, size_t size) {
    Stream *stream = png_get_io_ptr(png);
    if (size > stream->file->size - stream->offset) png_error(png, "cut short");
    if (progress_cancelled(stream->file->progress)) png_error(png, "cancelled");
    memcpy(bytes, stream->file->bytes + stream->offset, size);
    stream->offset += size;
}

// Gamma and colour profiles are not applied, as glTF requires: the values may be normals or roughness.
static bool read_rows(png_structp png, png_infop info, DecodedImage *image, Error *error) {
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); // all but the pixels and tRNS
    png_read_info(png, info);
    if (image->sink && png_get_interlace_type(png, info) != PNG_INTERLACE_NONE)
        return decode_failed(error, "interlaced");
    if (!decode_begin(image, png_get_image_width(png, info), png_get_image_height(png, info), error))
        return false;
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_bgr(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < image->texture.height; y++) {
            png_read_row(png, (png_bytep)decode_row(image, y), NULL);
            if (!decode_finish_row(image, error)) return false;
        }
    return true;
}

static bool read_guarded(png_structp png, png_infop info, DecodedImage *image, Error *error) {
    if (setjmp(png_jmpbuf(png))) return false;
    return read_rows(png, info, image, error);
}

bool decode_png(const EncodedImage *file, DecodedImage *image, Error *error) {
    Stream stream = {file, 0};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    if (info) png_set_read_fn(png, &stream, on_read);
    bool ok = info ? read_guarded(png, info, image, error) : error_out_of_memory(error);
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}
