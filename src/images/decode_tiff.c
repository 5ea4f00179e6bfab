#include "images/decoders.h"

#include "base/vec.h"
#include "images/tiff_stream.h"

// libtiff multiplies the colours by the alpha, and puts red in the lowest byte.
static Pixel convert(uint32_t abgr) {
    int alpha = (int)TIFFGetA(abgr), rgb[] = {TIFFGetR(abgr), TIFFGetG(abgr), TIFFGetB(abgr)};
    for (int i = 0; i < 3 && alpha > 0 && alpha < 255; i++)
        rgb[i] = int_min((rgb[i] * 255 + alpha / 2) / alpha, 255);
    return pixel_from_bytes((uint8_t)rgb[0], (uint8_t)rgb[1], (uint8_t)rgb[2], (uint8_t)alpha);
}

static bool read_rows(TiffStream *tiff, DecodedImage *image, Error *error) {
    Texture *texture = &image->texture;
    uint32_t width = 0, height = 0;
    tiff->TIFFGetField(tiff->handle, TIFFTAG_IMAGEWIDTH, &width);
    tiff->TIFFGetField(tiff->handle, TIFFTAG_IMAGELENGTH, &height);
    if (!texture_allocate(texture, width, height, error)) return false;
    // The library can only write rows without gaps. So they go to the start of the texture's memory, and are
    // moved out from the last pixel backwards, each to a place at or after its own.
    uint32_t *packed = texture_row(texture, 0);
    if (!tiff->TIFFReadRGBAImageOriented(tiff->handle, width, height, packed, ORIENTATION_TOPLEFT, true))
        return decode_failed(error, tiff->complaint.message[0] ? tiff->complaint.message : "damaged");
    for (size_t y = height; y-- > 0;) {
        Pixel *row = texture_row(texture, (int)y);
        for (size_t x = width; x-- > 0;) row[x] = convert(packed[y * width + x]);
    }
    return true;
}

bool decode_tiff(const EncodedImage *file, DecodedImage *image, Error *error) {
    TiffStream tiff;
    if (!tiff_open(&tiff, file->bytes, file->size)) return decode_failed(error, tiff.complaint.message);
    bool ok = read_rows(&tiff, image, error);
    tiff_close(&tiff);
    return ok;
}
