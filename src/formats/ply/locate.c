// Where a record starts depends on all those before it. This finds the starts of blocks of records, so that
// they can be read in parallel: by arithmetic where records are all alike, and otherwise by a quick walk.
#include "base/memory.h"
#include "formats/ply/cursor.h"
#include "scene/polygon.h"

enum { BLOCK_BYTES = 1 << 20 };

static bool count_strip(Cursor *cursor, const Column *list, size_t length, size_t *triangles) {
    Strip strip = {0};
    for (size_t i = 0; i < length; i++) {
        double index, triangle[3];
        if (!cursor_value(cursor, list->type, &index)) return false;
        *triangles += strip_advance(&strip, index, triangle);
    }
    return true;
}

// Steps over a record, and adds its triangles to the count.
static bool walk_record(Cursor *cursor, Element *element, size_t *triangles) {
    bool is_text = cursor->file->encoding == ENCODING_TEXT;
    cursor_start_record(cursor);
    if (text_is_empty(cursor->rest)) return cursor_cut_short(cursor);
    bool needs_values = !is_text || layout_has(&element->layout, ROLE_CORNERS, ROLE_CORNERS);
    for (size_t i = 0; needs_values && i < element->layout.column_count; i++) {
        const Column *property = &element->layout.columns[i];
        if (property->role != ROLE_CORNERS) {
            if (!cursor_skip_property(cursor, property)) return false;
            continue;
        }
        size_t length;
        if (!cursor_length(cursor, property, &length)) return false;
        needs_values = !is_text;
        if (element->kind == ELEMENT_STRIPS) {
            if (!count_strip(cursor, property, length, triangles)) return false;
            continue;
        }
        if (length > POLYGON_MAX_CORNERS)
            return cursor_error(cursor, "a face has more than %d corners", POLYGON_MAX_CORNERS);
        *triangles += length > 2 ? length - 2 : 0;
        element->has_polygons |= length > 3;
        element->has_short_faces |= length == 1 || length == 2;
        if (!is_text && !cursor_skip_values(cursor, property->type, length)) return false;
    }
    if (is_text) text_line(&cursor->rest);
    return true;
}

static bool add_block(PlyFile *file, Element *element, Block block, Error *error) {
    if (!ARRAY_RESERVE(element->blocks, element->block_capacity, element->block_count + 1))
        return error_out_of_memory(error);
    block.first_triangle = file->triangle_count;
    file->triangle_count += block.triangle_count;
    element->blocks[element->block_count++] = block;
    return true;
}

static bool walk_element(PlyFile *file, Element *element, Cursor *cursor) {
    while (cursor->record < element->count) {
        Block block = {.bytes = cursor->rest, .first = cursor->record};
        for (; cursor->record < element->count && cursor->rest.at - block.bytes.at < BLOCK_BYTES;
             cursor->record++)
            if (!walk_record(cursor, element, &block.triangle_count)) return false;
        block.bytes.end = cursor->rest.at;
        block.count = cursor->record - block.first;
        input_consume(file->input, block.bytes.at, text_length(block.bytes));
        if (!add_block(file, element, block, cursor->error) ||
            !input_check_cancelled(file->input, cursor->error))
            return false;
    }
    return true;
}

typedef struct {
    const PlyFile *file;
    const Element *element;
    const char *start;
    size_t stride, per_block;
} Alike;

// If each record's lists are as long as the first's, then each record starts where arithmetic says.
static bool check_alike(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const Alike *alike = context;
    size_t first = index * alike->per_block, count = alike->element->count - first;
    if (count > alike->per_block) count = alike->per_block;
    const char *records = alike->start + first * alike->stride;
    Cursor model = {alike->file, alike->element, {alike->start, alike->start + alike->stride}, 0, error};
    char differences = 0;
    for (size_t i = 0; i < alike->element->layout.column_count; i++) {
        const Column *property = &alike->element->layout.columns[i];
        for (size_t byte = 0; property->is_list && byte < scalar_size(property->length_type); byte++) {
            const char *column = records + (model.rest.at - alike->start) + byte,
                       wanted = model.rest.at[byte];
            for (size_t k = 0; k < count; k++) differences |= (char)(column[k * alike->stride] ^ wanted);
        }
        cursor_skip_property(&model, property);
    }
    input_consume(alike->file->input, records, count * alike->stride);
    return !differences || error_set(error, "the records differ in length");
}

static bool locate_binary(PlyFile *file, Element *element, Cursor *cursor) {
    Cursor first = *cursor;
    size_t triangles = 0;
    if (!walk_record(&first, element, &triangles)) return false;
    Alike alike = {file, element, cursor->rest.at, (size_t)(first.rest.at - cursor->rest.at), 0};
    if (alike.stride == 0) return true; // without properties, records take no bytes
    alike.per_block = BLOCK_BYTES / alike.stride + 1;
    bool has_lists = element->layout.has_lists;
    size_t held = text_length(cursor->rest) / alike.stride;
    if (!has_lists && held < element->count) {
        cursor->record = held;
        cursor->rest.at = cursor->rest.end;
        return cursor_cut_short(cursor);
    }
    size_t block_count = (element->count - 1) / alike.per_block + 1;
    if (held < element->count || element->kind == ELEMENT_STRIPS ||
        (has_lists && !input_run_tasks(file->input, block_count, check_alike, &alike, cursor->error)))
        return walk_element(file, element, cursor);

    element->stride = alike.stride;
    while (cursor->record < element->count) {
        size_t left = element->count - cursor->record,
               count = left < alike.per_block ? left : alike.per_block;
        Text bytes = {cursor->rest.at, cursor->rest.at + count * alike.stride};
        Block block = {bytes, cursor->record, count, .triangle_count = count * triangles};
        if (!add_block(file, element, block, cursor->error)) return false;
        cursor->rest.at = bytes.end;
        cursor->record += count;
    }
    return true;
}

// More records than the header counts would be a silent part of a model. Padding and remarks are harmless.
static bool check_end(Cursor *cursor, Scene *scene) {
    if (cursor->file->encoding == ENCODING_TEXT) {
        cursor_start_record(cursor);
        Text rest = cursor->rest;
        if (!text_number(&rest, &(double){0}) && !text_is(text_word(&rest), "ply")) return true;
    } else {
        const char *at = cursor->rest.at;
        while (at < cursor->rest.end && (*at == '\0' || is_space(*at))) at++;
        if (at == cursor->rest.end) return true;
        size_t stride = cursor->element ? cursor->element->stride : 0, extra = text_length(cursor->rest);
        if (stride == 0 || extra % stride != 0) {
            scene_warn(scene, "%zu bytes follow the records that the header counts, and are left out", extra);
            return true;
        }
    }
    return cursor_error(cursor, "the file holds more than the records that its header counts");
}

bool ply_locate(PlyFile *file, Scene *scene, Error *error) {
    progress_begin(file->input->def->progress, "counting", text_length(file->body));
    Cursor cursor = {.file = file, .rest = file->body, .error = error};
    for (Element *element = file->elements; element < file->elements + file->element_count; element++) {
        if (element->count == 0 || element->layout.column_count == 0) continue;
        cursor.element = element;
        cursor.record = 0;
        bool found = file->encoding == ENCODING_TEXT ? walk_element(file, element, &cursor)
                                                     : locate_binary(file, element, &cursor);
        if (!found) return false;
        if (element->has_short_faces) scene_warn(scene, "faces with fewer than three corners are left out");
    }
    return check_end(&cursor, scene);
}
