#include "formats/common/cloud_binary.h"

#include "formats/common/cloud_sink.h"
#include "formats/common/record_binary.h"

enum { SAMPLED_POINTS = 1024, POINTS_PER_TASK = 1 << 16 };

typedef struct {
    const BinaryCloud *cloud;
    const InputFile *input;
    CloudSink sink;
    atomic_size_t withheld_count;
} Job;

static bool is_withheld(const BinaryCloud *cloud, size_t point) {
    return cloud->withheld_bits &&
           cloud->data[point * cloud->layout->columns->stride + cloud->withheld_offset] &
               cloud->withheld_bits;
}

// A few records at a time, so that the look at their flags brings them into the cache for decoding.
static void read_all_but_withheld(Job *job, size_t first, size_t end, VertexTally *tally) {
    const BinaryCloud *cloud = job->cloud;
    for (size_t count; first < end; first += count) {
        bool withheld = is_withheld(cloud, first);
        for (count = 1;
             count < BATCH_RECORDS && first + count < end && is_withheld(cloud, first + count) == withheld;)
            count++;
        VertexTally unwanted = *tally;
        vertices_read_binary(&job->sink.arrays, cloud->layout, cloud->data, first, count,
                             withheld ? &unwanted : tally);
        if (!withheld) continue;
        for (size_t i = 3 * first; i < 3 * (first + count); i++) job->sink.cloud.mesh.positions[i] = NAN;
        job->withheld_count += count;
    }
}

static bool read_run(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    (void)error;
    Job *job = context;
    const BinaryCloud *cloud = job->cloud;
    size_t first = index * POINTS_PER_TASK, left = cloud->count - first;
    size_t count = left < POINTS_PER_TASK ? left : POINTS_PER_TASK;
    VertexTally tally = {.exact = bounds_empty()};
    if (cloud->withheld_bits)
        read_all_but_withheld(job, first, first + count, &tally);
    else
        vertices_read_binary(&job->sink.arrays, cloud->layout, cloud->data, first, count, &tally);
    job->sink.tallies[index] = tally;
    size_t stride = cloud->layout->columns->stride;
    if (cloud->in_file) input_consume(job->input, cloud->data + first * stride, count * stride);
    return true;
}

bool cloud_read_binary(const BinaryCloud *cloud, const InputFile *input, Scene *scene, Error *error) {
    CloudSample sample = {0};
    RecordBatch batch;
    for (size_t i = 0; i < cloud->count; i += cloud->count / SAMPLED_POINTS + 1) {
        records_decode(cloud->layout, cloud->data, i, 1, roles_from(ROLE_X, ROLE_BLUE), &batch);
        if (!is_withheld(cloud, i)) cloud_sample_add(&sample, cloud->layout, &batch);
    }
    Job job = {cloud, input, {.layout = cloud->layout}, 0};
    size_t task_count = (cloud->count + POINTS_PER_TASK - 1) / POINTS_PER_TASK;
    bool ok = cloud_sink_open(&job.sink, cloud->count, task_count, &sample, input->def, error) &&
              input_run_tasks(input, task_count, read_run, &job, error);
    if (job.withheld_count)
        scene_warn(scene, "points marked as withheld are left out: %zu", (size_t)job.withheld_count);
    return cloud_sink_close(&job.sink, ok, input->def, scene, error);
}

void cloud_warn_of_rest(const uint8_t *first, size_t size, size_t count, size_t stride, Scene *scene) {
    if (size / stride <= count) return;
    size_t at = count * stride;
    while (at < size && first[at] == 0) at++;
    if (at < size)
        scene_warn(scene, "%zu bytes follow the %zu points that the header counts, and are left out",
                   size - count * stride, count);
}
