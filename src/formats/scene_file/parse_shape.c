#include "formats/scene_file/script.h"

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

static bool parse_kind(const Field *object, ShapeKind *result) {
    for (ShapeKind kind = 0; kind < SHAPE_COUNT; kind++) {
        *result = kind;
        if (json_object_get(object->value, kinds[kind].key)) return field_is_object(object, kinds[kind].keys);
    }
    return field_expected(object, "a shape with one of the keys primitive, polygons, lines, model or group");
}

static bool parse_solid(const Field *object, Shape *shape) {
    int kind = 0;
    if (!field_choice(object, "primitive", solid_names, SOLID_COUNT, &kind)) return false;
    shape->solid = (Solid){(SolidKind)kind, DEFAULT_SEGMENTS};
    Field segments = field_member(object, "segments");
    if (segments.value && !solid_is_round(shape->solid.kind))
        return field_fail(&segments, "expected only on a cylinder, a cone or a sphere");
    if (!field_count(object, "segments", SOLID_MIN_SEGMENTS, SOLID_MAX_SEGMENTS, &shape->solid.segments))
        return false;
    shape->facet_count = solid_facet_count(shape->solid);
    shape->corner_count = solid_corner_count(shape->solid);
    return true;
}

static bool parse_corners(const Field *facets, Shape *shape) {
    bool lines = shape->kind == SHAPE_LINES;
    if (!field_is_list(facets, 1, SIZE_MAX, lines ? "lines" : "polygons")) return false;
    shape->facet_count = json_array_size(facets->value);
    shape->starts = memory_zeroed(shape->facet_count + 1, sizeof *shape->starts);
    if (!shape->starts) return error_out_of_memory(facets->error);
    size_t capacity = 0;
    for (size_t i = 0; i < shape->facet_count; i++) {
        Field facet = field_item(facets, i);
        if (!field_is_list(&facet, lines ? 2 : 3, lines ? SIZE_MAX : FACET_MAX_CORNERS, "points"))
            return false;
        size_t count = json_array_size(facet.value);
        if (!ARRAY_RESERVE(shape->corners, capacity, shape->corner_count + count))
            return error_out_of_memory(facets->error);
        for (size_t k = 0; k < count; k++) {
            Field corner = field_item(&facet, k);
            if (!field_to_vector(&corner, &shape->corners[shape->corner_count++])) return false;
        }
        shape->starts[i + 1] = shape->corner_count;
    }
    return true;
}

static bool parse_contents(const Script *script, const Field *object, Shape *shape) {
    Field contents = field_member(object, kinds[shape->kind].key);
    switch (shape->kind) {
    case SHAPE_SOLID:
        return parse_solid(object, shape);
    case SHAPE_MODEL:
        return field_text(object, "model", &shape->model) &&
               (shape->model[0] || field_expected(&contents, "the path of a file"));
    case SHAPE_GROUP:
        return script_parse_group_name(script, &contents, &shape->group);
    default:
        return parse_corners(&contents, shape);
    }
}

static bool parse_colours(const Script *script, const Field *object, Shape *shape) {
    Field one = field_member(object, "color"), many = field_member(object, "colors");
    if (!one.value && !many.value) return true;
    if (!field_exclude(object, "color", "colors")) return false;
    size_t count = one.value ? 1 : json_array_size(many.value);
    if (count == 0 || shape->facet_count % count != 0)
        return field_expected(&many, "a list of %zu colours, or a shorter one that repeats evenly",
                              shape->facet_count);
    shape->colours = memory_array(count, sizeof *shape->colours);
    if (!shape->colours) return error_out_of_memory(object->error);
    shape->colour_count = count;
    for (size_t i = 0; i < count; i++) {
        Field colour = one.value ? one : field_item(&many, i);
        if (!script_parse_colour(script, &colour, &shape->colours[i])) return false;
    }
    return true;
}

bool script_parse_shape(const Script *script, const Field *object, Shape *shape) {
    *shape = (Shape){0};
    Placement placement;
    if (!parse_kind(object, &shape->kind) || !script_parse_placement(object, &placement, &shape->repeat))
        return false;
    shape->transform = placement_transform(&placement);
    return parse_contents(script, object, shape) && parse_colours(script, object, shape) &&
           field_flag(object, "unlit", &shape->unlit);
}
