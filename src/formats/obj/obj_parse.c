// The second pass: each chunk's numbers go straight to their places in the polygon mesh.
#include "formats/obj/obj.h"

#include "base/memory.h"
#include "formats/common/number.h"
#include "formats/common/origin.h"

#include <inttypes.h>

typedef struct {
    const Obj *obj;
    const PolygonMesh *polygons;
    ObjChunk *chunk;
    ObjView view;
    ObjCounts next, end;
    uint32_t part, material, smoothing;
    Text last_material; // what followed the keyword
    Bounds exact;
    Error *error;
} Parser;

static bool expected(const Parser *parser, const char *at, const char *what) {
    return text_expected(parser->obj->input, obj_view_place(&parser->view, at), what, parser->error);
}

// The passes disagree only if another program is writing the file.
static bool changed(const Parser *parser) {
    return error_set(parser->error, "the file changed while it was being read");
}

// After x y z come nothing, a weight that only curves use, or a colour.
static bool parse_position(Parser *parser, Text *text, size_t index) {
    const PolygonMesh *polygons = parser->polygons;
    Vec3 point;
    if (!text_vec3(text, &point)) return expected(parser, text->at, "a number");
    origin_narrow(point, polygons->origin, polygons->positions + 3 * index, &parser->exact);
    if (!polygons->colours) return true;
    Colour colour = material_default().base;
    if (text_vec3(text, &point)) {
        float scale = parser->obj->colour_scale;
        colour = (Colour){(float)point.x * scale, (float)point.y * scale, (float)point.z * scale, 1};
        if (colour.r >= 2 || colour.g >= 2 || colour.b >= 2) parser->chunk->has_byte_colours = true;
    }
    polygons->colours[index] = pixel_from_colour(colour);
    return true;
}

static bool parse_attribute(Parser *parser, Text *text, CornerAttribute attribute) {
    size_t index = parser->next.attributes[attribute]++;
    if (index >= parser->end.attributes[attribute]) return changed(parser);
    if (attribute == CORNER_POSITION) return parse_position(parser, text, index);
    Vec3 value = {0, 0, 0};
    if (attribute == CORNER_NORMAL) {
        if (!text_vec3(text, &value)) return expected(parser, text->at, "a number");
        vec3_to_floats(value, parser->polygons->normals + 3 * index);
        return true;
    }
    if (!text_number(text, &value.x) || (!text_at_line_end(text) && !text_number(text, &value.y)))
        return expected(parser, text->at, "a number");
    if (!parser->polygons->uvs) return true;
    parser->polygons->uvs[2 * index] = (float)value.x;
    parser->polygons->uvs[2 * index + 1] = (float)(1 - value.y);
    return true;
}

// Programs that strip all normals or texture coordinates often leave the faces as they were.
static bool excuse_index(Parser *parser, const char *at, CornerAttribute attribute, int64_t number) {
    static const char *const names[] = {"vertex", "texture coordinate", "normal"};
    size_t count = parser->polygons->counts[attribute];
    if (attribute != CORNER_POSITION && count == 0) return parser->chunk->has_dangling = true;
    return text_error(parser->obj->input, obj_view_place(&parser->view, at), parser->error,
                      "%s %" PRId64 " does not exist: %s %zu", names[attribute], number,
                      number < 0 ? "so far the file has" : "they count from 1, and the file has",
                      number < 0 ? parser->next.attributes[attribute] : count);
}

static inline bool parse_index(Parser *parser, Text *text, CornerAttribute attribute, PolygonCorner *corner) {
    int64_t number;
    if (!number_scan_integer(text, &number)) return expected(parser, text->at, "an index");
    size_t index = number < 0 ? parser->next.attributes[attribute] + (size_t)number : (size_t)number - 1;
    if (index >= parser->polygons->counts[attribute])
        return excuse_index(parser, text->at, attribute, number);
    corner->index[attribute] = (uint32_t)index;
    return true;
}

static inline bool ends_index(const Text *text) {
    return text_is_empty(*text) || *text->at == '/' || is_space(*text->at);
}

// v, v/vt, v//vn or v/vt/vn
static inline bool parse_corner(Parser *parser, Text *text, PolygonCorner *corner) {
    const char *start = text->at;
    *corner = (PolygonCorner){{NO_INDEX, NO_INDEX, NO_INDEX}};
    if (!parse_index(parser, text, CORNER_POSITION, corner)) return false;
    if (text_peek(text) == '/') {
        text->at++;
        if (!ends_index(text) && !parse_index(parser, text, CORNER_UV, corner)) return false;
        if (text_peek(text) == '/') {
            text->at++;
            if (!ends_index(text) && !parse_index(parser, text, CORNER_NORMAL, corner)) return false;
        }
    }
    return text_is_empty(*text) || is_space(*text->at) || expected(parser, start, "an index");
}

static inline void set_group(const Parser *parser, const PrimitiveList *primitives, size_t index) {
    if (parser->obj->smoothing && primitives == &parser->polygons->primitives[PRIMITIVE_TRIANGLES])
        parser->obj->smoothing[index] = parser->smoothing;
    if (primitives->groups)
        primitives->groups[index] =
            parser->part * (uint32_t)parser->obj->scene_material_count + parser->material;
}

