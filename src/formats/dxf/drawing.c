#include "formats/dxf/drawing.h"

#include "base/memory.h"
#include "scene/polygon.h"

#include <stdio.h>

enum { LONGEST_NAME = 1024, FREE_CORNERS = 1 << 22, CORNERS_PER_BYTE = 8 };

// NO_NAME when out of memory.
static uint32_t add_in_lower_case(Names *names, Text name) {
    char key[LONGEST_NAME];
    size_t length = 0;
    for (; name.at < name.end && *name.at && length < sizeof key; name.at++)
        key[length++] = (char)(*name.at >= 'A' && *name.at <= 'Z' ? *name.at - 'A' + 'a' : *name.at);
    return names_add(names, (Text){key, key + length});
}

uint32_t dxf_find_layer(DxfDrawing *drawing, Text name) {
    size_t count = drawing->layer_names.count;
    if (text_is_empty(name)) return 0;
    uint32_t number = ARRAY_RESERVE(drawing->layers, drawing->layer_capacity, count + 1)
                          ? add_in_lower_case(&drawing->layer_names, name)
                          : NO_NAME;
    if (number == count) drawing->layers[number] = (DxfLayer){.name = text_copy(name)};
    drawing->out_of_memory |= number == NO_NAME || !drawing->layers[number].name;
    return number == NO_NAME ? 0 : number;
}

uint32_t dxf_find_block(DxfDrawing *drawing, Text name) {
    size_t count = drawing->block_names.count;
    uint32_t number = ARRAY_RESERVE(drawing->blocks, drawing->block_capacity, count + 1)
                          ? add_in_lower_case(&drawing->block_names, name)
                          : NO_NAME;
    if (number == count) drawing->blocks[number] = (DxfBlock){0};
    drawing->out_of_memory |= number == NO_NAME;
    return number == NO_NAME ? 0 : number;
}

bool dxf_drawing_init(DxfDrawing *drawing, size_t file_size) {
    *drawing = (DxfDrawing){.corner_limit = FREE_CORNERS + CORNERS_PER_BYTE * file_size};
    dxf_find_layer(drawing, text_from_string("0"));
    dxf_find_block(drawing, text_from_string("*Model_Space"));
    return !drawing->out_of_memory;
}

void dxf_drawing_release(DxfDrawing *drawing) {
    for (size_t i = 0; i < drawing->layer_names.count; i++) free(drawing->layers[i].name);
    for (size_t i = 0; i < drawing->block_names.count; i++) free(drawing->blocks[i].inserts);
    for (size_t i = 0; i < drawing->batch_keys.count; i++) {
        free(drawing->batches[i].corners);
        free(drawing->batches[i].colours);
        free(drawing->batches[i].hidden_edges);
    }
    free(drawing->layers);
    free(drawing->blocks);
    free(drawing->batches);
    names_release(&drawing->layer_names);
    names_release(&drawing->block_names);
    names_release(&drawing->batch_keys);
}

// AutoCAD's palette: nine named colours, then 24 hues in five shades, each also paled, and six greys.
static Pixel numbered_colour(int number) {
    static const Pixel named[] = {DXF_BY_BLOCK, 0xffff0000, 0xffffff00, 0xff00ff00, 0xff00ffff,
                                  0xff0000ff,   0xffff00ff, DXF_PLAIN,  0xff808080, 0xffc0c0c0};
    static const int shades[] = {255, 204, 153, 127, 76}, greys[] = {51, 91, 132, 173, 214, 255};
    if (number < 10) return named[number];
    if (number > 255) return DXF_BY_LAYER;
    if (number >= 250) return 0xff000000 | (Pixel)greys[number - 250] * 0x010101;
    Pixel pixel = 255;
    for (int primary = 0; primary < 24; primary += 8) {
        int away = abs((number / 10 - 1 - primary + 36) % 24 - 12),
            quarters = int_min(int_max(8 - away, 0), 4);
        pixel =
            pixel << 8 | (Pixel)(shades[number % 10 / 2] * (number % 2 ? 4 + quarters : 2 * quarters) / 8);
    }
    return pixel;
}

