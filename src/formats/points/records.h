// Points in binary, where each field of each point lies at a place that can be worked out.
#pragma once

#include "formats/points/point.h"
#include "formats/scalar.h"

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

bool point_records_read(const Records *records, const Source *source, Scene *scene, Error *error);
