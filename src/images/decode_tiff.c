#include "images/decoders.h"

#include "base/memory.h"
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

// A band is whole strips or tiles, so that none is decoded twice.
static bool stream_bands(TiffStream *tiff, TIFFRGBAImage *reader, DecodedImage *image, Error *error) {
    enum { LEAST_ROWS = 64, MOST_ROWS = 1024 };
    if (reader->orientation != ORIENTATION_TOPLEFT)
        return decode_failed(error, "its first row is not the top one");
    if (!decode_begin(image, reader->width, reader->height, error)) return false;
    uint32_t block = 1;
    tiff->TIFFGetField(tiff->handle,
                       tiff->TIFFIsTiled(tiff->handle) ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, &block);
    int rows = block > MOST_ROWS || block == 0 ? MOST_ROWS : (int)((LEAST_ROWS + block - 1) / block * block);
    size_t width = reader->width;
    uint32_t *band = memory_array(width * (size_t)rows, sizeof *band);
    bool ok = band || error_out_of_memory(error);
    reader->req_orientation = ORIENTATION_TOPLEFT;
    for (int y = 0, height = image->texture.height; ok && y < height; y++) {
        reader->row_offset = y;
        if (y % rows == 0 &&
            !tiff->TIFFRGBAImageGet(reader, band, reader->width, (uint32_t)int_min(rows, height - y)))
            ok = decode_failed(error, tiff->complaint.message[0] ? tiff->complaint.message : "damaged");
        Pixel *row = decode_row(image, y);
        for (size_t x = 0; ok && x < width; x++) row[x] = convert(band[(size_t)(y % rows) * width + x]);
        ok = ok && decode_finish_row(image, error);
    }
    free(band);
    return ok;
}

static bool stream_rows(TiffStream *tiff, DecodedImage *image, Error *error) {
    char cause[1024] = ""; // the size that libtiff expects
    TIFFRGBAImage reader;
    if (!tiff->TIFFRGBAImageBegin(&reader, tiff->handle, true, cause)) return decode_failed(error, cause);
    bool ok = stream_bands(tiff, &reader, image, error);
    tiff->TIFFRGBAImageEnd(&reader);
    return ok;
}

bool decode_tiff(const EncodedImage *file, DecodedImage *image, Error *error) {
    TiffStream tiff;
    if (!tiff_open(&tiff, file->bytes, file->size)) return decode_failed(error, tiff.complaint.message);
    bool ok = image->sink ? stream_rows(&tiff, image, error) : read_rows(&tiff, image, error);
    tiff_close(&tiff);
    return ok;
}
