// The variable-length records of a LAS file: before the points and, since version 1.4, after them.
#pragma once

#include "formats/common/record.h"
#include "formats/geo/crs.h"

// The bodies of those that swoop reads. A missing one starts at NULL.
typedef struct {
    Text wkt, geo_keys, geo_doubles, extra_bytes, compression, copc;
} LasRecords;

// The header, of `header_size` bytes, is known to lie within the file.
LasRecords las_find_records(const InputFile *input, size_t header_size);

Crs las_read_system(const InputFile *input, const LasRecords *records, Scene *scene);

// Adds a column for each attribute that the records describe between `offset` and the end of a point.
bool las_describe_extra_bytes(const LasRecords *records, size_t offset, size_t record_size,
                              RecordLayout *layout, Scene *scene, Error *error);
