#include "formats/scene_file/description.h"

#include "base/memory.h"

#define SHARED_KEYS " position scale roll pitch heading repeat color"

enum { DEFAULT_SEGMENTS = 24 };

// The key that makes a shape of each kind, and all the keys that such a shape may have.
static const struct {
    const char *key, *keys;
} kinds[SHAPE_COUNT] = {
    [SHAPE_SOLID] = {"primitive", "primitive segments" SHARED_KEYS " colors unlit"},
    [SHAPE_POLYGONS] = {"polygons", "polygons" SHARED_KEYS " colors unlit"},
    [SHAPE_LINES] = {"lines", "lines" SHARED_KEYS " colors"},
    [SHAPE_MODEL] = {"model", "model" SHARED_KEYS},
    [SHAPE_GROUP] = {"group", "group" SHARED_KEYS},
};

static bool parse_kind(const JsonValue *object, ShapeKind *result) {
    for (ShapeKind kind = 0; kind < SHAPE_COUNT; kind++) {
        *result = kind;
        if (json_object_get(object->json, kinds[kind].key)) return value_is_object(object, kinds[kind].keys);
    }
    return value_expected(object, "a shape with one of the keys primitive, polygons, lines, model or group");
}

static bool parse_solid(const JsonValue *object, Shape *shape) {
    int kind = 0;
    if (!value_choice(object, "primitive", solid_names, SOLID_COUNT, &kind)) return false;
    shape->solid = (Solid){(SolidKind)kind, DEFAULT_SEGMENTS};
    JsonValue segments = value_member(object, "segments");
    if (segments.json && !solid_is_round(shape->solid.kind))
        return value_fail(&segments, "expected only on a cylinder, a cone or a sphere");
    if (!value_count(object, "segments", SOLID_MIN_SEGMENTS, SOLID_MAX_SEGMENTS, &shape->solid.segments))
        return false;
    shape->facet_count = solid_facet_count(shape->solid);
    shape->corner_count = solid_corner_count(shape->solid);
    return true;
}

static bool parse_corners(const JsonValue *facets, Shape *shape) {
    bool lines = shape->kind == SHAPE_LINES;
    if (!value_is_list(facets, 1, SIZE_MAX, lines ? "lines" : "polygons")) return false;
    shape->facet_count = json_array_size(facets->json);
    shape->starts = memory_zeroed(shape->facet_count + 1, sizeof *shape->starts);
    if (!shape->starts) return error_out_of_memory(facets->error);
    size_t capacity = 0;
    for (size_t i = 0; i < shape->facet_count; i++) {
        JsonValue facet = value_item(facets, i);
        if (!value_is_list(&facet, lines ? 2 : 3, lines ? SIZE_MAX : FACET_MAX_CORNERS, "points"))
            return false;
        size_t count = json_array_size(facet.json);
        if (!ARRAY_RESERVE(shape->corners, capacity, shape->corner_count + count))
            return error_out_of_memory(facets->error);
        for (size_t k = 0; k < count; k++) {
            JsonValue corner = value_item(&facet, k);
            if (!value_to_vector(&corner, &shape->corners[shape->corner_count++])) return false;
        }
        shape->starts[i + 1] = shape->corner_count;
    }
    return true;
}

static bool parse_contents(const SceneDescription *description, const JsonValue *object, Shape *shape) {
    JsonValue contents = value_member(object, kinds[shape->kind].key);
    switch (shape->kind) {
    case SHAPE_SOLID:
        return parse_solid(object, shape);
    case SHAPE_MODEL:
        return value_text(object, "model", &shape->model) &&
               (shape->model[0] || value_expected(&contents, "the path of a file"));
    case SHAPE_GROUP:
        return description_parse_group_name(description, &contents, &shape->group);
    default:
        return parse_corners(&contents, shape);
    }
}

static bool parse_colours(const SceneDescription *description, const JsonValue *object, Shape *shape) {
    JsonValue one = value_member(object, "color"), many = value_member(object, "colors");
    if (!one.json && !many.json) return true;
    if (!value_exclude(object, "color", "colors")) return false;
    size_t count = one.json ? 1 : json_array_size(many.json);
    if (count == 0 || shape->facet_count % count != 0)
        return value_expected(&many, "a list of %zu colours, or a shorter one that repeats evenly",
                              shape->facet_count);
    shape->colours = memory_array(count, sizeof *shape->colours);
    if (!shape->colours) return error_out_of_memory(object->error);
    shape->colour_count = count;
    for (size_t i = 0; i < count; i++) {
        JsonValue colour = one.json ? one : value_item(&many, i);
        if (!description_parse_colour(description, &colour, &shape->colours[i])) return false;
    }
    return true;
}

bool description_parse_shape(const SceneDescription *description, const JsonValue *object, Shape *shape) {
    *shape = (Shape){0};
    Placement placement;
    if (!parse_kind(object, &shape->kind) || !description_parse_placement(object, &placement, &shape->repeat))
        return false;
    shape->transform = placement_transform(&placement);
    return parse_contents(description, object, shape) && parse_colours(description, object, shape) &&
           value_flag(object, "unlit", &shape->unlit);
}
