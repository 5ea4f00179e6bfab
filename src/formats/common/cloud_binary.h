// A cloud whose points are binary records.
#pragma once

#include "formats/common/cloud_sink.h"
#include "formats/overflow.h"

#include <stdatomic.h>

// The caller has checked that all of it lies within its buffer.
typedef struct BinaryCloud {
    RecordLayout *layout; // it has x, y and z
    const uint8_t *data;
    size_t count;
    bool in_file;      // the records follow each other in the input's own bytes
    bool may_be_empty; // having no finite point is no fault, and adds nothing to the scene
    // A point is left out if its record has one of these bits set in the byte at that offset.
    uint8_t withheld_bits;
    size_t withheld_offset;
    Vec3 somewhere_near; // for an origin, should no sampled point be valid

    // These matter only if it overflows.
    const Bounds *extent;      // as the header states it; may be NULL
    size_t number, siblings;   // in a file that can have several: its own number from 1, and how many others
    const ColourScale *colour; // NULL to judge it by a sample
    bool colour_is_guess;      // as in a PLY's Element
    Octree (*read_octree)(const void *context, const CloudPart *parts, size_t part_count); // may be NULL
    const void *octree_context;
} BinaryCloud;

bool cloud_read_binary(const BinaryCloud *cloud, const InputFile *input, Scene *scene, Error *error);

// What takes the first `count` records of a part: either a sample, or the cloud itself.
typedef struct {
    size_t count;
    const RecordLayout *layout; // its columns tell which fields are wanted
    CloudSample *sample;
    struct CloudFill *fill;
    size_t part;
} CloudTaker;

// `first` counts from the start of the part.
void cloud_take(const CloudTaker *taker, const uint8_t *records, size_t first, size_t count);

// Records that must be unpacked first come in parts, each of which is a task's.
typedef struct CloudSource {
    // Sets the parts. That may take a pass over the file, so it waits until they are needed.
    bool (*locate)(void *context, struct CloudSource *source, Error *error);
    bool (*unpack)(const void *context, size_t part, const CloudTaker *taker, Error *error);
    void *context;
    bool is_one_piece; // its parts are too large to be of use to an Overflow
    CloudPart *parts;
    size_t part_count;
} CloudSource;

// For `locate`, if any record can start a part.
bool cloud_cut_evenly(CloudSource *source, size_t count, const InputFile *input, Error *error);

// The cloud's own data is not used.
bool cloud_read_parts(const BinaryCloud *cloud, CloudSource source, const InputFile *input, Scene *scene,
                      Error *error);

// Warns if the `size` bytes at `first` hold a record or more after the `count` that the header declares.
// Zeros are only padding.
void cloud_warn_of_rest(const uint8_t *first, size_t size, size_t count, size_t stride, Scene *scene);

// The rest is shared with cloud_stream.c. A source without `unpack` stands for the cloud's own data.

// The reading of some parts into a sink that has room for them.
typedef struct CloudFill {
    const BinaryCloud *cloud;
    const CloudSource *source;
    const InputFile *input;
    PartRange parts;
    CloudSink sink;
    atomic_size_t withheld_count;
} CloudFill;

bool cloud_fill(CloudFill *fill, Pool *pool, Error *error);
// Adds the start of a part to a sample.
bool cloud_sample_part(const BinaryCloud *cloud, const CloudSource *source, size_t part, CloudSample *sample,
                       Error *error);
bool cloud_offer(const BinaryCloud *cloud, CloudSource *source, const InputFile *input, Scene *scene,
                 Error *error);
