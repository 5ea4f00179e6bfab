#include "scene/field.h"

#include "base/memory.h"

#include <stdio.h>

// The values are measured in this many runs at most, whatever the number of threads.
enum { MOST_RUNS = 64, LEAST_RUN = 1 << 16 };

typedef struct {
    double min, max;
} Range;

typedef struct {
    const Field *field;
    size_t count, run_length;
    Range ranges[MOST_RUNS];
} MeasureJob;

Field field_named(const char *name, FieldDomain domain, ScalarType type, uint32_t components) {
    Field field = {
        .domain = domain, .type = type, .components = components, .min = INFINITY, .max = -INFINITY};
    snprintf(field.name, sizeof field.name, "%s", name);
    return field;
}

bool field_allocate(Field *field, size_t count) {
    assert(!field->values && field_stride(field) > 0);
    field->values = memory_array(count, field_stride(field));
    return field->values != NULL;
}

bool field_gather(Field *to, const Field *from, const uint32_t *indices, size_t count) {
    *to = *from;
    to->values = NULL;
    if (!field_allocate(to, count)) return false;
    size_t stride = field_stride(from);
    for (size_t i = 0; i < count; i++)
        memcpy((uint8_t *)to->values + i * stride, (const uint8_t *)from->values + indices[i] * stride,
               stride);
    return true;
}

static void measure_run(void *context, size_t run, int worker) {
    (void)worker;
    MeasureJob *job = context;
    size_t begin = run * job->run_length;
    size_t end = job->count - begin < job->run_length ? job->count : begin + job->run_length;
    Range range = {INFINITY, -INFINITY};
    for (size_t i = begin; i < end; i++) {
        double value = field_value(job->field, i, FIELD_MAGNITUDE);
        if (!isfinite(value)) continue;
        if (value < range.min) range.min = value;
        if (value > range.max) range.max = value;
    }
    job->ranges[run] = range;
}

void field_measure(Field *field, size_t count, Pool *pool) {
    MeasureJob job = {.field = field, .count = count, .run_length = count / MOST_RUNS + LEAST_RUN};
    size_t runs = (count + job.run_length - 1) / job.run_length;
    pool_run(pool, runs, measure_run, &job);
    field->min = INFINITY;
    field->max = -INFINITY;
    for (size_t run = 0; run < runs; run++) {
        field->min = fmin(field->min, job.ranges[run].min);
        field->max = fmax(field->max, job.ranges[run].max);
    }
}

void field_release(Field *field) {
    free(field->values);
    field->values = NULL;
}

void fields_destroy(Field *fields, size_t count) {
    for (size_t i = 0; i < count; i++) field_release(&fields[i]);
    free(fields);
}
