// STL, binary and text. Its triangles share no vertices and stay that way: the cluster builder welds them,
// and works out better normals than the file's.
#include "base/memory.h"
#include "formats/common/number.h"
#include "formats/common/origin.h"
#include "formats/stl/facet_colours.h"

#include <string.h>

enum {

    NORMAL_BYTES = 12,
    RECORDS_PER_TASK = 1 << 15,
    PREFETCH_RECORDS = 40
};

// What one task has read.
typedef struct {
    Bounds exact;
    float *positions;              // text only, as its count is not known beforehand
    size_t first, count, capacity; // in vertices
    bool is_open;                  // it has a facet after its last endsolid
    bool has_statements;
} Batch;

typedef struct {
    const InputFile *input;
    Text text;
    Vec3 origin;
    Mesh mesh;
    Material material;
    Batch *batches;
    size_t batch_count;
} Stl;

static size_t declared_count(const InputFile *input) {
    uint32_t count;
    memcpy(&count, input->bytes + STL_COUNT_OFFSET, sizeof count);
    return count;
}

static Vec3 read_vector(const uint8_t *bytes) {
    float vector[3];
    memcpy(vector, bytes, sizeof vector);
    return vec3_from_floats(vector);
}

static const uint8_t *record_at(const InputFile *input, size_t index) {
    return input->bytes + STL_HEADER_BYTES + index * STL_RECORD_BYTES;
}

// A binary header may start with "solid" too, but the count after it holds bytes that text does not.
static bool is_text(const InputFile *input) {
    if (!text_is_empty(text_sample(input))) return true;
    // Some exporters of text write the solid's name with the NULs that pad it.
    enum { LOOKED_AT = 1024 };
    if (input->size < STL_HEADER_BYTES ||
        declared_count(input) <= (input->size - STL_HEADER_BYTES) / STL_RECORD_BYTES)
        return false;
    Text text = text_of(input);
    if (text_length(text) > LOOKED_AT) text.end = text.at + LOOKED_AT;
    if (!text_take(&text, "solid")) return false;
    text_line(&text);
    text_skip_space(&text);
    return text_is(text_word(&text), "facet");
}

static Match probe(const InputFile *input) {
    Text text = text_sample(input);
    if (!text_is_empty(text)) {
        text_skip_space(&text);
        return text_take(&text, "solid") || text_is(text_word(&text), "facet") ? MATCH_CERTAIN : MATCH_NO;
    }
    if (is_text(input)) return MATCH_CERTAIN;
    if (input->size < STL_HEADER_BYTES + STL_RECORD_BYTES) return MATCH_NO;
    size_t held = (input->size - STL_HEADER_BYTES) / STL_RECORD_BYTES;
    if (declared_count(input) == held && record_at(input, held) == input->bytes + input->size)
        return MATCH_CERTAIN;
    for (size_t i = 0; i < held && i < 16; i++) {
        double length = vec3_length(read_vector(record_at(input, i)));
        if (length != 0 && !(fabs(length - 1) < 0.01))
            return declared_count(input) == held ? MATCH_POSSIBLE : MATCH_NO;
    }
    return MATCH_POSSIBLE;
}

static bool allocate_positions(Stl *stl, size_t triangles, Error *error) {
    if (triangles > MESH_MAX_PRIMITIVES)
        return error_set(error, "more than %zu triangles", MESH_MAX_PRIMITIVES);
    stl->mesh.primitive_count = triangles;
    stl->mesh.vertex_count = 3 * triangles;
    stl->mesh.positions = memory_array(triangles, 9 * sizeof(float));
    return stl->mesh.positions || error_out_of_memory(error);
}

static bool allocate_batches(Stl *stl, size_t count, Error *error) {
    stl->batches = memory_zeroed(count, sizeof *stl->batches);
    stl->batch_count = stl->batches ? count : 0;
    return stl->batches || error_out_of_memory(error);
}

static bool read_records(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    (void)error;
    const Stl *stl = context;
    size_t first = index * RECORDS_PER_TASK, count = stl->mesh.primitive_count - first;
    if (count > RECORDS_PER_TASK) count = RECORDS_PER_TASK;
    float *positions = stl->mesh.positions + 9 * first;
    const uint8_t *records = record_at(stl->input, first);
    for (size_t i = 0; i < count; i++) {
        // The processor's own prefetcher stops at each of the file's pages.
        if (i + PREFETCH_RECORDS < count)
            __builtin_prefetch(records + (i + PREFETCH_RECORDS) * STL_RECORD_BYTES);
        memcpy(positions + 9 * i, records + i * STL_RECORD_BYTES + NORMAL_BYTES, 9 * sizeof(float));
    }
    stl->batches[index].exact = origin_shift(positions, 3 * count, stl->origin);
    input_consume(stl->input, records, count * STL_RECORD_BYTES);
    return true;
}

