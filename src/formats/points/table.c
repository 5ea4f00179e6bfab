// One pass counts each chunk's rows, so that a second can parse them straight into their places.
#include "formats/points/table.h"

#include "base/memory.h"
#include "base/scalar.h"

typedef struct {
    Text cell;
    bool missing;
    TableColumn column;
} Fault;

typedef struct {
    size_t first, count; // of its points
    double declared;     // by its count lines
} Chunk;

typedef struct {
    const PointTable *table;
    const InputFile *input;
    Chunk *chunks;
    PointSink sink;
} Job;

void point_table_assign(PointTable *table, size_t column, PointField field) {
    size_t at = table->column_count++;
    for (; at > 0 && table->columns[at - 1].index > column; at--) table->columns[at] = table->columns[at - 1];
    table->columns[at] = (TableColumn){column, field};
    table->fields |= 1U << field;
}

// Takes lines up to and including the next that should hold a point.
static bool next_row(const PointTable *table, Text *text, Text *line, double *declared) {
    size_t header_length = text_length(table->header);
    while (!text_is_empty(*text)) {
        text_skip_mark(text);
        *line = text_line(text);
        int64_t count;
        if (line_is_filler(*line, table->dialect)) continue;
        if (text_length(*line) == header_length && memcmp(line->at, table->header.at, header_length) == 0)
            continue;
        if (!table->more_counts || !line_is_count(*line, &count)) return true;
        *declared += (double)count;
    }
    return false;
}

size_t point_table_sample(const PointTable *table, Text rows[TABLE_SAMPLES]) {
    enum { SHORTEST_STRIDE = 256 }; // bytes; a smaller file is sampled row by row
    size_t count = 0, stride = text_length(table->rows) / (TABLE_SAMPLES - TABLE_FIRST_SAMPLES);
    double ignored = 0;
    for (Text rest = table->rows; count < TABLE_SAMPLES && next_row(table, &rest, &rows[count], &ignored);) {
        if (++count < TABLE_FIRST_SAMPLES || stride < SHORTEST_STRIDE) continue;
        if (stride > text_length(rest)) break;
        rest.at += stride;
        text_line(&rest); // the end of a line
    }
    return count;
}

static double packed_colour(const PointTable *table, double value) {
    float real = (float)value;
    if (table->real_colour) return SCALAR_AT(uint32_t, &real);
    return fabs(value) <= UINT32_MAX ? (uint32_t)(int64_t)value : 0;
}

// A point may lack a colour or an intensity, but not a coordinate.
static bool take_unusual_number(Row *row, TableColumn column, double *value, Fault *fault) {
    Text cell = {row->rest.end, row->rest.end};
    bool present = row_cell(row, &cell);
    *value = NAN;
    if (present && text_is_empty(cell) && column.field > POINT_Z) return true;
    if (present && cell_number(cell, row->dialect.decimal_mark, value)) return true;
    *fault = (Fault){cell, !present, column};
    return false;
}

static inline bool parse_row(const PointTable *table, Text line, Point *point, Fault *fault) {
    Row row = {line, table->dialect, false};
    size_t index = 0;
    for (const TableColumn *column = table->columns; column < table->columns + table->column_count;
         column++) {
        for (Text skipped; index < column->index && row_cell(&row, &skipped);) index++;
        double *value = &point->values[column->field];
        if (!row_plain_number(&row, value) && !take_unusual_number(&row, *column, value, fault)) return false;
        index++;
    }
    if (table->fields >> POINT_PACKED_COLOUR & 1)
        point->values[POINT_PACKED_COLOUR] = packed_colour(table, point->values[POINT_PACKED_COLOUR]);
    return true;
}