static bool parse_primitives(Parser *parser, Text *text, PrimitiveKind kind) {
    const PrimitiveList *primitives = &parser->polygons->primitives[kind];
    PolygonCorner first = {{0}}, previous = first, corner;
    for (size_t place = 0; !text_at_line_end(text); place++, previous = corner) {
        if (!parse_corner(parser, text, &corner)) return false;
        if (place == 0) first = corner;
        if (place + 1 < kind) continue;
        size_t index = parser->next.primitives[kind]++;
        if (index >= parser->end.primitives[kind]) return changed(parser);
        set_group(parser, primitives, index);
        if (kind == PRIMITIVE_TRIANGLES) {
            polygon_mesh_write_fan(primitives, index, place, first, previous, corner);
            continue;
        }
        for (int attribute = 0; attribute < CORNER_ATTRIBUTES; attribute++) {
            uint32_t *corners = primitives->corners[attribute];
            if (corners && kind == PRIMITIVE_LINES) corners[2 * index] = previous.index[attribute];
            if (corners) corners[kind * index + kind - 1] = corner.index[attribute];
        }
    }
    return true;
}

// A scan is mostly lines such as "f 1 2 3", and this takes one in half the time. It leaves any other alone.
static inline bool parse_plain_triangle(Parser *parser, Text *text) {
    size_t index = parser->next.primitives[PRIMITIVE_TRIANGLES];
    if (index >= parser->end.primitives[PRIMITIVE_TRIANGLES]) return false;
    size_t vertex_count = parser->polygons->counts[CORNER_POSITION];
    uint32_t *corners =
        parser->polygons->primitives[PRIMITIVE_TRIANGLES].corners[CORNER_POSITION] + 3 * index;
    const char *at = text->at;
    for (int i = 0; i < 3; i++) {
        enum { LONGEST_INDEX = 10 };
        if (text->end - at < LONGEST_INDEX + 2 || *at != ' ') return false;
        uint64_t number = 0;
        at = number_digits(at + 1, at + 1 + LONGEST_INDEX, &number);
        if (number - 1 >= vertex_count) return false;
        corners[i] = (uint32_t)number - 1;
    }
    if (!is_line_end(*at)) return false;
    parser->next.primitives[PRIMITIVE_TRIANGLES]++;
    set_group(parser, &parser->polygons->primitives[PRIMITIVE_TRIANGLES], index);
    text->at = at + 1;
    return true;
}

// Returns where the next line starts.
static const char *parse_rest(Parser *parser, ObjStatement statement, Text text) {
    const Obj *obj = parser->obj;
    // Some exporters repeat their usemtl before every face.
    size_t length = text_length(parser->last_material);
    if (statement == OBJ_MATERIAL && length > 0 && length < text_length(text) &&
        is_line_end(text.at[length]) && memcmp(text.at, parser->last_material.at, length) == 0)
        return text.at + length;
    Text line = text_line(&text), name = text_trim(line);
    if (statement == OBJ_MATERIAL) parser->last_material = line;
    if (statement == OBJ_SMOOTHING) parser->smoothing = obj_smoothing_group(line);
    if (statement == OBJ_PART && obj->polygons.part_count > 1) {
        uint32_t number = names_find(&obj->parts, name);
        parser->part = number == NO_NAME ? 0 : number;
    } else if (statement == OBJ_MATERIAL && obj->scene_material_count > 1) {
        uint32_t number = names_find(&obj->materials, name);
        parser->material = number == NO_NAME ? 0 : obj->scene_materials[number];
    }
    return text.at;
}

static bool parse_lines(Parser *parser) {
    const PrimitiveList *triangles = &parser->polygons->primitives[PRIMITIVE_TRIANGLES];
    bool is_plain =
        !triangles->corners[CORNER_UV] && !triangles->corners[CORNER_NORMAL] && !triangles->hidden_edges;
    for (Text text = parser->view.text; !text_is_empty(text);) {
        if (is_line_end(*text.at)) {
            text.at++;
            continue;
        }
        ObjStatement statement = obj_statement(&text);
        if (is_plain && statement == OBJ_FACE && parse_plain_triangle(parser, &text)) continue;
        bool ok = statement <= OBJ_NORMAL ? parse_attribute(parser, &text, (CornerAttribute)statement)
                  : statement <= OBJ_FACE ? parse_primitives(parser, &text, obj_primitive_kind(statement))
                                          : true;
        if (!ok) return false;
        if (statement > OBJ_FACE || !text_at_line_end(&text)) text.at = parse_rest(parser, statement, text);
    }
    for (int kind = PRIMITIVE_POINTS; kind <= PRIMITIVE_TRIANGLES; kind++)
        if (parser->next.primitives[kind] != parser->end.primitives[kind]) return changed(parser);
    return true;
}

bool obj_parse_chunk(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const Obj *obj = context;
    ObjChunk *chunk = &obj->chunks[index];
    Parser parser = {.obj = obj,
                     .polygons = &obj->polygons,
                     .chunk = chunk,
                     .next = chunk->before,
                     .end = chunk[1].before,
                     .part = obj->polygons.part_count > 1 ? chunk->part : 0,
                     .material = chunk->material == NO_NAME ? 0 : obj->scene_materials[chunk->material],
                     .smoothing = chunk->smoothing,
                     .exact = bounds_empty(),
                     .error = error};
    bool ok = obj_view_open(&parser.view, chunk, error) && parse_lines(&parser);
    chunk->exact = parser.exact;
    free(parser.view.copy);
    input_consume(obj->input, chunk->text.at, text_length(chunk->text));
    return ok;
}
