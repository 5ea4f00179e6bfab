#include "images/decoders.h"

#include "base/memory.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr handlers;
    jmp_buf failure;
    DecodedImage *image;
    Error *error;
    char *coefficients[MAX_COMPONENTS]; // of a progressive file; owned
    int coefficient_count;
} Decoder;

static void on_error(j_common_ptr jpeg) {
    Decoder *decoder = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    jpeg->err->msg_code == JERR_OUT_OF_MEMORY ? error_out_of_memory(decoder->error)
                                              : decode_failed(decoder->error, message);
    longjmp(decoder->failure, 1);
}

// Other warnings, such as for stray bytes or a missing end marker, cost no pixels.
static void on_message(j_common_ptr jpeg, int level) {
    (void)level;
    Decoder *decoder = jpeg->client_data;
    int code = jpeg->err->msg_code;
    decoder->image->is_partial |=
        code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC;
}

// A progressive file's coefficients are all kept until its last scan. The library would take them in small
// pages, whose faults cost a tenth of the time. So these stand in for its own.
struct jvirt_barray_control {
    JDIMENSION row_count;
    JBLOCKROW rows[];
};
static jvirt_barray_ptr request_blocks(j_common_ptr jpeg, int pool, boolean pre_zero, JDIMENSION columns,
                                       JDIMENSION rows, JDIMENSION most_rows) {
    (void)pre_zero, (void)most_rows;
    Decoder *decoder = jpeg->client_data;
    char *memory = decoder->coefficient_count < MAX_COMPONENTS
                       ? memory_zeroed((size_t)rows * columns + 1, sizeof(JBLOCK))
                       : NULL;
    if (!memory) ERREXIT1(jpeg, JERR_OUT_OF_MEMORY, 0);
    decoder->coefficients[decoder->coefficient_count++] = memory;
    JBLOCKROW blocks = (JBLOCKROW)(void *)(memory + -(uintptr_t)memory % CACHE_LINE); // for its vector code
    jvirt_barray_ptr array = jpeg->mem->alloc_small(jpeg, pool, sizeof *array + rows * sizeof(JBLOCKROW));
    array->row_count = rows;
    for (size_t row = 0; row < rows; row++) array->rows[row] = blocks + row * columns;
    return array;
}

static JBLOCKARRAY access_blocks(j_common_ptr jpeg, jvirt_barray_ptr array, JDIMENSION first,
                                 JDIMENSION count, boolean writable) {
    (void)writable;
    if (first + count > array->row_count) ERREXIT(jpeg, JERR_BAD_VIRTUAL_ACCESS);
    return array->rows + first;
}

// Each ink lets a share of its light through, and black dims all three. Adobe's programs, and all that write
// their marker, store that share; otherwise the value is the amount of ink.
static void convert_inks(Pixel *row, int width, bool is_inverted) {
    for (int x = 0; x < width; x++) {
        uint32_t cmyk = is_inverted ? row[x] : ~row[x], black = cmyk >> 24;
        Pixel pixel = 255;
        for (int ink = 0; ink < 3; ink++) pixel = pixel << 8 | ((cmyk >> 8 * ink & 255) * black + 127) / 255;
        row[x] = pixel;
    }
}

static bool read_rows(Decoder *decoder, const EncodedImage *file) {
    j_decompress_ptr jpeg = &decoder->jpeg;
    Texture *texture = &decoder->image->texture;
    jpeg_create_decompress(jpeg);
    jpeg->mem->request_virt_barray = request_blocks;
    jpeg->mem->access_virt_barray = access_blocks;
    jpeg_mem_src(jpeg, file->bytes, file->size);
    jpeg_read_header(jpeg, TRUE);
    if (!decode_begin(decoder->image, jpeg->image_width, jpeg->image_height, decoder->error)) return false;
    bool has_inks = jpeg->out_color_space == JCS_CMYK; // the library turns YCCK into that
    if (!has_inks) jpeg->out_color_space = JCS_EXT_BGRA;
    jpeg_start_decompress(jpeg);
    for (int y = 0; y < texture->height; y++) {
        if (progress_cancelled(file->progress)) return error_set(decoder->error, "cancelled");
        Pixel *row = decode_row(decoder->image, y);
        jpeg_read_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)row}, 1);
        if (has_inks) convert_inks(row, texture->width, jpeg->saw_Adobe_marker);
        if (!decode_finish_row(decoder->image, decoder->error)) return false;
    }
    return true;
}

static bool read_guarded(Decoder *decoder, const EncodedImage *file) {
    if (setjmp(decoder->failure)) return false;
    return read_rows(decoder, file);
}

bool decode_jpeg(const EncodedImage *file, DecodedImage *image, Error *error) {
    Decoder decoder = {.image = image, .error = error};
    decoder.jpeg.err = jpeg_std_error(&decoder.handlers);
    decoder.jpeg.client_data = &decoder;
    decoder.handlers.error_exit = on_error;
    decoder.handlers.emit_message = on_message;
    bool ok = read_guarded(&decoder, file);
    jpeg_destroy_decompress(&decoder.jpeg);
    for (int i = 0; i < decoder.coefficient_count; i++) free(decoder.coefficients[i]);
    return ok;
}
