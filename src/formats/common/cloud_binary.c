#include "formats/common/cloud_binary.h"

#include "formats/common/cloud_sink.h"
#include "formats/common/record_binary.h"

enum { SAMPLED_POINTS = 1024, SAMPLED_PARTS = 4, POINTS_PER_TASK = 1 << 16 };

typedef struct CloudJob {
    const BinaryCloud *cloud;
    const CloudSource *source; // NULL if the cloud has its data
    const InputFile *input;
    CloudSink sink;
    atomic_size_t withheld_count;
} Job;

static bool is_withheld(const BinaryCloud *cloud, Records records, size_t point) {
    return cloud->withheld_bits &&
           records.bytes[(point - records.first) * cloud->layout->columns->stride + cloud->withheld_offset] &
               cloud->withheld_bits;
}

// A few records at a time, so that the look at their flags brings them into the cache for decoding.
static void read_all_but_withheld(Job *job, Records records, size_t first, size_t end, VertexTally *tally) {
    const BinaryCloud *cloud = job->cloud;
    for (size_t count; first < end; first += count) {
        bool withheld = is_withheld(cloud, records, first);
        for (count = 1; count < BATCH_RECORDS && first + count < end &&
                        is_withheld(cloud, records, first + count) == withheld;)
            count++;
        VertexTally unwanted = *tally;
        vertices_read_binary(&job->sink.arrays, cloud->layout, records, first, count,
                             withheld ? &unwanted : tally);
        if (!withheld) continue;
        for (size_t i = 3 * first; i < 3 * (first + count); i++) job->sink.cloud.mesh.positions[i] = NAN;
        job->withheld_count += count;
    }
}

static void read_records(Job *job, Records records, size_t first, size_t count, size_t task) {
    VertexTally tally = job->sink.tallies[task];
    if (job->cloud->withheld_bits)
        read_all_but_withheld(job, records, first, first + count, &tally);
    else
        vertices_read_binary(&job->sink.arrays, job->cloud->layout, records, first, count, &tally);
    job->sink.tallies[task] = tally;
}

static void sample_records(const BinaryCloud *cloud, Records records, size_t count, size_t step,
                           CloudSample *sample) {
    RecordBatch batch;
    for (size_t i = 0; i < count; i += step) {
        records_decode(cloud->layout, records, i, 1, roles_from(ROLE_X, ROLE_BLUE), &batch);
        if (!is_withheld(cloud, records, i)) cloud_sample_add(sample, cloud->layout, &batch);
    }
}

void cloud_take(const CloudTaker *taker, const uint8_t *records, size_t first, size_t count) {
    Job *job = taker->job;
    first += job->source->parts[taker->part].first;
    if (taker->sample)
        sample_records(job->cloud, (Records){records, 0}, count, 1, taker->sample);
    else
        read_records(job, (Records){records, first}, first, count, taker->part);
}

static bool read_run(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    Job *job = context;
    const BinaryCloud *cloud = job->cloud;
    const CloudSource *source = job->source;
    job->sink.tallies[index] = (VertexTally){.exact = bounds_empty()};
    if (source)
        return source->unpack(source->context, index,
                              &(CloudTaker){source->parts[index].count, NULL, job, index}, error);
    size_t first = index * POINTS_PER_TASK, left = cloud->count - first;
    size_t count = left < POINTS_PER_TASK ? left : POINTS_PER_TASK;
    read_records(job, (Records){cloud->data, 0}, first, count, index);
    size_t stride = cloud->layout->columns->stride;
    if (cloud->in_file) input_consume(job->input, cloud->data + first * stride, count * stride);
    return true;
}

static bool read_cloud(Job *job, size_t task_count, const CloudSample *sample, Scene *scene, Error *error) {
    const LoadDef *def = job->input->def;
    job->sink = (CloudSink){.layout = job->cloud->layout, .may_be_empty = job->cloud->may_be_empty};
    bool ok = cloud_sink_open(&job->sink, job->cloud->count, task_count, sample, def, error) &&
              input_run_tasks(job->input, task_count, read_run, job, error);
    if (job->withheld_count)
        scene_warn(scene, "points marked as withheld are left out: %zu", (size_t)job->withheld_count);
    return cloud_sink_close(&job->sink, ok, def, scene, error);
}

bool cloud_read_binary(const BinaryCloud *cloud, const InputFile *input, Scene *scene, Error *error) {
    CloudSample sample = {0};
    sample_records(cloud, (Records){cloud->data, 0}, cloud->count, cloud->count / SAMPLED_POINTS + 1,
                   &sample);
    return read_cloud(&(Job){.cloud = cloud, .input = input},
                      (cloud->count + POINTS_PER_TASK - 1) / POINTS_PER_TASK, &sample, scene, error);
}

bool cloud_read_parts(const BinaryCloud *cloud, const CloudSource *source, const InputFile *input,
                      Scene *scene, Error *error) {
    Job job = {.cloud = cloud, .source = source, .input = input};
    CloudSample sample = {0};
    // The sample is of the starts of a few parts. If those are all black or invalid, as a scan's sky is, it
    // goes on through the starts of the others.
    bool has_colours = layout_has(cloud->layout, ROLE_RED, ROLE_BLUE);
    for (size_t part = 0; part < source->part_count; part++) {
        bool is_telling = sample.origin.count > 0 && (!has_colours || sample.brightest > 0);
        if (is_telling && part % (source->part_count / SAMPLED_PARTS + 1) != 0) continue;
        size_t count = source->parts[part].count, most = SAMPLED_POINTS / SAMPLED_PARTS;
        CloudTaker taker = {count < most ? count : most, &sample, &job, part};
        if (!source->unpack(source->context, part, &taker, error)) return false;
    }
    if (sample.origin.count == 0) origin_sample(&sample.origin, cloud->somewhere_near);
    return read_cloud(&job, source->part_count, &sample, scene, error);
}

void cloud_warn_of_rest(const uint8_t *first, size_t size, size_t count, size_t stride, Scene *scene) {
    if (size / stride <= count) return;
    size_t at = count * stride;
    while (at < size && first[at] == 0) at++;
    if (at < size)
        scene_warn(scene, "%zu bytes follow the %zu points that the header counts, and are left out",
                   size - count * stride, count);
}
