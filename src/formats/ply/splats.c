#include "formats/ply/splats.h"

#include "base/memory.h"
#include "formats/common/number.h"
#include "formats/splat/capture.h"

#include <stdio.h>

enum { MOST_REST = 72, CHUNK = 256 };

// One property of every record. `bytes` is NULL if there is none.
typedef struct {
    const uint8_t *bytes;
    size_t stride, count;
    ScalarType type;
} Property;

static const char *const plain_names[] = {"x",       "y",      "z",      "scale_0", "scale_1",
                                          "scale_2", "f_dc_0", "f_dc_1", "f_dc_2",  "rot_0",
                                          "rot_1",   "rot_2",  "rot_3",  "opacity", NULL};
static const char *const packed_names[] = {"packed_position", "packed_scale", "packed_color",
                                           "packed_rotation", NULL};
static const char *const chunk_names[] = {"x", "y", "z", "scale_x", "scale_y", "scale_z", "r", "g", "b"};

typedef struct {
    const PlyFile *file;
    const uint8_t *body; // of a text file, a copy in doubles
    Property own[COUNT_OF(plain_names)], least[COUNT_OF(chunk_names)], most[COUNT_OF(chunk_names)],
        rest[MOST_REST];
    size_t rest_count;
    int degree;
} Table;

static ScalarType type_of(const PlyFile *file, const Column *column) {
    return file->encoding == ENCODING_TEXT ? SCALAR_FLOAT64 : column->type;
}

static size_t stride_of(const PlyFile *file, const Element *element) {
    size_t stride = 0;
    for (size_t i = 0; i < element->layout.column_count; i++)
        stride += scalar_size(type_of(file, &element->layout.columns[i]));
    return stride;
}

static Property find(const Table *table, const char *name) {
    const PlyFile *file = table->file;
    const uint8_t *bytes = table->body;
    for (const Element *element = file->elements; element < file->elements + file->element_count; element++) {
        size_t stride = stride_of(file, element), offset = 0;
        for (size_t i = 0; i < element->layout.column_count; i++) {
            ScalarType type = type_of(file, &element->layout.columns[i]);
            if (text_is(element->layout.columns[i].name, name))
                return (Property){bytes + offset, stride, element->count, type};
            offset += scalar_size(type);
        }
        bytes += stride * element->count;
    }
    return (Property){0};
}

static bool has_all(const PlyFile *file, const char *const *names) {
    const Element *vertices = ply_find(file, ELEMENT_VERTICES);
    for (; vertices && *names; names++) {
        size_t i = 0;
        while (i < vertices->layout.column_count && !text_is(vertices->layout.columns[i].name, *names)) i++;
        if (i == vertices->layout.column_count) return false;
    }
    return vertices && !vertices->layout.has_lists && !ply_find(file, ELEMENT_FACES);
}

bool ply_holds_splats(const PlyFile *file) {
    return has_all(file, plain_names) || has_all(file, packed_names);
}

static double value(const Table *table, const Property *property, size_t index) {
    const uint8_t *bytes = property->bytes + index * property->stride;
    return table->file->encoding == ENCODING_BIG_ENDIAN ? scalar_read_big_endian(property->type, bytes)
                                                        : scalar_read(property->type, bytes);
}

// All of red comes first, then green, then blue. Bytes stand for -4 to 4.
static void fetch_rest(const Table *table, size_t index, Gaussian *gaussian) {
    for (size_t i = 0; i < 3; i++)
        for (int k = 1; k < splat_harmonics(table->degree); k++) {
            const Property *property = &table->rest[i * (table->rest_count / 3) + (size_t)k - 1];
            double weight = value(table, property, index);
            gaussian->harmonics[k][i] =
                (float)(property->type == SCALAR_UINT8 ? (weight + 0.5) / 32 - 4 : weight);
        }
}

static void fetch_plain(const void *context, size_t index, Gaussian *gaussian) {
    const Table *table = context;
    float own[COUNT_OF(plain_names) - 1];
    for (size_t i = 0; i < COUNT_OF(own); i++) own[i] = (float)value(table, &table->own[i], index);
    memcpy(gaussian->centre, own, sizeof gaussian->centre);
    memcpy(gaussian->harmonics[0], own + 6, sizeof gaussian->harmonics[0]);
    gaussian_set_shape(gaussian, own + 9, (float[]){expf(own[3]), expf(own[4]), expf(own[5])});
    gaussian->opacity = capture_opacity(own[13]);
    fetch_rest(table, index, gaussian);
}

static float share_of(uint32_t word, int first_bit, int bits) {
    uint32_t full = (1U << bits) - 1;
    return (float)(word >> first_bit & full) / (float)full;
}

