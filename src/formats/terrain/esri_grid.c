// ESRI's ASCII grid: keywords with values, then the heights from north to south, broken into lines anyhow.
#include "base/memory.h"
#include "formats/common/number.h"

#include "formats/terrain/grid.h"

#include <string.h>

typedef enum {
    COLUMNS,
    ROWS,
    X_CORNER,
    Y_CORNER,
    X_CENTRE,
    Y_CENTRE,
    CELL,
    CELL_X,
    CELL_Y,
    NO_DATA,
    KEYS
} Key;

static const char *const keys[KEYS] = {"ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
                                       "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};

typedef struct {
    double values[KEYS];
    const char *places[KEYS]; // NULL for a key that is absent
    Text body;
} Header;

typedef struct {
    size_t first, count; // of its heights
} Chunk;

typedef struct {
    const InputFile *input;
    Text body;
    Chunk *chunks;
    Grid *grid;
    float no_data;
} Job;

static Key key_named(Text word) {
    Key key = 0;
    while (key < KEYS && !text_is(word, keys[key])) key++;
    return key;
}

// Skips a title or comments, if the header follows within a few lines.
static bool find_header(Text *text) {
    enum { MOST_TITLE_LINES = 16 };
    for (int i = 0; i < MOST_TITLE_LINES; i++) {
        text_skip_space(text);
        Text rest = *text, line = text_line(&rest);
        double value;
        if (key_named(text_word(&line)) < KEYS && text_number(&line, &value)) return true;
        *text = rest;
    }
    return false;
}

static Match probe(const InputFile *input) {
    Text text = text_sample(input);
    return find_header(&text) ? MATCH_CERTAIN : MATCH_NO;
}

static bool check_header(const InputFile *input, const Header *header, Error *error) {
    bool oblong = header->places[CELL_X] && header->places[CELL_Y];
    const Key needed[] = {COLUMNS, ROWS, oblong ? CELL_X : CELL, oblong ? CELL_Y : CELL};
    for (size_t i = 0; i < COUNT_OF(needed); i++) {
        Key key = needed[i];
        double value = header->values[key];
        if (!header->places[key]) return text_expected(input, header->body.at, keys[key], error);
        if (key <= ROWS && !(value >= 1 && value <= UINT32_MAX && value == floor(value)))
            return text_expected(input, header->places[key], "a count of cells", error);
        if (!(value > 0 && isfinite(value)))
            return text_expected(input, header->places[key], "a cell size above 0", error);
    }
    return true;
}

static bool read_header(const InputFile *input, Header *header, Error *error) {
    *header = (Header){.values[NO_DATA] = -9999, .body = text_of(input)};
    if (!find_header(&header->body))
        return text_expected(input, text_of(input).at, "a grid's ncols, or rows of x, y and z", error);
    for (;;) {
        text_skip_space(&header->body);
        Text rest = header->body;
        Key key = key_named(text_word(&rest));
        if (key == KEYS) return check_header(input, header, error);
        header->places[key] = rest.at;
        if (!text_number(&rest, &header->values[key]))
            return text_expected(input, rest.at, "a number", error);
        header->body = rest;
    }
}

static bool count_chunk(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    (void)error;
    const Job *job = context;
    Text text = text_chunk(job->body, index);
    size_t count = !text_is_empty(text) && !is_space(*text.at);
    for (size_t i = 1; i < text_length(text); i++) count += is_space(text.at[i - 1]) > is_space(text.at[i]);
    job->chunks[index].count = count;
    input_consume(job->input, text.at, text_length(text));
    return true;
}

static bool parse_chunk(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const Job *job = context;
    const Chunk *chunk = &job->chunks[index];
    Text whole = text_chunk(job->body, index), text = whole;
    size_t cells = job->grid->width * job->grid->height;
    for (size_t at = chunk->first; at < chunk->first + chunk->count; at++) {
        text_skip_space(&text);
        const char *start = text.at;
        double height;
        if (at >= cells)
            return text_expected(job->input, start, "the end, after ncols times nrows heights", error);
        if (!number_scan(&text, ',', &height) || !(text_is_empty(text) || is_space(*text.at)))
            return text_expected(job->input, start, "a height", error);
        job->grid->heights[at] = (float)height == job->no_data ? NAN : (float)height;
    }
    input_consume(job->input, whole.at, text_length(whole));
    return true;
}

static bool parse_heights(Job *job, Error *error) {
    const InputFile *input = job->input;
    size_t chunk_count = text_chunk_count(job->body), cells = job->grid->width * job->grid->height, count = 0;
    progress_begin(input->def->progress, "reading", 2 * text_length(job->body));
    if (!input_run_tasks(input, chunk_count, count_chunk, job, error)) return false;
    for (size_t i = 0; i < chunk_count; i++) {
        job->chunks[i].first = count;
        count += job->chunks[i].count;
    }
    if (count < cells)
        return text_error(input, job->body.end, error, "cut short after %zu of %zu heights", count, cells);
    return grid_allocate(job->grid, error) && input_run_tasks(input, chunk_count, parse_chunk, job, error);
}

static void place(Grid *grid, const Header *header, const InputFile *input, Scene *scene) {
    const double *values = header->values;
    bool oblong = header->places[CELL_X] && header->places[CELL_Y];
    double dx = values[oblong ? CELL_X : CELL], dy = values[oblong ? CELL_Y : CELL];
    Vec3 corner = {header->places[X_CENTRE] ? values[X_CENTRE] : values[X_CORNER] + dx / 2,
                   header->places[Y_CENTRE] ? values[Y_CENTRE] : values[Y_CORNER] + dy / 2, 0};
    grid->raster = raster_describe(input, NULL, scene);
    grid->raster.is_placed = true;
    grid->raster.lattice =
        (Lattice){{corner.x, corner.y + dy * (double)(grid->height - 1), 0}, {dx, 0, 0}, {0, -dy, 0}};
}

static bool read_grid(const InputFile *input, Scene *scene, Error *error) {
    Header header;
    Grid grid = {0};
    Error cause;
    if (!read_header(input, &header, error)) return false;
    if (!grid_set_size(&grid, (uint64_t)header.values[COLUMNS], (uint64_t)header.values[ROWS], &cause))
        return text_error(input, header.places[COLUMNS], error, "%s", cause.message);
    Job job = {input, header.body, memory_zeroed(text_chunk_count(header.body), sizeof(Chunk)), &grid,
               (float)header.values[NO_DATA]};
    if (!job.chunks) return error_out_of_memory(error);
    bool ok = parse_heights(&job, error);
    free(job.chunks);
    if (ok) place(&grid, &header, input, scene);
    return grid_finish(&grid, ok, input, scene, error);
}

const Reader esri_grid_reader = {
    {"asc", "ESRI ASCII grid terrain", "asc", ""}, probe, read_grid, grid_find_references};