static bool read_binary(Stl *stl, Scene *scene, Error *error) {
    const InputFile *input = stl->input;
    if (input->size < STL_HEADER_BYTES)
        return error_set(error, "offset %zu: the file ends inside the %d-byte header", input->size,
                         STL_HEADER_BYTES);
    size_t held = (input->size - STL_HEADER_BYTES) / STL_RECORD_BYTES, count = declared_count(input);
    if (count > held)
        return error_set(error, "offset %zu: the file ends after %zu of the %zu triangles that it declares",
                         input->size, held, count);
    if (count == 0) {
        // As a download that reserved its space and never began.
        size_t at = STL_HEADER_BYTES;
        while (at < input->size && input->bytes[at] == 0) at++;
        if (held > 0 && at == input->size)
            return error_set(error, "offset %d: the rest of the file is nothing but zeros", STL_COUNT_OFFSET);
        count = held;
        scene_warn(scene, "the header counts no triangles; going by the file's size, there are %zu", held);
    } else if (count < held) {
        scene_warn(scene, "%zu bytes follow the %zu triangles that the header counts, and are left out",
                   input->size - STL_HEADER_BYTES - count * STL_RECORD_BYTES, count);
    }
    if (!allocate_positions(stl, count, error)) return false;
    OriginSamples samples = {0};
    for (size_t i = 0; i < count; i += count / COUNT_OF(samples.points) + 1)
        origin_sample(&samples, read_vector(record_at(input, i) + NORMAL_BYTES));
    if (!stl_read_colours(input->bytes, &stl->mesh, &stl->material)) return error_out_of_memory(error);
    stl->origin = origin_choose(&samples);
    return allocate_batches(stl, (count + RECORDS_PER_TASK - 1) / RECORDS_PER_TASK, error) &&
           input_run_tasks(input, stl->batch_count, read_records, stl, error);
}

// The start of the chunk's first line that begins a facet; NULL if it has none.
static const char *find_facet(const Stl *stl, size_t chunk) {
    if (chunk == 0) return stl->text.at;
    if (chunk == stl->batch_count) return stl->text.end;
    for (Text text = text_chunk(stl->text, chunk); !text_is_empty(text);) {
        const char *start = text.at;
        Text line = text_line(&text);
        if (text_is(text_word(&line), "facet")) return start;
    }
    return NULL;
}

typedef enum {
    WORD_VERTEX,
    WORD_FACET,
    WORD_END_FACET,
    WORD_SOLID,
    WORD_END_SOLID,
    WORD_FILLER,
    WORD_OTHER
} Word;

static Word take_word(Text *text) {
    Text word = text_word(text);
    text_skip_mark(&word);
    if (text_peek(&word) <= '9') return WORD_OTHER;
    if (text_is(word, "vertex")) return WORD_VERTEX;
    if (text_is(word, "facet")) return WORD_FACET;
    if (text_is(word, "endfacet")) return WORD_END_FACET;
    if (text_is(word, "outer") || text_is(word, "loop") || text_is(word, "endloop") ||
        text_is(word, "normal") || text_is(word, "color"))
        return WORD_FILLER;
    if (text_is(word, "end")) {
        word = text_word(text);
        return text_is(word, "facet") ? WORD_END_FACET : text_is(word, "loop") ? WORD_FILLER : WORD_END_SOLID;
    }
    if (text_take(&word, "endsolid")) return WORD_END_SOLID;
    return text_take(&word, "solid") ? WORD_SOLID : WORD_OTHER;
}

// A name may hold keywords. It runs to the end of the line, unless the whole file is on that line.
static void skip_name(Text *text) {
    while (!text_at_line_end(text)) {
        Text rest = *text;
        if (text_is(text_word(&rest), "facet") && text_is(text_word(&rest), "normal")) return;
        text_word(text);
    }
}

static bool add_vertex(const Stl *stl, Batch *batch, Text *text, Error *error) {
    Vec3 point;
    if (!text_vec3(text, &point)) return text_expected(stl->input, text->at, "a number", error);
    if (batch->count == batch->capacity &&
        !memory_reserve(&batch->positions, &batch->capacity, batch->count + 1, 3 * sizeof(float)))
        return error_out_of_memory(error);
    origin_narrow(point, stl->origin, batch->positions + 3 * batch->count++, &batch->exact);
    return true;
}