// Each value is a share of the range that its chunk of 256 splats has.
static void fetch_packed(const void *context, size_t index, Gaussian *gaussian) {
    const Table *table = context;
    uint32_t words[4];
    for (int i = 0; i < 4; i++)
        words[i] = (uint32_t)fmin(fmax(value(table, &table->own[i], index), 0), UINT32_MAX);
    float own[COUNT_OF(chunk_names)], others[3], turn[4];
    for (int i = 0; i < (int)COUNT_OF(own); i++) {
        int axis = i % 3;
        own[i] = i < 6 ? share_of(words[i / 3], (const int[]){21, 11, 0}[axis], axis == 1 ? 10 : 11)
                       : share_of(words[2], 24 - 8 * axis, 8);
        if (!table->least[i].bytes || !table->most[i].bytes) continue; // early files have none for colours
        double least = value(table, &table->least[i], index / CHUNK);
        own[i] = (float)(least + own[i] * (value(table, &table->most[i], index / CHUNK) - least));
    }
    for (int i = 0; i < 3; i++) {
        gaussian->centre[i] = own[i];
        gaussian->harmonics[0][i] = capture_weight(own[6 + i]);
        others[i] = (share_of(words[3], 20 - 10 * i, 10) - 0.5F) * sqrtf(2);
    }
    capture_complete_turn(others, (int)(words[3] >> 30), turn);
    gaussian_set_shape(gaussian, turn, (float[]){expf(own[3]), expf(own[4]), expf(own[5])});
    gaussian->opacity = share_of(words[2], 0, 8);
    fetch_rest(table, index, gaussian);
}

static bool find_ranges(Table *table, size_t count, Error *error) {
    char name[32];
    for (size_t i = 0; i < 2 * COUNT_OF(chunk_names); i++) {
        snprintf(name, sizeof name, "%s_%s", i % 2 ? "max" : "min", chunk_names[i / 2]);
        Property range = (i % 2 ? table->most : table->least)[i / 2] = find(table, name);
        if ((range.bytes || i / 2 < 6) && range.count < (count + CHUNK - 1) / CHUNK)
            return error_set(error, "%s is missing for some chunks", name);
    }
    return true;
}

static bool read_table(Table *table, Scene *scene, Error *error) {
    size_t count = ply_find(table->file, ELEMENT_VERTICES)->count;
    bool is_packed = has_all(table->file, packed_names);
    const char *const *names = is_packed ? packed_names : plain_names;
    for (size_t i = 0; names[i]; i++) {
        table->own[i] = find(table, names[i]);
        if (table->own[i].count < count) return error_set(error, "%s is in two elements", names[i]);
    }
    for (char name[32]; table->rest_count < MOST_REST; table->rest_count++) {
        snprintf(name, sizeof name, "f_rest_%zu", table->rest_count);
        table->rest[table->rest_count] = find(table, name);
        if (table->rest[table->rest_count].count < count) break;
    }
    table->degree = capture_degree(table->rest_count / 3);
    if (table->rest_count / 3 >= SPLAT_MAX_HARMONICS) scene_warn(scene, "harmonics of degree 4 are left out");
    return (!is_packed || find_ranges(table, count, error)) &&
           capture_add(&(Capture){count, table->degree, is_packed ? fetch_packed : fetch_plain, table},
                       table->file->input, scene, error);
}

bool ply_read_splats(const PlyFile *file, Scene *scene, Error *error) {
    double size = 0;
    for (const Element *element = file->elements; element < file->elements + file->element_count; element++) {
        if (element->layout.has_lists && element->count > 0)
            return error_set(error, "a file of splats cannot have lists");
        size += (double)element->count * (double)stride_of(file, element);
    }
    Text text = file->body;
    bool is_text = file->encoding == ENCODING_TEXT;
    if (size > (double)text_length(text) * (is_text ? sizeof(double) : 1))
        return error_set(error, "offset %zu: cut short: it should have %zu splats", file->input->size,
                         ply_find(file, ELEMENT_VERTICES)->count);
    size_t count = is_text ? (size_t)size / sizeof(double) : 0;
    double *numbers = memory_array(count, sizeof *numbers);
    bool ok = numbers || error_out_of_memory(error);
    for (size_t i = 0; numbers && ok && i < count; i++) {
        text_skip_space(&text);
        ok = text_number(&text, &numbers[i]) || text_expected(file->input, text.at, "a number", error);
    }
    ok = ok && read_table(&(Table){.file = file,
                                   .body = is_text ? (const uint8_t *)numbers : (const uint8_t *)text.at},
                          scene, error);
    free(numbers);
    return ok;
}