Pixel dxf_colour(const DxfRecords *record, Pixel otherwise) {
    int exact = dxf_integer(record, 420, INT32_MAX), number = dxf_integer(record, 62, INT32_MAX);
    if (exact != INT32_MAX) return 0xff000000 | (Pixel)exact;
    return number == INT32_MAX ? otherwise : numbered_colour(abs(number));
}

static DxfBatch *find_batch(DxfPen *pen, PrimitiveKind kind, bool has_colour) {
    DxfDrawing *drawing = pen->drawing;
    DxfStyle style = {pen->style.layer, has_colour ? DXF_PLAIN : pen->style.colour};
    DxfBatch *last = pen->batch ? &drawing->batches[pen->batch - 1] : NULL;
    if (last && last->kind == kind && memcmp(&last->style, &style, sizeof style) == 0 &&
        !last->colours == !has_colour)
        return last;
    char key[48];
    snprintf(key, sizeof key, "%x %x %x %d %d", pen->block, style.layer, style.colour, kind, has_colour);
    size_t count = drawing->batch_keys.count;
    uint32_t number = ARRAY_RESERVE(drawing->batches, drawing->batch_capacity, count + 1)
                          ? names_add(&drawing->batch_keys, text_from_string(key))
                          : NO_NAME;
    if (number == NO_NAME) return NULL;
    if (number == count) {
        drawing->batches[number] =
            (DxfBatch){.kind = kind, .style = style, .next = drawing->blocks[pen->block].first_batch};
        drawing->blocks[pen->block].first_batch = number + 1;
    }
    pen->batch = number + 1;
    return &drawing->batches[number];
}

void dxf_add_primitive(DxfPen *pen, PrimitiveKind kind, const Vec3 *corners, uint8_t hidden_edges) {
    DxfDrawing *drawing = pen->drawing;
    if (drawing->out_of_memory || (drawing->corner_count += kind) > drawing->corner_limit) return;
    bool has_colour = pen->style.colour >> 24;
    DxfBatch *batch = find_batch(pen, kind, has_colour);
    size_t end = batch ? (batch->count + 1) * kind : 0;
    drawing->out_of_memory = !batch || !ARRAY_RESERVE(batch->corners, batch->capacities[0], end) ||
                             (has_colour && !ARRAY_RESERVE(batch->colours, batch->capacities[1], end)) ||
                             !ARRAY_RESERVE(batch->hidden_edges, batch->capacities[2], batch->count + 1);
    if (drawing->out_of_memory) return;
    memcpy(batch->corners + end - kind, corners, kind * sizeof *corners);
    for (size_t i = end - kind; has_colour && i < end; i++) batch->colours[i] = pen->style.colour;
    batch->hidden_edges[batch->count++] = hidden_edges;
}

void dxf_add_polygon(DxfPen *pen, const Vec3 *corners, size_t count, uint32_t hidden) {
    if (count == 2) dxf_add_primitive(pen, PRIMITIVE_LINES, corners, 0);
    if (count == 3) dxf_add_primitive(pen, PRIMITIVE_TRIANGLES, corners, hidden & 7);
    if (count <= 3) return;
    float *positions = memory_array(count, sizeof(float[3]));
    uint32_t *order = memory_array(count, sizeof(uint32_t[4])), *triangles = order ? order + count : NULL;
    uint8_t *diagonals = memory_array(count, 1);
    bool ok = positions && order && diagonals;
    for (uint32_t i = 0; ok && i < count; i++) {
        vec3_to_floats(vec3_sub(corners[i], corners[0]), positions + 3 * (size_t)i);
        order[i] = i;
    }
    ok = ok && polygon_triangulate(positions, order, count, triangles, diagonals);
    for (size_t i = 0; ok && i < count - 2; i++) {
        const uint32_t *at = triangles + 3 * i;
        for (int k = 0; k < 3; k++) diagonals[i] |= (uint8_t)((at[k] < 32 && hidden >> at[k] & 1) << k);
        dxf_add_primitive(pen, PRIMITIVE_TRIANGLES, (Vec3[]){corners[at[0]], corners[at[1]], corners[at[2]]},
                          diagonals[i]);
    }
    pen->drawing->out_of_memory |= !ok;
    free(positions);
    free(order);
    free(diagonals);
}
