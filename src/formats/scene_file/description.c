// The top level of a scene file, and the values that several parts of it share.
#include "formats/scene_file/description.h"

#include "base/memory.h"

#include <string.h>

static const char *const unit_names[] = {"mm", "cm", "m", "km", "in", "ft"};

bool description_parse_angles(const JsonValue *object, Vec3 *angles) {
    return value_number(object, "roll", -VALUE_MAX_NUMBER, VALUE_MAX_NUMBER, &angles->x) &&
           value_number(object, "pitch", -VALUE_MAX_NUMBER, VALUE_MAX_NUMBER, &angles->y) &&
           value_number(object, "heading", -VALUE_MAX_NUMBER, VALUE_MAX_NUMBER, &angles->z);
}

static bool parse_scale(const JsonValue *object, Vec3 *scale) {
    JsonValue value = value_member(object, "scale");
    if (!value.json) return true;
    if (json_is_number(value.json)) {
        if (!value_positive(object, "scale", &scale->x)) return false;
        scale->y = scale->z = scale->x;
        return true;
    }
    if (!json_is_array(value.json)) return value_expected(&value, "a number or [x, y, z]");
    if (!value_to_vector(&value, scale)) return false;
    return (scale->x != 0 && scale->y != 0 && scale->z != 0) ||
           value_fail(&value, "expected three numbers other than 0");
}

static bool parse_repeat(const JsonValue *object, Repeat *repeat) {
    JsonValue rows = value_member(object, "repeat");
    if (!rows.json) return true;
    if (!value_is_list(&rows, 1, REPEAT_MAX_ROWS, "objects with a count and a step")) return false;
    for (size_t i = 0; i < json_array_size(rows.json); i++) {
        JsonValue row = value_item(&rows, i);
        if (!value_is_object(&row, "count step") || !value_require(&row, "count") ||
            !value_require(&row, "step") ||
            !value_count(&row, "count", 1, SCENE_MAX_INSTANCES, &repeat->counts[i]) ||
            !value_vector(&row, "step", &repeat->steps[i]))
            return false;
        repeat->row_count++;
        if (repeat_count(repeat) > SCENE_MAX_INSTANCES)
            return value_fail(&rows, "more than %d copies", SCENE_MAX_INSTANCES);
    }
    return true;
}

bool description_parse_placement(const JsonValue *object, Placement *placement, Repeat *repeat) {
    *placement = placement_default();
    return value_vector(object, "position", &placement->position) && parse_scale(object, &placement->scale) &&
           description_parse_angles(object, &placement->angles) && parse_repeat(object, repeat);
}

static bool to_colour(const json_t *value, Pixel *colour) {
    const char *text = json_string_value(value);
    if (text) {
        if (strlen(text) != 7 || text[0] != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != 6)
            return false;
        *colour = 0xFF000000 | (Pixel)strtoul(text + 1, NULL, 16);
        return true;
    }
    float parts[3];
    for (size_t i = 0; i < 3; i++) {
        const json_t *part = json_array_get(value, i);
        if (!json_is_number(part) || json_number_value(part) < 0 || json_number_value(part) > 1) return false;
        parts[i] = (float)json_number_value(part);
    }
    *colour = pixel_from_colour((Colour){parts[0], parts[1], parts[2], 1});
    return json_array_size(value) == 3;
}

bool description_parse_colour(const SceneDescription *description, const JsonValue *value, Pixel *colour) {
    const char *name = json_string_value(value->json);
    return to_colour(value->json, colour) ||
           (name && to_colour(json_object_get(description->palette, name), colour)) ||
           value_expected(value, "\"#rrggbb\", [r, g, b] from 0 to 1, or a name from the palette");
}

bool description_parse_group_name(const SceneDescription *description, const JsonValue *value,
                                  uint32_t *group) {
    const char *name = json_string_value(value->json);
    const json_t *index = name ? json_object_get(description->group_indices, name) : NULL;
    *group = (uint32_t)json_integer_value(index);
    return index || value_expected(value, "the name of one of the groups");
}

static bool parse_version(const JsonValue *root) {
    JsonValue version = value_member(root, SCENE_FILE_VERSION_KEY);
    if (!version.json)
        return error_set(root->error, "not a scene file: expected a JSON object with the key \"%s\"",
                         SCENE_FILE_VERSION_KEY);
    if (json_number_value(version.json) > SCENE_FILE_VERSION)
        return value_fail(&version, "version %g needs a newer swoop; this one reads version %d",
                          json_number_value(version.json), SCENE_FILE_VERSION);
    return json_number_value(version.json) == SCENE_FILE_VERSION ||
           value_expected(&version, "the version number %d", SCENE_FILE_VERSION);
}

