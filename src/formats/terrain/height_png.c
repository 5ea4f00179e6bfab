// A grey picture whose values are heights, with north at the top. Fully transparent pixels are holes.
#include "base/memory.h"
#include "formats/terrain/grid.h"

#include <png.h>
#include <string.h>

enum { SIGNATURE_SIZE = 8, COLOUR_TYPE_OFFSET = 25, DEFLATE_BEST_RATIO = 1032 };

typedef struct {
    const InputFile *input;
    size_t offset;
    Error *error;
    Grid grid;
    uint8_t *rows; // one, or all of an interlaced picture's
} Decoder;

// A picture in colour is more likely a texture, though editors also save grey that way.
static Match probe(const InputFile *input) {
    if (input->size <= COLOUR_TYPE_OFFSET || png_sig_cmp(input->bytes, 0, SIGNATURE_SIZE) != 0)
        return MATCH_NO;
    return input->bytes[COLOUR_TYPE_OFFSET] & PNG_COLOR_MASK_COLOR ? MATCH_POSSIBLE : MATCH_CERTAIN;
}

static void on_error(png_structp png, png_const_charp message) {
    Decoder *decoder = png_get_error_ptr(png);
    error_set(decoder->error, "offset %zu: %s", decoder->offset, message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) { (void)png, (void)message; }

static void on_read(png_structp png, png_bytep bytes, size_t size) {
    Decoder *decoder = png_get_io_ptr(png);
    if (size > decoder->input->size - decoder->offset) png_error(png, "cut short");
    memcpy(bytes, decoder->input->bytes + decoder->offset, size);
    decoder->offset += size;
    if (!progress_advance(decoder->input->def->progress, size)) png_error(png, "cancelled");
}

static bool convert_row(Decoder *decoder, const uint8_t *bytes, size_t y, size_t channels, size_t depth) {
    float *heights = decoder->grid.heights + y * decoder->grid.width;
    for (size_t x = 0; x < decoder->grid.width; x++) {
        unsigned values[4] = {0};
        for (size_t i = 0; i < channels; i++, bytes += depth / 8)
            values[i] = depth == 16 ? bytes[0] << 8 | bytes[1] : *bytes;
        bool hole = channels % 2 == 0 && values[channels - 1] == 0;
        if (!hole && channels >= 3 && (values[0] != values[1] || values[0] != values[2]))
            return error_set(
                decoder->error,
                "pixel (%zu, %zu) is in colour, and only a grey picture is terrain; --drape lays a "
                "picture over terrain",
                x, y);
        heights[x] = hole || values[0] == decoder->grid.raster.no_data ? NAN : (float)values[0];
    }
    return true;
}

static bool decode(Decoder *decoder, png_structp png, png_infop info) {
    Grid *grid = &decoder->grid;
    png_set_read_fn(png, decoder, on_read);
    png_read_info(png, info);
    if (!grid_set_size(grid, png_get_image_width(png, info), png_get_image_height(png, info), decoder->error))
        return false;
    if (png_get_rowbytes(png, info) * grid->height / DEFLATE_BEST_RATIO > decoder->input->size)
        return error_set(decoder->error, "offset %zu: cut short, with too few bytes for %zu by %zu pixels",
                         decoder->input->size, grid->width, grid->height);
    png_set_expand(png); // palettes, depths below 8 and a transparent value; gamma is left alone
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    size_t row_size = png_get_rowbytes(png, info);
    decoder->rows = memory_zeroed(passes > 1 ? grid->height : 1, row_size);
    if (!decoder->rows) return error_out_of_memory(decoder->error);
    if (!grid_allocate(grid, decoder->error)) return false;
    for (int pass = 1; pass <= passes; pass++) {
        for (size_t y = 0; y < grid->height; y++) {
            uint8_t *row = decoder->rows + (passes > 1 ? y * row_size : 0);
            png_read_row(png, row, NULL);
            if (pass == passes &&
                !convert_row(decoder, row, y, png_get_channels(png, info), png_get_bit_depth(png, info)))
                return false;
        }
    }
    return true;
}

static bool decode_guarded(Decoder *decoder, png_structp png, png_infop info) {
    if (setjmp(png_jmpbuf(png))) return false;
    return decode(decoder, png, info);
}

static bool read_png(const InputFile *input, Scene *scene, Error *error) {
    Decoder decoder = {.input = input, .error = error, .grid.raster = raster_describe(input, NULL, scene)};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &decoder, on_error, on_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    if (info) png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); // text can be of any size
    bool ok = info ? decode_guarded(&decoder, png, info) : error_out_of_memory(error);
    png_destroy_read_struct(&png, &info, NULL);
    free(decoder.rows);
    return grid_finish(&decoder.grid, ok, input, scene, error);
}

const Reader height_png_reader = {
    {"png", "grey PNG as terrain", "png", ""}, probe, read_png, grid_find_references};
