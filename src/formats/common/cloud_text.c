// One pass counts each chunk's rows, so that a second can parse them straight into their places.
#include "formats/common/cloud_text.h"

#include "base/memory.h"
#include "formats/common/cloud_sink.h"
#include "formats/common/record_text.h"

typedef struct {
    size_t first, count; // of its points
    double declared;     // by its count lines
} Chunk;

typedef struct {
    const TextCloud *cloud;
    const InputFile *input;
    Chunk *chunks;
    CloudSink sink;
} Job;

// Takes lines up to and including the next that should hold a point.
static bool next_row(const TextCloud *cloud, Text *text, Text *line, double *declared) {
    size_t header_length = text_length(cloud->header);
    while (!text_is_empty(*text)) {
        text_skip_mark(text);
        *line = text_line(text);
        int64_t count;
        if (line_is_filler(*line, cloud->layout->dialect)) continue;
        if (text_length(*line) == header_length && memcmp(line->at, cloud->header.at, header_length) == 0)
            continue;
        if (!cloud->more_counts || !line_is_count(*line, &count)) return true;
        *declared += (double)count;
    }
    return false;
}

size_t cloud_sample_rows(const TextCloud *cloud, Text rows[SAMPLED_ROWS]) {

    size_t count = 0, stride = text_length(cloud->rows) / (SAMPLED_ROWS - SAMPLED_FIRST_ROWS);
    double ignored = 0;
    for (Text rest = cloud->rows; count < SAMPLED_ROWS && next_row(cloud, &rest, &rows[count], &ignored);) {
        size_t taken = text_length(rows[count]) + 1; // a short file is thus sampled row by row
        if (++count < SAMPLED_FIRST_ROWS || stride <= taken) continue;
        if (stride - taken > text_length(rest)) break;
        rest.at += stride - taken;
        text_line(&rest); // the end of a line
    }
    return count;
}

static bool count_chunk(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    (void)error;
    const Job *job = context;
    Text whole = text_chunk(job->cloud->rows, index), rest = whole;
    Chunk chunk = {0};
    for (Text line; next_row(job->cloud, &rest, &line, &chunk.declared);) chunk.count++;
    job->chunks[index] = chunk;
    input_consume(job->input, whole.at, text_length(whole));
    return true;
}

static bool parse_chunk(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const Job *job = context;
    const Chunk *chunk = &job->chunks[index];
    Text whole = text_chunk(job->cloud->rows, index), rest = whole, line;
    const RecordLayout *layout = job->cloud->layout;
    VertexTally tally = {.exact = bounds_empty()};
    RecordBatch batch;
    double ignored = 0;
    for (size_t at = chunk->first, end = at + chunk->count; at < end; at += BATCH_RECORDS) {
        size_t count = end - at < BATCH_RECORDS ? end - at : BATCH_RECORDS;
        for (size_t slot = 0; slot < count; slot++) {
            if (!next_row(job->cloud, &rest, &line, &ignored))
                return error_set(error, "the file changed while it was being read");
            RecordFault fault;
            if (!record_parse(layout, line, at + slot, &batch, slot, &fault))
                return record_report(layout, &fault, job->input, error);
        }
        vertices_store(&job->sink.arrays, layout, &batch, at, count, &tally);
    }
    job->sink.tallies[index] = tally;
    input_consume(job->input, whole.at, text_length(whole));
    return true;
}

// Fails early if the very first row is wrong, as it is in a file of some other kind.
static bool sample_points(const TextCloud *cloud, const InputFile *input, CloudSample *sample, Error *error) {
    Text rows[SAMPLED_ROWS];
    for (size_t i = 0, count = cloud_sample_rows(cloud, rows); i < count; i++) {
        RecordBatch batch;
        RecordFault fault;
        if (record_parse(cloud->layout, rows[i], i, &batch, 0, &fault))
            cloud_sample_add(sample, cloud->layout, &batch);
        else if (i == 0)
            return record_report(cloud->layout, &fault, input, error);
    }
    return true;
}

static bool count_rows(Job *job, size_t *count, Scene *scene, Error *error) {
    const TextCloud *cloud = job->cloud;
    size_t chunk_count = text_chunk_count(cloud->rows);
    if (!input_run_tasks(job->input, chunk_count, count_chunk, job, error)) return false;
    double declared = (double)cloud->declared;
    for (Chunk *chunk = job->chunks; chunk < job->chunks + chunk_count; chunk++) {
        chunk->first = *count;
        *count += chunk->count;
        declared += chunk->declared;
    }
    if (declared > (double)*count)
        return text_error(job->input, cloud->rows.end, error, "cut short after %zu of %.0f points", *count,
                          declared);
    if (declared >= 0 && declared < (double)*count)
        scene_warn(scene, "the file counts %.0f points but holds %zu", declared, *count);
    return true;
}

bool cloud_read_text(const TextCloud *cloud, const InputFile *input, Scene *scene, Error *error) {
    size_t chunk_count = text_chunk_count(cloud->rows), count = 0;
    Job job = {.cloud = cloud,
               .input = input,
               .chunks = memory_zeroed(chunk_count, sizeof(Chunk)),
               .sink.layout = cloud->layout};
    if (!job.chunks) return error_out_of_memory(error);
    progress_begin(input->def->progress, "reading", 2 * text_length(cloud->rows));
    CloudSample sample = {0};
    bool ok = sample_points(cloud, input, &sample, error) && count_rows(&job, &count, scene, error) &&
              cloud_sink_open(&job.sink, count, chunk_count, &sample, input->def, error) &&
              input_run_tasks(input, chunk_count, parse_chunk, &job, error);
    free(job.chunks);
    return cloud_sink_close(&job.sink, ok, input->def, scene, error);
}