static bool parse_palette(SceneDescription *description, const JsonValue *root) {
    JsonValue palette = value_member(root, "palette");
    if (!palette.json) return true;
    if (!json_is_object(palette.json)) return value_expected(&palette, "an object of named colours");
    const char *name;
    json_t *value;
    json_object_foreach(palette.json, name, value) {
        JsonValue entry = value_member(&palette, name);
        Pixel colour;
        if (!to_colour(value, &colour)) return value_expected(&entry, "\"#rrggbb\" or [r, g, b] from 0 to 1");
    }
    description->palette = palette.json;
    return true;
}

// Shapes may name a group that comes later in the file.
static bool index_groups(SceneDescription *description, const JsonValue *groups) {
    if (!json_is_object(groups->json)) return value_expected(groups, "an object of named lists of shapes");
    description->group_indices = json_object();
    description->groups = memory_zeroed(json_object_size(groups->json), sizeof *description->groups);
    description->set->groups =
        memory_zeroed(json_object_size(groups->json), sizeof *description->set->groups);
    if (!description->group_indices || !description->groups || !description->set->groups)
        return error_out_of_memory(groups->error);
    const char *name;
    json_t *value;
    json_object_foreach(groups->json, name, value) {
        if (json_object_set_new(description->group_indices, name,
                                json_integer((json_int_t)description->group_count)) != 0)
            return error_out_of_memory(groups->error);
        description->groups[description->group_count++].name = name;
    }
    description->set->group_count = description->group_count;
    return true;
}

static bool parse_groups(SceneDescription *description, const JsonValue *root) {
    JsonValue groups = value_member(root, "groups");
    if (!index_groups(description, &groups)) return false;
    for (ShapeList *group = description->groups; group < description->groups + description->group_count;
         group++) {
        JsonValue shapes = value_member(&groups, group->name);
        if (!value_is_list(&shapes, 1, SIZE_MAX, "shapes")) return false;
        size_t capacity = 0;
        while (group->count < json_array_size(shapes.json)) {
            if (!ARRAY_RESERVE(group->shapes, capacity, group->count + 1))
                return error_out_of_memory(root->error);
            JsonValue shape = value_item(&shapes, group->count);
            if (!description_parse_shape(description, &shape, &group->shapes[group->count++])) return false;
        }
    }
    return true;
}

static bool parse_objects(SceneDescription *description, const JsonValue *root) {
    JsonValue objects = value_member(root, "objects");
    if (!value_is_list(&objects, 1, SIZE_MAX, "objects")) return false;
    ObjectSet *set = description->set;
    size_t capacity = 0;
    while (set->object_count < json_array_size(objects.json)) {
        if (!ARRAY_RESERVE(set->objects, capacity, set->object_count + 1))
            return error_out_of_memory(root->error);
        JsonValue object = value_item(&objects, set->object_count);
        if (!description_parse_object(description, &object, &set->objects[set->object_count++])) return false;
    }
    return true;
}

bool description_parse(SceneDescription *description, json_t *root, Error *error) {
    description->look = look_default();
    description->set = calloc(1, sizeof *description->set);
    if (!description->set) return error_out_of_memory(error);
    JsonValue top = {.json = root, .error = error};
    JsonValue look = value_member(&top, "look"), camera = value_member(&top, "camera");
    int unit = -1;
    bool parsed = parse_version(&top) &&
                  value_is_object(&top, SCENE_FILE_VERSION_KEY " unit look camera palette groups objects") &&
                  value_choice(&top, "unit", unit_names, COUNT_OF(unit_names), &unit) &&
                  parse_palette(description, &top) &&
                  (!look.json || description_parse_look(description, &look)) &&
                  (!camera.json || description_parse_camera(description, &camera)) &&
                  parse_groups(description, &top) && parse_objects(description, &top);
    description->unit = unit >= 0 ? unit_names[unit] : NULL;
    return parsed;
}

void description_release(SceneDescription *description) {
    for (size_t i = 0; i < description->group_count; i++) {
        const ShapeList *group = &description->groups[i];
        for (size_t k = 0; k < group->count; k++) {
            free(group->shapes[k].colours);
            free(group->shapes[k].corners);
            free(group->shapes[k].starts);
        }
        free(group->shapes);
    }
    free(description->groups);
    object_set_destroy(description->set);
    json_decref(description->group_indices);
}
