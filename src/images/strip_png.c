// libpng compresses on one thread. Here zlib compresses strips of rows apart; as each ends on a byte
// boundary, they join into the one stream that a PNG must hold.

#include "images/strip_png.h"

#include "base/memory.h"
#include "base/vec.h"

#include <libdeflate.h>
#include <string.h>
#include <zlib.h>

enum { STRIP_PIXELS = 1 << 17, FILTER_UP = 2, COLOUR_TYPE_RGB = 2, COLOUR_TYPE_RGBA = 6 };

struct PngStrip {
    uint8_t *bytes; // NULL if it could not be made
    size_t size;
    uLong raw_size, raw_adler; // of what was compressed
};

static const Pixel *row_at(const PngDef *def, int y) {
    return def->pixels + (size_t)y * (def->pitch ? def->pitch : (size_t)def->width);
}

static bool is_opaque(const PngDef *def) {
    Pixel common = UINT32_MAX;
    for (int y = 0; y < def->height && common >> 24 == 255; y++) {
        const Pixel *row = row_at(def, y);
        for (int x = 0; x < def->width; x++) common &= row[x];
    }
    return common >> 24 == 255;
}

// Writes the row as its difference from the one above, which makes a background a run of zeros. Each pixel
// is stored as four bytes, so with three channels `out` needs one to spare.
static void filter_row(const StripPng *png, int y, uint8_t *out) {
    const Pixel *row = row_at(png->def, y), *above = y > 0 ? row_at(png->def, y - 1) : NULL;
    size_t width = (size_t)png->def->width, channels = (size_t)png->channels;
    *out++ = FILTER_UP;
    for (size_t x = 0; x < width; x++, out += channels) {
        Pixel a = row[x], b = above ? above[x] : 0;
        // Subtracts all four bytes at once, with their top bits set so that none borrows from the next.
        Pixel d = ((a | 0x80808080) - (b & 0x7f7f7f7f)) ^ ((a ^ ~b) & 0x80808080);
        uint32_t rgba = (d & 0xff00ff00) | (d >> 16 & 0xff) | (d & 0xff) << 16;
        memcpy(out, &rgba, sizeof rgba);
    }
}

// Looking only for runs is several times faster than searching for repeats, and here about as good.
static void compress_strip(PngStrip *strip, uint8_t *raw, bool last) {
    z_stream stream = {.next_in = raw, .avail_in = (uInt)strip->raw_size};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_RLE) != Z_OK) return;
    enum { FLUSH_BYTES = 16 }; // deflateBound() allows only for Z_FINISH
    stream.avail_out = (uInt)deflateBound(&stream, strip->raw_size) + FLUSH_BYTES;
    strip->bytes = stream.next_out = memory_array(stream.avail_out, 1);
    if (strip->bytes) deflate(&stream, last ? Z_FINISH : Z_SYNC_FLUSH);
    strip->size = stream.total_out;
    strip->raw_adler = libdeflate_adler32(1, raw, strip->raw_size);
    deflateEnd(&stream);
}

static void encode_strip(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const StripPng *png = context;
    PngStrip *strip = &png->strips[begin / (size_t)png->rows_per_strip];
    size_t row_size = 1 + (size_t)png->def->width * (size_t)png->channels;
    strip->raw_size = (end - begin) * row_size;
    uint8_t *raw = memory_array(strip->raw_size + 1, 1);
    if (!raw) return;
    for (size_t y = begin; y < end; y++) filter_row(png, (int)y, raw + (y - begin) * row_size);
    compress_strip(strip, raw, end == (size_t)png->def->height);
    free(raw);
}

bool strip_png_encode(const PngDef *def, StripPng *png) {
    int rows = int_max(1, STRIP_PIXELS / def->width);
    size_t count = (size_t)((def->height + rows - 1) / rows);
    *png = (StripPng){def, is_opaque(def) ? 3 : 4, rows, memory_zeroed(count, sizeof(PngStrip)), 0};
    if (!png->strips) return false;
    png->strip_count = count;
    pool_run_ranges(def->pool, (size_t)def->height, (size_t)rows, encode_strip, png);
    for (size_t i = 0; i < count; i++)
        if (!png->strips[i].bytes) return false;
    return true;
}

static uint32_t big_endian(uLong value) { return __builtin_bswap32((uint32_t)value); }

static bool write_chunk(FILE *file, const char type[4], const void *data, size_t size) {
    uint32_t length = big_endian(size),
             crc = big_endian(crc32(crc32(0, (const Bytef *)type, 4), data, (uInt)size));
    return fwrite(&length, 4, 1, file) && fwrite(type, 4, 1, file) && fwrite(data, 1, size, file) == size &&
           fwrite(&crc, 4, 1, file);
}

bool strip_png_write(FILE *file, const void *context) {
    static const char signature[] = "\x89PNG\r\n\x1a\n";
    static const uint8_t zlib_header[] = {0x78, 0x01};
    const StripPng *png = context;
    uint32_t sides[2] = {big_endian(png->def->width), big_endian(png->def->height)};
    uint8_t header[13] = {[8] = 8, png->channels == 4 ? COLOUR_TYPE_RGBA : COLOUR_TYPE_RGB};
    memcpy(header, sides, sizeof sides);
    bool ok = fputs(signature, file) >= 0 && write_chunk(file, "IHDR", header, sizeof header) &&
              write_chunk(file, "IDAT", zlib_header, sizeof zlib_header);

    uLong adler = 1;
    for (const PngStrip *strip = png->strips; ok && strip < png->strips + png->strip_count; strip++) {
        ok = write_chunk(file, "IDAT", strip->bytes, strip->size);
        adler = adler32_combine(adler, strip->raw_adler, (z_off_t)strip->raw_size);
    }
    return ok && write_chunk(file, "IDAT", &(uint32_t){big_endian(adler)}, 4) &&
           write_chunk(file, "IEND", "", 0);
}

void strip_png_release(StripPng *png) {
    for (size_t i = 0; i < png->strip_count; i++) free(png->strips[i].bytes);
    free(png->strips);
}