static bool report(const PointTable *table, const InputFile *input, const Fault *fault, Error *error) {
    static const char *const names[POINT_FIELD_COUNT] = {"x",
                                                         "y",
                                                         "z",
                                                         "red",
                                                         "green",
                                                         "blue",
                                                         "the normal's x",
                                                         "the normal's y",
                                                         "the normal's z",
                                                         "intensity",
                                                         "colour"};
    enum { LONGEST_QUOTE = 40 };
    const char *name = names[fault->column.field];
    size_t column = fault->column.index + 1, length = text_length(fault->cell);
    if (length == 0)
        return text_error(input, fault->cell.at, error, "expected %s in column %zu, found %s", name, column,
                          fault->missing ? "the end of the line" : "an empty cell");
    double ignored;
    const char *form = !cell_number(fault->cell, 0, &ignored) ? ""
                       : table->dialect.decimal_mark == ','   ? " with a decimal comma like the others"
                                                              : " with a decimal point like the others";
    return text_error(input, fault->cell.at, error, "expected a number%s for %s in column %zu, found '%.*s'",
                      form, name, column, length < LONGEST_QUOTE ? (int)length : LONGEST_QUOTE,
                      fault->cell.at);
}

static bool count_chunk(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    (void)error;
    const Job *job = context;
    Text whole = text_chunk(job->table->rows, index), rest = whole;
    Chunk chunk = {0};
    for (Text line; next_row(job->table, &rest, &line, &chunk.declared);) chunk.count++;
    job->chunks[index] = chunk;
    input_consume(job->input, whole.at, text_length(whole));
    return true;
}

static bool parse_chunk(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const Job *job = context;
    const Chunk *chunk = &job->chunks[index];
    Text whole = text_chunk(job->table->rows, index), rest = whole, line;
    Bounds bounds = bounds_empty();
    Point point = {{0}};
    double ignored = 0;
    for (size_t i = 0; i < chunk->count && next_row(job->table, &rest, &line, &ignored); i++) {
        Fault fault;
        if (!parse_row(job->table, line, &point, &fault))
            return report(job->table, job->input, &fault, error);
        point_store(&job->sink, chunk->first + i, &point, &bounds);
    }
    job->sink.bounds[index] = bounds;
    input_consume(job->input, whole.at, text_length(whole));
    return true;
}

// Fails early if the very first row is wrong, as it is in a file of some other kind.
static bool survey_rows(const PointTable *table, const InputFile *input, PointSurvey *survey, Error *error) {
    Text rows[TABLE_SAMPLES];
    for (size_t i = 0, count = point_table_sample(table, rows); i < count; i++) {
        Point point = {{0}};
        Fault fault;
        if (parse_row(table, rows[i], &point, &fault))
            point_survey_add(survey, &point);
        else if (i == 0)
            return report(table, input, &fault, error);
    }
    return true;
}

static bool count_rows(Job *job, size_t *count, Scene *scene, Error *error) {
    const PointTable *table = job->table;
    size_t chunk_count = text_chunk_count(table->rows);
    if (!input_run_tasks(job->input, chunk_count, count_chunk, job, error)) return false;
    double declared = (double)table->declared;
    for (Chunk *chunk = job->chunks; chunk < job->chunks + chunk_count; chunk++) {
        chunk->first = *count;
        *count += chunk->count;
        declared += chunk->declared;
    }
    if (declared > (double)*count)
        return text_error(job->input, table->rows.end, error, "cut short after %zu of %.0f points", *count,
                          declared);
    if (declared >= 0 && declared < (double)*count)
        scene_warn(scene, "the file counts %.0f points but holds %zu", declared, *count);
    return true;
}

bool point_table_read(const PointTable *table, const InputFile *input, Scene *scene, Error *error) {
    size_t chunk_count = text_chunk_count(table->rows), count = 0;
    Job job = {.table = table, .input = input, .chunks = memory_zeroed(chunk_count, sizeof(Chunk))};
    if (!job.chunks) return error_out_of_memory(error);
    progress_begin(input->def->progress, "reading", 2 * text_length(table->rows));
    PointSurvey survey = {0};
    bool ok = survey_rows(table, input, &survey, error) && count_rows(&job, &count, scene, error) &&
              point_sink_open(&job.sink, count, chunk_count, table->fields, &survey, error) &&
              input_run_tasks(input, chunk_count, parse_chunk, &job, error);
    free(job.chunks);
    return point_sink_close(&job.sink, ok, input, scene, error);
}
