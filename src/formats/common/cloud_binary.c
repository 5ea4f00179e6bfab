#include "formats/common/cloud_binary.h"

#include "base/memory.h"
#include "formats/common/record_binary.h"

enum { SAMPLED_POINTS = 1024, SAMPLED_PARTS = 4, POINTS_PER_TASK = 1 << 16 };

static bool is_withheld(const BinaryCloud *cloud, Records records, size_t point) {
    return cloud->withheld_bits &&
           records.bytes[(point - records.first) * cloud->layout->columns->stride + cloud->withheld_offset] &
               cloud->withheld_bits;
}

// A few records at a time, so that the look at their flags brings them into the cache for decoding.
static void read_all_but_withheld(CloudFill *fill, Records records, size_t first, size_t end,
                                  VertexTally *tally) {
    const BinaryCloud *cloud = fill->cloud;
    for (size_t count; first < end; first += count) {
        bool withheld = is_withheld(cloud, records, first);
        for (count = 1; count < BATCH_RECORDS && first + count < end &&
                        is_withheld(cloud, records, first + count) == withheld;)
            count++;
        VertexTally unwanted = *tally;
        vertices_read_binary(&fill->sink.arrays, fill->sink.layout, records, first, count,
                             withheld ? &unwanted : tally);
        if (!withheld) continue;
        for (size_t i = 3 * first; i < 3 * (first + count); i++) fill->sink.cloud.mesh.positions[i] = NAN;
        fill->withheld_count += count;
    }
}

// `records` and `first` are numbered as in the file, and the sink's points from its own first part.
static void read_records(CloudFill *fill, Records records, size_t first, size_t count, size_t part) {
    size_t skipped = fill->source->parts[fill->parts.first].first, task = part - fill->parts.first;
    records.first -= skipped;
    first -= skipped;
    VertexTally tally = fill->sink.tallies[task];
    if (fill->cloud->withheld_bits)
        read_all_but_withheld(fill, records, first, first + count, &tally);
    else
        vertices_read_binary(&fill->sink.arrays, fill->sink.layout, records, first, count, &tally);
    fill->sink.tallies[task] = tally;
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
    CloudFill *fill = taker->fill;
    first += fill->source->parts[taker->part].first;
    if (taker->sample)
        sample_records(fill->cloud, (Records){records, 0}, count, 1, taker->sample);
    else
        read_records(fill, (Records){records, first}, first, count, taker->part);
}

bool cloud_sample_part(const BinaryCloud *cloud, const CloudSource *source, size_t part, CloudSample *sample,
                       Error *error) {
    size_t count = source->parts[part].count, most = SAMPLED_POINTS / SAMPLED_PARTS;
    CloudTaker taker = {count < most ? count : most, cloud->layout, sample,
                        &(CloudFill){.cloud = cloud, .source = source}, part};
    if (source->unpack) return source->unpack(source->context, part, &taker, error);
    sample_records(cloud, (Records){cloud->data, 0 - source->parts[part].first}, taker.count, 1, sample);
    return true;
}

static bool read_part(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    CloudFill *fill = context;
    const BinaryCloud *cloud = fill->cloud;
    const CloudSource *source = fill->source;
    fill->sink.tallies[index] = (VertexTally){.exact = bounds_empty()};
    index += fill->parts.first;
    CloudPart part = source->parts[index];
    if (source->unpack)
        return source->unpack(source->context, index,
                              &(CloudTaker){part.count, fill->sink.layout, NULL, fill, index}, error);
    read_records(fill, (Records){cloud->data, 0}, part.first, part.count, index);
    size_t stride = cloud->layout->columns->stride;
    if (cloud->in_file) input_consume(fill->input, cloud->data + part.first * stride, part.count * stride);
    return true;
}

bool cloud_fill(CloudFill *fill, Pool *pool, Error *error) {
    return pool_try(pool, fill->parts.count, read_part, fill, fill->input->def->progress, error);
}

bool cloud_cut_evenly(CloudSource *source, size_t count, const InputFile *input, Error *error) {
    const Overflow *overflow = input->def->overflow;
    size_t each =
        overflow && overflow->least_count < POINTS_PER_TASK ? overflow->least_count : POINTS_PER_TASK;
    source->part_count = (count + each - 1) / each;
    source->parts = memory_array(source->part_count, sizeof *source->parts);
    if (!source->parts) return error_out_of_memory(error);
    for (size_t i = 0, first = 0; i < source->part_count; i++, first += each)
        source->parts[i] = (CloudPart){.first = first, .count = count - first < each ? count - first : each};
    return true;
}

// The sample is of the starts of a few parts. If those are all black or invalid, as a scan's sky is, it goes
// on through the starts of the others.
static bool take_sample(const BinaryCloud *cloud, const CloudSource *source, CloudSample *sample,
                        Error *error) {
    if (!source->unpack) {
        sample_records(cloud, (Records){cloud->data, 0}, cloud->count, cloud->count / SAMPLED_POINTS + 1,
                       sample);
        return true;
    }
    bool has_colours = layout_has(cloud->layout, ROLE_RED, ROLE_BLUE);
    for (size_t part = 0; part < source->part_count; part++) {
        bool is_telling = sample->origin.count > 0 && (!has_colours || sample->brightest > 0);
        if (is_telling && part % (source->part_count / SAMPLED_PARTS + 1) != 0) continue;
        if (!cloud_sample_part(cloud, source, part, sample, error)) return false;
    }
    if (sample->origin.count == 0) origin_sample(&sample->origin, cloud->somewhere_near);
    return true;
}

static bool read_whole(const BinaryCloud *cloud, CloudSource *source, const InputFile *input, Scene *scene,
                       Error *error) {
    const LoadDef *def = input->def;
    CloudSample sample = {0};
    bool is_located = source->locate ? source->locate(source->context, source, error)
                                     : cloud_cut_evenly(source, cloud->count, input, error);
    if (!is_located || !take_sample(cloud, source, &sample, error)) return false;
    CloudFill fill = {cloud,
                      source,
                      input,
                      {0, source->part_count},
                      .sink = {.layout = cloud->layout, .may_be_empty = cloud->may_be_empty}};
    bool ok = cloud_sink_open(&fill.sink, cloud->count, source->part_count, &sample, def, error) &&
              cloud_fill(&fill, def->pool, error);
    cloud_warn_of_withheld(fill.withheld_count, scene);
    return cloud_sink_close(&fill.sink, ok, def, scene, error);
}

bool cloud_read_parts(const BinaryCloud *cloud, CloudSource source, const InputFile *input, Scene *scene,
                      Error *error) {
    bool overflows =
        !source.is_one_piece && input_overflows(input, (double)cloud->count * (double)(cloud->siblings + 1));
    bool ok = (overflows ? cloud_offer : read_whole)(cloud, &source, input, scene, error);
    free(source.parts);
    return ok;
}

bool cloud_read_binary(const BinaryCloud *cloud, const InputFile *input, Scene *scene, Error *error) {
    return cloud_read_parts(cloud, (CloudSource){.is_one_piece = !cloud->in_file}, input, scene, error);
}

void cloud_warn_of_rest(const uint8_t *first, size_t size, size_t count, size_t stride, Scene *scene) {
    if (size / stride <= count) return;
    size_t at = count * stride;
    while (at < size && first[at] == 0) at++;
    if (at < size)
        scene_warn(scene, "%zu bytes follow the %zu points that the header counts, and are left out",
                   size - count * stride, count);
}
