#include "formats/points/records.h"

enum { SURVEYED_POINTS = 1024, POINTS_PER_TASK = 1 << 16 };

typedef struct {
    const Records *records;
    const InputFile *input;
    PointField present[POINT_FIELD_COUNT];
    size_t present_count;
    PointSink sink;
} Job;

static inline void decode(const Job *job, size_t index, Point *point) {
    const Records *records = job->records;
    for (size_t i = 0; i < job->present_count; i++) {
        const RecordColumn *column = &records->columns[job->present[i]];
        point->values[job->present[i]] = scalar_read(column->type, column->first + index * column->stride);
    }
    for (int axis = 0; axis < 3; axis++)
        point->values[axis] = point->values[axis] * records->scale[axis] + records->offset[axis];
}

static bool read_run(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    (void)error;
    const Job *job = context;
    size_t begin = index * POINTS_PER_TASK, left = job->records->count - begin;
    size_t end = begin + (left < POINTS_PER_TASK ? left : POINTS_PER_TASK);
    Bounds bounds = bounds_empty();
    Point point = {{0}};
    for (size_t i = begin; i < end; i++) {
        decode(job, i, &point);
        point_store(&job->sink, i, &point, &bounds);
    }
    job->sink.bounds[index] = bounds;
    size_t stride = job->records->columns[POINT_X].stride;
    if (job->records->in_file)
        input_consume(job->input, job->records->in_file + begin * stride, (end - begin) * stride);
    return true;
}

bool point_records_read(const Records *records, const InputFile *input, Scene *scene, Error *error) {
    Job job = {.records = records, .input = input};
    FieldSet fields = 0;
    for (PointField field = 0; field < POINT_FIELD_COUNT; field++) {
        if (!records->columns[field].first) continue;
        job.present[job.present_count++] = field;
        fields |= 1U << field;
    }
    PointSurvey survey = {0};
    for (size_t i = 0; i < records->count; i += records->count / SURVEYED_POINTS + 1) {
        Point point = {{0}};
        decode(&job, i, &point);
        point_survey_add(&survey, &point);
    }
    size_t task_count = (records->count + POINTS_PER_TASK - 1) / POINTS_PER_TASK;
    bool ok = point_sink_open(&job.sink, records->count, task_count, fields, &survey, error) &&
              input_run_tasks(input, task_count, read_run, &job, error);
    return point_sink_close(&job.sink, ok, input, scene, error);
}

void point_records_warn_of_rest(const uint8_t *first, size_t size, size_t count, size_t stride,
                                Scene *scene) {
    if (size / stride <= count) return;
    size_t at = count * stride;
    while (at < size && first[at] == 0) at++;
    if (at < size)
        scene_warn(scene, "%zu bytes follow the %zu points that the header counts, and are left out",
                   size - count * stride, count);
}
