// The numbers of one array of a VTK file, in the file's own type and this machine's byte order.
#pragma once

#include "base/error.h"
#include "base/scalar.h"
#include "formats/common/text.h"
#include "formats/reader.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Start from its type, and free() the values.
typedef struct {
    ScalarType type;
    size_t count; // of numbers, not of tuples
    uint8_t *values;
} VtkArray;

static inline double vtk_array_at(const VtkArray *array, size_t index) {
    return scalar_read(array->type, array->values + index * scalar_size(array->type));
}

// These take `count` numbers. The first takes them from the text, which it leaves at any fault.
bool vtk_array_parse(VtkArray *array, Text *text, size_t count, Error *error);
bool vtk_array_copy(VtkArray *array, const uint8_t *bytes, size_t size, size_t count, bool is_big_endian,
                    Error *error);

typedef enum { VTK_PLAIN, VTK_ZLIB, VTK_LZ4, VTK_LZMA } VtkCompressor;

// How an XML file holds binary arrays.
typedef struct {
    VtkCompressor compressor;
    ScalarType header_type;
    bool is_big_endian;
} VtkEncoding;

// From a header with their size, or with the sizes of their compressed blocks, and the data after it.
bool vtk_array_unpack(VtkArray *array, const VtkEncoding *encoding, const uint8_t *bytes, size_t size,
                      size_t count, const InputFile *input, Error *error);
