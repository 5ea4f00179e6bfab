#include "formats/vtk/array.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "base/shared_library.h"
#include "formats/common/number.h"
#include "formats/common/text.h"
#include "formats/reader.h"

#include <libdeflate.h>
#include <limits.h>
#include <lz4.h>
#include <lzma.h>
#include <math.h>
#include <string.h>

// A block may unpack to this many times its size.
enum { MOST_INFLATION = 8192 };

static bool allocate(VtkArray *array, size_t count, Error *error) {
    array->count = count;
    array->values = memory_array(count, scalar_size(array->type));
    return array->values || error_out_of_memory(error);
}

static bool cut_short(size_t count, Error *error) {
    return error_set(error, "cut short: it should have %zu numbers", count);
}

bool vtk_array_parse(VtkArray *array, Text *text, size_t count, Error *error) {
    if (count > text_length(*text) / 2 + 1) return cut_short(count, error);
    if (!allocate(array, count, error)) return false;
    Text rest = *text;
    size_t size = scalar_size(array->type), done = 0;
    for (double value; done < count; done++) {
        text_skip_space(&rest);
        if (!text_number(&rest, &value)) break;
        scalar_write(array->type, array->values + done * size, value);
    }
    *text = rest;
    return done == count || error_set(error, "expected %zu numbers, but found %zu", count, done);
}

static void swap_bytes(const VtkArray *array) {
    size_t size = scalar_size(array->type);
    for (uint8_t *at = array->values, *end = at + array->count * size; size > 1 && at < end; at += size) {
        if (size == 2)
            SCALAR_PUT(uint16_t, at, __builtin_bswap16(SCALAR_AT(uint16_t, at)));
        else if (size == 4)
            SCALAR_PUT(uint32_t, at, __builtin_bswap32(SCALAR_AT(uint32_t, at)));
        else
            SCALAR_PUT(uint64_t, at, __builtin_bswap64(SCALAR_AT(uint64_t, at)));
    }
}

bool vtk_array_copy(VtkArray *array, const uint8_t *bytes, size_t size, size_t count, bool is_big_endian,
                    Error *error) {
    if (count > size / scalar_size(array->type)) return cut_short(count, error);
    if (!allocate(array, count, error)) return false;
    memcpy(array->values, bytes, count * scalar_size(array->type));
    if (is_big_endian) swap_bytes(array);
    return true;
}

#define LZ4_FUNCTIONS(X) X(LZ4_decompress_safe)
#define LZMA_FUNCTIONS(X) X(lzma_stream_buffer_decode)

typedef struct {
    VtkCompressor compressor;
    struct {
        LZ4_FUNCTIONS(SHARED_POINTER)
    } lz4;
    struct {
        LZMA_FUNCTIONS(SHARED_POINTER)
    } lzma;
    const uint8_t *from;
    size_t *starts; // of each block there, and of their end
    uint8_t *to;
    size_t block_size, size;
} Blocks;

static bool unpack_block(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const Blocks *blocks = context;
    const uint8_t *from = blocks->from + blocks->starts[index];
    uint8_t *to = blocks->to + index * blocks->block_size;
    size_t packed = blocks->starts[index + 1] - blocks->starts[index],
           size = blocks->size - index * blocks->block_size, made = 0;
    if (size > blocks->block_size) size = blocks->block_size;
    bool ok;
    if (blocks->compressor == VTK_ZLIB) {
        struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
        if (!inflater) return error_out_of_memory(error);
        ok = libdeflate_zlib_decompress(inflater, from, packed, to, size, &made) == LIBDEFLATE_SUCCESS;
        libdeflate_free_decompressor(inflater);
    } else if (blocks->compressor == VTK_LZ4) {
        ok = packed <= INT_MAX && size <= INT_MAX;
        if (ok)
            made = (size_t)blocks->lz4.LZ4_decompress_safe((const char *)from, (char *)to, (int)packed,
                                                           (int)size);
    } else {
        ok = blocks->lzma.lzma_stream_buffer_decode(&(uint64_t){1 << 27}, 0, NULL, from, &(size_t){0}, packed,
                                                    to, &made, size) == LZMA_OK;
    }
    return (ok && made == size) || error_set(error, "compressed block %zu is damaged", index + 1);
}

static double header_word(const VtkEncoding *encoding, const uint8_t *bytes, size_t index) {
    return (encoding->is_big_endian ? scalar_read_big_endian : scalar_read)(
        encoding->header_type, bytes + index * scalar_size(encoding->header_type));
}

// The header has the count of blocks, the size of each, that of the last or 0, and then their packed sizes.
static bool read_header(Blocks *blocks, const VtkEncoding *encoding, const uint8_t *bytes, size_t size,
                        size_t *count) {
    size_t word = scalar_size(encoding->header_type), words = size / word;
    if (words < 3 || header_word(encoding, bytes, 0) > (double)(words - 3)) return false;
    *count = (size_t)header_word(encoding, bytes, 0);
    double each = header_word(encoding, bytes, 1), last = header_word(encoding, bytes, 2);
    double total = each * (double)*count - (last > 0 ? each - last : 0);
    if (last > each || !(total > 0 && total <= (double)size * MOST_INFLATION)) return false;
    blocks->block_size = (size_t)fmin(each, total);
    blocks->size = (size_t)total;
    blocks->from = bytes;
    blocks->starts = memory_array(*count + 1, sizeof *blocks->starts);
    double at = (double)((*count + 3) * word);
    for (size_t i = 0; blocks->starts && i <= *count && at <= (double)size; i++) {
        blocks->starts[i] = (size_t)at;
        at += i < *count ? header_word(encoding, bytes, 3 + i) : 0;
    }
    return blocks->starts && at <= (double)size;
}

bool vtk_array_unpack(VtkArray *array, const VtkEncoding *encoding, const uint8_t *bytes, size_t size,
                      size_t count, const InputFile *input, Error *error) {
    size_t word = scalar_size(encoding->header_type), each = scalar_size(array->type), block_count = 0;
    if (count == 0) return allocate(array, 0, error);
    if (size < word) return cut_short(count, error);
    if (encoding->compressor == VTK_PLAIN)
        return vtk_array_copy(array, bytes + word,
                              (size_t)fmin((double)(size - word), header_word(encoding, bytes, 0)), count,
                              encoding->is_big_endian, error);
    Blocks blocks = {.compressor = encoding->compressor};
    bool ok = (read_header(&blocks, encoding, bytes, size, &block_count) && count <= blocks.size / each) ||
              cut_short(count, error);
    ok = ok && allocate(array, (blocks.size + each - 1) / each, error) &&
         (blocks.compressor != VTK_LZ4 ||
          shared_library_load(SWOOP_LZ4_SONAME, LZ4_FUNCTIONS(SHARED_NAME), &blocks.lz4, error)) &&
         (blocks.compressor != VTK_LZMA ||
          shared_library_load(SWOOP_LZMA_SONAME, LZMA_FUNCTIONS(SHARED_NAME), &blocks.lzma, error));
    blocks.to = array->values;
    ok = ok && input_run_tasks(input, block_count, unpack_block, &blocks, error);
    free(blocks.starts);
    array->count = ok ? count : 0;
    if (ok && encoding->is_big_endian) swap_bytes(array);
    return ok;
}
