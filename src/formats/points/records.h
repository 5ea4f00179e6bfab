// Points in binary, where each field of each point lies at a place that can be worked out.
#pragma once

#include "base/scalar.h"
#include "formats/points/point.h"

typedef struct {
    const uint8_t *first; // NULL if the file lacks the field
    size_t stride;
    ScalarType type; // SCALAR_UINT32 for a packed colour
} RecordColumn;

// The caller has checked that all of it lies within its buffer.
typedef struct {
    size_t count;
    RecordColumn columns[POINT_FIELD_COUNT];
    double scale[3], offset[3]; // of the coordinates
    const uint8_t *in_file;     // the first record, if they follow each other in the source's own bytes
} Records;

bool point_records_read(const Records *records, const InputFile *input, Scene *scene, Error *error);

// Warns if the `size` bytes at `first` hold a record or more after the `count` that the header declares.
// Zeros are only padding.
void point_records_warn_of_rest(const uint8_t *first, size_t size, size_t count, size_t stride, Scene *scene);
