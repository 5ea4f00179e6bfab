// A cloud whose points are binary records.
#pragma once

#include "formats/common/record.h"

// The caller has checked that all of it lies within its buffer.
typedef struct {
    RecordLayout *layout; // it has x, y and z
    const uint8_t *data;
    size_t count;
    bool in_file;      // the records follow each other in the input's own bytes
    bool may_be_empty; // having no finite point is no fault, and adds nothing to the scene
    // A point is left out if its record has one of these bits set in the byte at that offset.
    uint8_t withheld_bits;
    size_t withheld_offset;
    Vec3 somewhere_near; // for an origin, should no sampled point be valid
} BinaryCloud;

bool cloud_read_binary(const BinaryCloud *cloud, const InputFile *input, Scene *scene, Error *error);

// Records that must be unpacked first come in parts, each of which is a task's.
typedef struct {
    size_t first, count;
} CloudPart;

// What takes the first `count` records of a part: either the sample, or the cloud itself.
typedef struct {
    size_t count;
    struct CloudSample *sample;
    struct CloudJob *job;
    size_t part;
} CloudTaker;

// `first` counts from the start of the part.
void cloud_take(const CloudTaker *taker, const uint8_t *records, size_t first, size_t count);

typedef struct {
    const CloudPart *parts;
    size_t part_count;
    bool (*unpack)(const void *context, size_t part, const CloudTaker *taker, Error *error);
    const void *context;
} CloudSource;

// The cloud's own data is not used.
bool cloud_read_parts(const BinaryCloud *cloud, const CloudSource *source, const InputFile *input,
                      Scene *scene, Error *error);

// Warns if the `size` bytes at `first` hold a record or more after the `count` that the header declares.
// Zeros are only padding.
void cloud_warn_of_rest(const uint8_t *first, size_t size, size_t count, size_t stride, Scene *scene);
