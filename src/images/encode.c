#include "images/encode.h"

#include "base/memory.h"
#include "images/strip_png.h"

#include <setjmp.h>
#include <stdio.h>
#include <webp/encode.h>

#include <jpeglib.h> // after stdio.h

static size_t pitch_of(const PngDef *picture) {
    return picture->pitch ? picture->pitch : (size_t)picture->width;
}

static bool write_png(FILE *file, const PngDef *picture) {
    StripPng png;
    bool ok = strip_png_encode(picture, &png) && strip_png_write(file, &png);
    strip_png_release(&png);
    return ok;
}

static void give_up(j_common_ptr jpeg) { longjmp(*(jmp_buf *)jpeg->client_data, 1); }

static bool compress_jpeg(struct jpeg_compress_struct *jpeg, FILE *file, const PngDef *picture, int quality) {
    if (setjmp(*(jmp_buf *)jpeg->client_data)) return false;
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, file);
    jpeg->image_width = (JDIMENSION)picture->width;
    jpeg->image_height = (JDIMENSION)picture->height;
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_BGRX;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, quality, TRUE);
    jpeg->optimize_coding = TRUE; // the standard tables suit a low quality badly
    jpeg_start_compress(jpeg, TRUE);
    while (jpeg->next_scanline < jpeg->image_height)
        jpeg_write_scanlines(
            jpeg, &(JSAMPROW){(JSAMPROW)(picture->pixels + jpeg->next_scanline * pitch_of(picture))}, 1);
    jpeg_finish_compress(jpeg);
    return true;
}

static bool write_jpeg(FILE *file, const PngDef *picture, int quality) {
    jmp_buf escape;
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &escape};
    errors.error_exit = give_up;
    bool ok = compress_jpeg(&jpeg, file, picture, quality);
    jpeg_destroy_compress(&jpeg);
    return ok;
}

static bool write_webp(FILE *file, const PngDef *picture) {
    uint8_t *bytes = NULL;
    size_t size = WebPEncodeLosslessBGRA((const uint8_t *)picture->pixels, picture->width, picture->height,
                                         (int)(pitch_of(picture) * sizeof(Pixel)), &bytes);
    bool ok = size > 0 && fwrite(bytes, 1, size, file) == size;
    WebPFree(bytes);
    return ok;
}

Encoded image_encode(const PngDef *picture, ImageFormat format, int quality) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&bytes, &size);
    if (!file) return (Encoded){0};
    bool ok = format == IMAGE_PNG    ? write_png(file, picture)
              : format == IMAGE_JPEG ? write_jpeg(file, picture, quality)
                                     : write_webp(file, picture);
    if (fclose(file) == 0 && ok) return (Encoded){(uint8_t *)bytes, size};
    free(bytes);
    return (Encoded){0};
}
