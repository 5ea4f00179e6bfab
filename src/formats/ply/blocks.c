#include "formats/ply/blocks.h"

#include "formats/common/origin.h"
#include "formats/common/record_text.h"
#include "formats/ply/cursor.h"

#include <assert.h>

// The state of one task. Records with lists are walked through value by value.
typedef struct {
    Cursor cursor;
    const PolygonMesh *polygons;
    RecordBatch batch; // its first slot has the record's properties that are not lists; NaN if absent
    size_t triangle, triangle_end;
    size_t corner_count; // of the record's polygon, which ends before `triangle`
    Cursor corner_uvs;   // their place, since they may come before the corners
    size_t corner_uv_count;
    VertexTally tally;
    bool has_colours;
} Reading;

static bool to_corner(const Reading *reading, double index, PolygonCorner *corner) {
    size_t count = reading->polygons->counts[CORNER_POSITION];
    bool exists = index >= 0 && index < (double)count && index == (uint32_t)index;
    *corner = (PolygonCorner){{exists ? (uint32_t)index : 0, NO_INDEX, NO_INDEX}};
    return exists ||
           cursor_error(&reading->cursor,
                        "vertex %.10g does not exist: they count from 0, and the file has %zu", index, count);
}

static bool add_triangle(Reading *reading, size_t place, PolygonCorner a, PolygonCorner b, PolygonCorner c) {
    if (reading->triangle == reading->triangle_end)
        return cursor_error(&reading->cursor, "the file changed while it was being read");
    polygon_mesh_write_fan(&reading->polygons->primitives[PRIMITIVE_TRIANGLES], reading->triangle++, place, a,
                           b, c);
    return true;
}

static bool read_polygon(Reading *reading, ScalarType type, size_t length) {
    PolygonCorner first = {{0}}, previous = first, corner;
    for (size_t place = 0; place < length; place++, previous = corner) {
        double index;
        if (!cursor_value(&reading->cursor, type, &index) || !to_corner(reading, index, &corner))
            return false;
        if (place == 0) first = corner;
        if (place >= 2 && !add_triangle(reading, place, first, previous, corner)) return false;
    }
    reading->corner_count = length;
    return true;
}

static bool read_strips(Reading *reading, ScalarType type, size_t length) {
    Strip strip = {0};
    for (size_t i = 0; i < length; i++) {
        double index, triangle[3];
        PolygonCorner a, b, c;
        if (!cursor_value(&reading->cursor, type, &index)) return false;
        if (strip_advance(&strip, index, triangle) &&
            !(to_corner(reading, triangle[0], &a) && to_corner(reading, triangle[1], &b) &&
              to_corner(reading, triangle[2], &c) && add_triangle(reading, 2, a, b, c)))
            return false;
    }
    return true;
}

static bool read_list(Reading *reading, const Column *list) {
    size_t length;
    if (!cursor_length(&reading->cursor, list, &length)) return false;
    if (list->role == ROLE_CORNERS)
        return reading->cursor.element->kind == ELEMENT_STRIPS ? read_strips(reading, list->type, length)
                                                               : read_polygon(reading, list->type, length);
    reading->corner_uvs = reading->cursor;
    reading->corner_uv_count = length;
    return cursor_skip_values(&reading->cursor, list->type, length);
}

static bool walk_record(Reading *reading) {
    Cursor *cursor = &reading->cursor;
    const RecordLayout *layout = &cursor->element->layout;
    cursor_start_record(cursor);
    for (const Column *column = layout->columns; column < layout->columns + layout->column_count; column++) {
        double *value = reading->batch.values[column->role];
        bool ok = true;
        if (column->optional)
            *value = text_number(&cursor->rest, value) ? *value : NAN;
        else if (column->role == ROLE_NONE && !column->field)
            ok = cursor_skip_property(cursor, column);
        else if (column->is_list)
            ok = read_list(reading, column);
        else
            ok = cursor_value(cursor, column->type, value);
        if (!ok) return false;
        if (column->field) column_store(column, cursor->record, 1, 0, value);
    }
    return true;
}

