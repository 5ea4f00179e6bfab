// A cloud whose points are binary records.
#pragma once

#include "formats/common/record.h"

// The caller has checked that all of it lies within its buffer.
typedef struct {
    RecordLayout *layout; // it has x, y and z
    const uint8_t *data;
    size_t count;
    bool in_file; // the records follow each other in the input's own bytes
    // A point is left out if its record has one of these bits set in the byte at that offset.
    uint8_t withheld_bits;
    size_t withheld_offset;
} BinaryCloud;

bool cloud_read_binary(const BinaryCloud *cloud, const InputFile *input, Scene *scene, Error *error);

// Warns if the `size` bytes at `first` hold a record or more after the `count` that the header declares.
// Zeros are only padding.
void cloud_warn_of_rest(const uint8_t *first, size_t size, size_t count, size_t stride, Scene *scene);