// Other words, such as a normal's numbers, are passed over if they follow a keyword on its line.
static bool read_facets(const Stl *stl, Batch *batch, Text text, Error *error) {
    int corners = -1; // read in this facet; -1 outside one
    for (;;) {
        bool starts_line = text_at_line_end(&text) || !batch->has_statements;
        text_skip_space(&text);
        if (text_is_empty(text)) break;
        const char *start = text.at;
        Word word = take_word(&text);
        batch->has_statements = true;
        if (word == WORD_FILLER || (word == WORD_OTHER && !starts_line)) continue;
        bool wants_vertex = corners >= 0 && corners < 3;
        if (word == WORD_OTHER || wants_vertex != (word == WORD_VERTEX))
            return text_expected(stl->input, start,
                                 wants_vertex   ? "vertex"
                                 : corners == 3 ? "endloop"
                                                : "facet",
                                 error);
        if (word == WORD_VERTEX && !add_vertex(stl, batch, &text, error)) return false;
        if (word == WORD_SOLID || word == WORD_END_SOLID) skip_name(&text);
        corners = word == WORD_VERTEX ? corners + 1 : word == WORD_FACET ? 0 : -1;
        batch->is_open = word != WORD_END_SOLID;
    }
    return corners < 0 || corners == 3 || text_expected(stl->input, text.end, "vertex", error);
}

static bool read_chunk(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const Stl *stl = context;
    Batch batch = {.exact = bounds_empty()};
    Text text = {find_facet(stl, index), NULL};
    for (size_t next = index + 1; text.at && !text.end; next++) text.end = find_facet(stl, next);
    if (text.at && text.end < text.at) text.end = text.at; // the file is being written
    bool ok = !text.at || read_facets(stl, &batch, text, error);
    if (text.at) input_consume(stl->input, text.at, text_length(text));
    stl->batches[index] = batch;
    return ok;
}

static void join_batch(void *context, size_t index, int worker) {
    (void)worker;
    const Stl *stl = context;
    Batch *batch = &stl->batches[index];
    if (batch->count)
        memcpy(stl->mesh.positions + 3 * batch->first, batch->positions, batch->count * 3 * sizeof(float));
}

static bool read_text(Stl *stl, Error *error) {
    stl->text = text_of(stl->input);
    OriginSamples samples = {0};
    for (Text text = stl->text; text_skip_space(&text), !text_is_empty(text);) {
        Vec3 point;
        if (take_word(&text) == WORD_VERTEX && text_vec3(&text, &point) && !origin_sample(&samples, point))
            break;
    }
    stl->origin = origin_choose(&samples);
    if (!allocate_batches(stl, text_chunk_count(stl->text), error) ||
        !input_run_tasks(stl->input, stl->batch_count, read_chunk, stl, error))
        return false;
    size_t vertices = 0;
    bool is_open = false;
    for (Batch *batch = stl->batches; batch < stl->batches + stl->batch_count; batch++) {
        batch->first = vertices;
        vertices += batch->count;
        if (batch->has_statements) is_open = batch->is_open;
    }
    if (is_open) return text_expected(stl->input, stl->text.end, "endsolid", error);
    if (!allocate_positions(stl, vertices / 3, error)) return false;
    pool_run(stl->input->def->pool, stl->batch_count, join_batch, stl);
    return true;
}

static bool read_stl(const InputFile *input, Scene *scene, Error *error) {
    Stl stl = {.input = input,
               .mesh = {.kind = PRIMITIVE_TRIANGLES, .bounds = bounds_empty()},
               .material = material_default()};
    bool ok = is_text(input) ? read_text(&stl, error) : read_binary(&stl, scene, error);
    for (size_t i = 0; i < stl.batch_count; i++) {
        stl.mesh.bounds = bounds_union(stl.mesh.bounds, stl.batches[i].exact);
        free(stl.batches[i].positions);
    }
    free(stl.batches);
    scene->up = (Vec3){0, 0, 1};
    if (ok) origin_warn_of_rounding(&stl.mesh, scene);
    ok = ok && scene_add_model(scene, &stl.mesh, &stl.material, stl.origin, input->def->pool, error);
    mesh_release(&stl.mesh);
    return ok;
}

const Reader stl_reader = {
    {"stl", "STL, binary or text", "stl", "model/stl model/x.stl-binary model/x.stl-ascii"},
    probe,
    read_stl,
    NULL};
