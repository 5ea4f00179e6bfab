#include "formats/ply/records.h"

#include "formats/common/origin.h"
#include "formats/ply/cursor.h"

// The state of one task.
typedef struct {
    Cursor cursor;
    const PolygonMesh *polygons;
    double values[ROLE_COUNT]; // of the record's properties that are not lists; NaN if absent
    size_t triangle, triangle_end;
    size_t corner_count; // of the record's polygon, which ends before `triangle`
    Cursor corner_uvs;   // their place, since they may come before the corners
    size_t corner_uv_count;
    Bounds exact;
    bool has_colours, has_byte_colours;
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

static bool read_list(Reading *reading, const Property *list) {
    size_t length;
    if (!cursor_length(&reading->cursor, list, &length)) return false;
    if (list->role == ROLE_CORNERS)
        return reading->cursor.element->kind == ELEMENT_STRIPS ? read_strips(reading, list->type, length)
                                                               : read_polygon(reading, list->type, length);
    reading->corner_uvs = reading->cursor;
    reading->corner_uv_count = length;
    return cursor_skip_values(&reading->cursor, list->type, length);
}

static bool read_record(Reading *reading) {
    Cursor *cursor = &reading->cursor;
    cursor_start_record(cursor);
    for (size_t i = 0; i < cursor->element->property_count; i++) {
        const Property *property = &cursor->element->properties[i];
        double *value = &reading->values[property->role];
        bool ok = true;
        if (property->optional)
            *value = text_number(&cursor->rest, value) ? *value : NAN;
        else if (property->role == ROLE_NONE)
            ok = cursor_skip_property(cursor, property);
        else if (property->is_list)
            ok = read_list(reading, property);
        else
            ok = cursor_value(cursor, property->type, value);
        if (!ok) return false;
    }
    return true;
}

static Vec3 vector_at(const Reading *reading, Role first) {
    return (Vec3){reading->values[first], reading->values[first + 1], reading->values[first + 2]};
}

static Pixel record_colour(Reading *reading) {
    const Element *element = reading->cursor.element;
    double shift = element->colour_shift;
    Vec3 colour =
        vec3_add_scaled((Vec3){shift, shift, shift}, vector_at(reading, ROLE_RED), element->colour_scale);
    if (isnan(colour.z)) return pixel_from_colour(material_default().base);
    reading->has_colours = true;
    reading->has_byte_colours |= colour.x >= 2 || colour.y >= 2 || colour.z >= 2;
    return pixel_from_colour((Colour){(float)colour.x, (float)colour.y, (float)colour.z, 1});
}

static void store_uv(float *uv, double u, double v) {
    uv[0] = (float)u;
    uv[1] = (float)(1 - v);
}

static void store_vertex(Reading *reading, size_t index) {
    const PolygonMesh *polygons = reading->polygons;
    origin_narrow(vector_at(reading, ROLE_X), polygons->origin, polygons->positions + 3 * index,
                  &reading->exact);
    if (polygons->normals) vec3_to_floats(vector_at(reading, ROLE_NORMAL_X), polygons->normals + 3 * index);
    if (polygons->colours) polygons->colours[index] = record_colour(reading);
    if (polygons->intensities) polygons->intensities[index] = (float)reading->values[ROLE_INTENSITY];
    if (polygons->uvs && !polygons->primitives[PRIMITIVE_TRIANGLES].corners[CORNER_UV])
        store_uv(polygons->uvs + 2 * index, reading->values[ROLE_U], reading->values[ROLE_V]);
}

// A polygon has room for three texture coordinates for each of its triangles, which is always enough.
static bool store_corner_uvs(Reading *reading, size_t first) {
    const Element *element = reading->cursor.element;
    if (reading->corner_count < 3 || reading->corner_uv_count != 2 * reading->corner_count) return true;
    const Property *list = element->properties;
    while (list->role != ROLE_CORNER_UVS) list++;
    uint32_t *corners = reading->polygons->primitives[PRIMITIVE_TRIANGLES].corners[CORNER_UV] + 3 * first;
    for (size_t place = 0, index = 3 * first; place < reading->corner_count; place++, index++) {
        double u, v;
        if (!cursor_value(&reading->corner_uvs, list->type, &u) ||
            !cursor_value(&reading->corner_uvs, list->type, &v))
            return false;
        store_uv(reading->polygons->uvs + 2 * index, u, v);
        if (place < 2) continue;
        *corners++ = (uint32_t)(3 * first);
        *corners++ = (uint32_t)index - 1;
        *corners++ = (uint32_t)index;
    }
    return true;
}

static bool store_face(Reading *reading, size_t first, size_t material_count) {
    const PrimitiveList *triangles = &reading->polygons->primitives[PRIMITIVE_TRIANGLES];
    Pixel colour = triangles->colours ? record_colour(reading) : 0;
    double texture = reading->values[ROLE_TEXTURE];
    for (size_t i = first; i < reading->triangle; i++) {
        if (triangles->colours) triangles->colours[i] = colour;
        if (triangles->groups)
            triangles->groups[i] = texture > 0 && texture < (double)material_count ? (uint32_t)texture : 0;
    }
    return !triangles->corners[CORNER_UV] || store_corner_uvs(reading, first);
}

static bool store_edge(Reading *reading, size_t index) {
    const PrimitiveList *lines = &reading->polygons->primitives[PRIMITIVE_LINES];
    for (int end = 0; end < 2; end++) {
        PolygonCorner corner;
        if (!to_corner(reading, reading->values[ROLE_EDGE_FROM + end], &corner)) return false;
        lines->corners[CORNER_POSITION][2 * index + (size_t)end] = corner.index[CORNER_POSITION];
    }
    if (lines->colours) lines->colours[index] = record_colour(reading);
    return true;
}

static Reading start_reading(const Table *table, const Element *element, const Block *block, Error *error) {
    Reading reading = {.cursor = {table, element, {block->bytes.at, table->body.end}, block->first, error},
                       .polygons = &table->polygons,
                       .triangle = block->first_triangle,
                       .triangle_end = block->first_triangle + block->triangle_count,
                       .exact = bounds_empty()};
    for (int role = 0; role < ROLE_COUNT; role++) reading.values[role] = NAN;
    return reading;
}

static bool read_any_block(RecordsJob *job, Block *block, Error *error) {
    Reading reading = start_reading(job->table, job->element, block, error);
    for (Cursor *cursor = &reading.cursor; cursor->record < block->first + block->count; cursor->record++) {
        size_t first_triangle = reading.triangle;
        if (!read_record(&reading)) return false;
        if (job->element->kind == ELEMENT_VERTICES)
            store_vertex(&reading, cursor->record);
        else if (job->element->kind == ELEMENT_EDGES
                     ? !store_edge(&reading, cursor->record)
                     : !store_face(&reading, first_triangle, job->material_count))
            return false;
        cursor_end_record(cursor);
    }
    block->exact = reading.exact;
    if (reading.has_colours) job->has_colours = true;
    if (reading.has_byte_colours) job->has_byte_colours = true;
    return reading.triangle == reading.triangle_end ||
           error_set(error, "the file changed while it was being read");
}

// The offset in a record of `count` neighbouring properties of one type whose roles start at `first`; or -1.
static ptrdiff_t find_run(const Element *element, Role first, size_t count, ScalarType type) {
    size_t offset = 0, found = 0;
    for (size_t i = 0; i < element->property_count && !element->properties[i].is_list; i++) {
        const Property *property = &element->properties[i];
        found = property->role == first + found && property->type == type ? found + 1 : 0;
        offset += scalar_size(property->type);
        if (found == count) return (ptrdiff_t)(offset - count * scalar_size(type));
    }
    return -1;
}

// Nearly all large files hold floats and bytes as they lie in memory, and these two copy them as they are.
// They return false for a block that needs read_any_block().
static bool copy_vertices(RecordsJob *job, Block *block) {
    const Element *element = job->element;
    const PolygonMesh *polygons = &job->table->polygons;
    ptrdiff_t position = find_run(element, ROLE_X, 3, SCALAR_FLOAT32);
    ptrdiff_t normal = find_run(element, ROLE_NORMAL_X, 3, SCALAR_FLOAT32);
    ptrdiff_t colour = find_run(element, ROLE_RED, 3, SCALAR_UINT8);
    if (position < 0 || (polygons->normals && normal < 0) || (polygons->colours && colour < 0) ||
        polygons->intensities || (polygons->uvs && element_has(element, ROLE_U, ROLE_V)))
        return false;
    const uint8_t *records = (const uint8_t *)block->bytes.at;
    size_t stride = element->stride, first = block->first, count = block->count;
    float *positions = polygons->positions + 3 * first;
    for (size_t i = 0; i < count; i++)
        memcpy(positions + 3 * i, records + i * stride + position, 3 * sizeof(float));
    block->exact = origin_shift(positions, count, polygons->origin);
    for (size_t i = 0; polygons->normals && i < count; i++)
        memcpy(polygons->normals + 3 * (first + i), records + i * stride + normal, 3 * sizeof(float));
    for (size_t i = 0; polygons->colours && i < count; i++) {
        const uint8_t *rgb = records + i * stride + colour;
        polygons->colours[first + i] = pixel_from_bytes(rgb[0], rgb[1], rgb[2], 255);
    }
    job->has_colours = true;
    return true;
}

static bool copy_triangles(const RecordsJob *job, const Block *block) {
    const Property *list = job->element->properties;
    const PolygonMesh *polygons = &job->table->polygons;
    const PrimitiveList *triangles = &polygons->primitives[PRIMITIVE_TRIANGLES];
    if (list->role != ROLE_CORNERS || (list->type != SCALAR_INT32 && list->type != SCALAR_UINT32) ||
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

bool records_read_block(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    RecordsJob *job = context;
    const Element *element = job->element;
    Block *block = &element->blocks[index];
    bool copied =
        job->table->encoding == ENCODING_LITTLE_ENDIAN && element->stride > 0 &&
        (element->kind == ELEMENT_VERTICES ? copy_vertices(job, block) : copy_triangles(job, block));
    bool ok = copied || read_any_block(job, block, error);
    input_consume(job->table->input, block->bytes.at, text_length(block->bytes));
    return ok;
}

Vec3 records_choose_origin(const Table *table, const Element *vertices) {
    Error ignored; // it comes up again when the block is read
    Reading reading = start_reading(table, vertices, vertices->blocks, &ignored);
    OriginSamples samples = {0};
    for (size_t i = 0; i < vertices->blocks->count; i++, cursor_end_record(&reading.cursor))
        if (!read_record(&reading) || !origin_sample(&samples, vector_at(&reading, ROLE_X))) break;
    return origin_choose(&samples);
}
