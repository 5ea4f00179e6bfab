#include "scene/field.h"
#include "scene/colouring.h"

#include "base/memory.h"

#include <stdio.h>
#include <strings.h>

// The values are measured in this many runs at most, whatever the number of threads.
enum { MOST_RUNS = 64, LEAST_RUN = 1 << 16 };

typedef struct {
    double min, max;
} Range;

typedef struct {
    const Field *field;
    size_t count, run_length;
    int component;
    Range ranges[MOST_RUNS];
    Labels labels[MOST_RUNS];
} MeasureJob;

void labels_add(Labels *labels, double value) {
    if (labels->count > FIELD_MAX_LABELS) return;
    int at = 0;
    while (at < labels->count && labels->values[at] < value) at++;
    if ((at < labels->count && labels->values[at] == value) || ++labels->count > FIELD_MAX_LABELS) return;
    memmove(labels->values + at + 1, labels->values + at, (size_t)(labels->count - 1 - at) * sizeof value);
    labels->values[at] = value;
}

void labels_merge(Labels *labels, const Labels *more) {
    if (more->count > FIELD_MAX_LABELS) labels->count = more->count;
    for (int i = 0; i < more->count && i < FIELD_MAX_LABELS; i++) labels_add(labels, more->values[i]);
}

const Field *fields_find(const Field *fields, size_t count, const char *name, FieldDomain preferred) {
    const Field *best = NULL;
    int best_score = 0;
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(fields[i].name, name) != 0) continue;
        int score = 1 + (fields[i].domain == preferred) + 2 * (strcmp(fields[i].name, name) == 0);
        if (score > best_score) best = &fields[i], best_score = score;
    }
    return best;
}

Field field_named(const char *name, FieldDomain domain, ScalarType type, uint32_t components) {
    Field field = {
        .domain = domain, .type = type, .components = components, .min = INFINITY, .max = -INFINITY};
    snprintf(field.name, sizeof field.name, "%s%s", name,
             quantity_named(name) == QUANTITY_FIELD ? "" : "_field");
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
    double last = NAN;
    for (size_t i = begin; i < end; i++) {
        double value = field_value(job->field, i, job->component);
        if (!isfinite(value)) continue;
        if (job->field->categorical && value != last) labels_add(&job->labels[run], last = value);
        if (value < range.min) range.min = value;
        if (value > range.max) range.max = value;
    }
    job->ranges[run] = range;
}

static Range measure_component(Field *field, int component, size_t count, Pool *pool) {
    MeasureJob job = {
        .field = field, .count = count, .run_length = count / MOST_RUNS + LEAST_RUN, .component = component};
    size_t runs = (count + job.run_length - 1) / job.run_length;
    pool_run(pool, runs, measure_run, &job);
    Range all = {INFINITY, -INFINITY};
    field->labels.count = 0;
    for (size_t run = 0; run < runs; run++) {
        all = (Range){fmin(all.min, job.ranges[run].min), fmax(all.max, job.ranges[run].max)};
        labels_merge(&field->labels, &job.labels[run]);
    }
    return all;
}

void field_measure(Field *field, size_t count, Pool *pool) {
    assert(field->components <= FIELD_MAX_COMPONENTS);
    Range range = {INFINITY, -INFINITY};
    for (int i = 0; i < (int)field->components; i++) {
        range = measure_component(field, i, count, pool);
        field->component_min[i] = range.min;
        field->component_max[i] = range.max;
    }
    if (field->components > 1) range = measure_component(field, FIELD_MAGNITUDE, count, pool);
    field->min = range.min;
    field->max = range.max;
}

void field_merge_ranges(Field *field, const Field *other) {
    if (other->min > other->max) return;
    bool is_first = field->min > field->max;
    for (size_t i = 0; i < field->components; i++) {
        field->component_min[i] =
            fmin(is_first ? INFINITY : field->component_min[i], other->component_min[i]);
        field->component_max[i] =
            fmax(is_first ? -INFINITY : field->component_max[i], other->component_max[i]);
    }
    field->min = fmin(field->min, other->min);
    field->max = fmax(field->max, other->max);
    labels_merge(&field->labels, &other->labels);
}

void field_release(Field *field) {
    free(field->values);
    field->values = NULL;
}

void fields_destroy(Field *fields, size_t count) {
    for (size_t i = 0; i < count; i++) field_release(&fields[i]);
    free(fields);
}