static bool parse_record(Reading *reading, size_t slot) {
    Cursor *cursor = &reading->cursor;
    const RecordLayout *layout = &cursor->element->layout;
    RecordFault fault;
    cursor_start_record(cursor);
    return record_parse(layout, text_line(&cursor->rest), cursor->record, &reading->batch, slot, &fault) ||
           record_report(layout, &fault, cursor->file->input, cursor->error);
}

static Pixel record_colour(Reading *reading) {
    Vec3 rgb = batch_vector(&reading->batch, ROLE_RED, 0);
    reading->has_colours |= !isnan(rgb.z);
    return colour_from_record(&reading->cursor.element->colour, rgb, &reading->tally.overexposed);
}

// A polygon has room for three texture coordinates for each of its triangles, which is always enough.
static bool store_corner_uvs(Reading *reading, size_t first) {
    const Element *element = reading->cursor.element;
    if (reading->corner_count < 3 || reading->corner_uv_count != 2 * reading->corner_count) return true;
    const Column *list = layout_find(&element->layout, ROLE_CORNER_UVS);
    uint32_t *corners = reading->polygons->primitives[PRIMITIVE_TRIANGLES].corners[CORNER_UV] + 3 * first;
    for (size_t place = 0, index = 3 * first; place < reading->corner_count; place++, index++) {
        double u, v;
        if (!cursor_value(&reading->corner_uvs, list->type, &u) ||
            !cursor_value(&reading->corner_uvs, list->type, &v))
            return false;
        uv_from_record(u, v, reading->polygons->uvs + 2 * index);
        if (place < 2) continue;
        *corners++ = (uint32_t)(3 * first);
        *corners++ = (uint32_t)index - 1;
        *corners++ = (uint32_t)index;
    }
    return true;
}

static bool store_face(const BlockJob *job, Reading *reading, size_t first) {
    const PrimitiveList *triangles = &reading->polygons->primitives[PRIMITIVE_TRIANGLES];
    Pixel colour = triangles->colours ? record_colour(reading) : 0;
    double texture = reading->batch.values[ROLE_TEXTURE][0];
    for (size_t i = first; i < reading->triangle; i++) {
        if (job->records) job->records[i] = (uint32_t)reading->cursor.record;
        if (triangles->colours) triangles->colours[i] = colour;
        if (triangles->groups)
            triangles->groups[i] =
                texture > 0 && texture < (double)job->material_count ? (uint32_t)texture : 0;
    }
    return !triangles->corners[CORNER_UV] || store_corner_uvs(reading, first);
}

static bool store_edge(Reading *reading, size_t index) {
    const PrimitiveList *lines = &reading->polygons->primitives[PRIMITIVE_LINES];
    for (int end = 0; end < 2; end++) {
        PolygonCorner corner;
        if (!to_corner(reading, reading->batch.values[ROLE_EDGE_FROM + end][0], &corner)) return false;
        lines->corners[CORNER_POSITION][2 * index + (size_t)end] = corner.index[CORNER_POSITION];
    }
    if (lines->colours) lines->colours[index] = record_colour(reading);
    return true;
}

static void start_reading(Reading *reading, const PlyFile *file, const Element *element, const Block *block,
                          Error *error) {
    *reading = (Reading){.cursor = {file, element, {block->bytes.at, file->body.end}, block->first, error},
                         .polygons = &file->polygons,
                         .triangle = block->first_triangle,
                         .triangle_end = block->first_triangle + block->triangle_count,
                         .tally.exact = bounds_empty()};
    for (int role = 0; role < ROLE_COUNT; role++) reading->batch.values[role][0] = NAN;
}

