// A cloud being filled from records by several tasks, whether the records are text or binary.
#pragma once

#include "formats/common/cloud.h"
#include "formats/common/origin.h"
#include "formats/common/vertices.h"

// What a few points from all over a file say about the rest. Starts zeroed.
typedef struct CloudSample {
    OriginSamples origin;
    double brightest;
} CloudSample;

// Takes the record in the batch's first slot.
void cloud_sample_add(CloudSample *sample, const RecordLayout *layout, const RecordBatch *batch);

// Starts zeroed but for the first two.
typedef struct {
    RecordLayout *layout;
    bool may_be_empty; // as in BinaryCloud
    Cloud cloud;
    VertexArrays arrays;  // the cloud's
    VertexTally *tallies; // for each task, which sets it
    size_t task_count;
} CloudSink;

// Makes room for `count` points and their fields. Colours may run to 1, 255 or 65535: the sample tells which.
bool cloud_sink_open(CloudSink *sink, size_t count, size_t task_count, const CloudSample *sample,
                     const LoadDef *def, Error *error);
// Gives the cloud its bounds, which are empty if no point is finite, and its fields.
void cloud_sink_finish(CloudSink *sink, Pool *pool);

// Adds the cloud to the scene if `ok`, and releases the sink either way.
bool cloud_sink_close(CloudSink *sink, bool ok, const LoadDef *def, Scene *scene, Error *error);