static bool walk_block(const BlockJob *job, const Block *block, Reading *reading) {
    ElementKind kind = job->element->kind;
    for (Cursor *cursor = &reading->cursor; cursor->record < block->first + block->count; cursor->record++) {
        size_t first_triangle = reading->triangle;
        if (!walk_record(reading)) return false;
        if (kind == ELEMENT_VERTICES)
            vertices_store(&job->vertices, &job->element->layout, &reading->batch, cursor->record, 1,
                           &reading->tally);
        else if (kind == ELEMENT_EDGES ? !store_edge(reading, cursor->record)
                                       : !store_face(job, reading, first_triangle))
            return false;
        cursor_end_record(cursor);
    }
    return reading->triangle == reading->triangle_end ||
           error_set(reading->cursor.error, "the file changed while it was being read");
}

static bool read_plain_vertices(const BlockJob *job, const Block *block, Reading *reading) {
    const RecordLayout *layout = &job->element->layout;
    if (layout->encoding != ENCODING_TEXT) {
        vertices_read_binary(&job->vertices, layout,
                             (Records){(const uint8_t *)job->element->blocks->bytes.at, 0}, block->first,
                             block->count, &reading->tally);
        return true;
    }
    for (size_t at = block->first, end = at + block->count; at < end; at += BATCH_RECORDS) {
        size_t count = end - at < BATCH_RECORDS ? end - at : BATCH_RECORDS;
        for (size_t slot = 0; slot < count; slot++, reading->cursor.record++)
            if (!parse_record(reading, slot)) return false;
        vertices_store(&job->vertices, layout, &reading->batch, at, count, &reading->tally);
    }
    return true;
}

// Nearly all large files hold triangles as they lie in memory. Returns false for a block that must be walked.
static bool copy_triangles(const BlockJob *job, const Block *block) {
    const Column *list = job->element->layout.columns;
    const PolygonMesh *polygons = &job->file->polygons;
    const PrimitiveList *triangles = &polygons->primitives[PRIMITIVE_TRIANGLES];
    if (job->file->encoding != ENCODING_LITTLE_ENDIAN || job->element->stride == 0 || job->records ||
        list->role != ROLE_CORNERS || (list->type != SCALAR_INT32 && list->type != SCALAR_UINT32) ||
        block->triangle_count != block->count || triangles->colours || triangles->groups ||
        triangles->corners[CORNER_UV])
        return false;
    const char *lists = block->bytes.at + scalar_size(list->length_type);
    size_t stride = job->element->stride, count = block->count;
    uint32_t *indices = triangles->corners[CORNER_POSITION] + 3 * block->first_triangle, highest = 0;
    for (size_t i = 0; i < count; i++) memcpy(indices + 3 * i, lists + i * stride, 3 * sizeof *indices);
    for (size_t i = 0; i < 3 * count; i++) highest = indices[i] > highest ? indices[i] : highest;
    return highest < polygons->counts[CORNER_POSITION];
}

bool ply_read_block(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const BlockJob *job = context;
    const Element *element = job->element;
    Block *block = &element->blocks[index];
    Reading reading;
    start_reading(&reading, job->file, element, block, error);
    bool ok = element->kind == ELEMENT_VERTICES && !element->layout.has_lists
                  ? read_plain_vertices(job, block, &reading)
                  : copy_triangles(job, block) || walk_block(job, block, &reading);
    block->tally = reading.tally;
    block->has_colours = reading.has_colours;
    input_consume(job->file->input, block->bytes.at, text_length(block->bytes));
    return ok;
}

Vec3 ply_choose_origin(const PlyFile *file, const Element *vertices) {
    assert(vertices->layout.field_count == 0);
    Error ignored; // it comes up again when the block is read
    Reading reading;
    OriginSamples samples = {0};
    bool wants_more = true;
    for (size_t block = 0; wants_more && block < vertices->block_count; block++) {
        start_reading(&reading, file, vertices, &vertices->blocks[block], &ignored);
        for (size_t i = 0; wants_more && i < vertices->blocks[block].count;
             i++, cursor_end_record(&reading.cursor))
            wants_more =
                walk_record(&reading) && origin_sample(&samples, batch_vector(&reading.batch, ROLE_X, 0));
    }
    return origin_choose(&samples);
}
