// The top level of a scene file, and the values that several parts of it share.
#include "formats/scene_file/script.h"

#include "base/memory.h"

#include <string.h>

static const char *const unit_names[] = {"mm", "cm", "m", "km", "in", "ft"};

bool script_parse_angles(const Field *object, Vec3 *angles) {
    return field_number(object, "roll", -FIELD_MAX_NUMBER, FIELD_MAX_NUMBER, &angles->x) &&
           field_number(object, "pitch", -FIELD_MAX_NUMBER, FIELD_MAX_NUMBER, &angles->y) &&
           field_number(object, "heading", -FIELD_MAX_NUMBER, FIELD_MAX_NUMBER, &angles->z);
}

static bool parse_scale(const Field *object, Vec3 *scale) {
    Field field = field_member(object, "scale");
    if (!field.value) return true;
    if (json_is_number(field.value)) {
        if (!field_positive(object, "scale", &scale->x)) return false;
        scale->y = scale->z = scale->x;
        return true;
    }
    if (!json_is_array(field.value)) return field_expected(&field, "a number or [x, y, z]");
    if (!field_to_vector(&field, scale)) return false;
    return (scale->x != 0 && scale->y != 0 && scale->z != 0) ||
           field_fail(&field, "expected three numbers other than 0");
}

static bool parse_repeat(const Field *object, Repeat *repeat) {
    Field rows = field_member(object, "repeat");
    if (!rows.value) return true;
    if (!field_is_list(&rows, 1, REPEAT_MAX_ROWS, "objects with a count and a step")) return false;
    for (size_t i = 0; i < json_array_size(rows.value); i++) {
        Field row = field_item(&rows, i);
        if (!field_is_object(&row, "count step") || !field_require(&row, "count") ||
            !field_require(&row, "step") ||
            !field_count(&row, "count", 1, SCENE_MAX_INSTANCES, &repeat->counts[i]) ||
            !field_vector(&row, "step", &repeat->steps[i]))
            return false;
        repeat->row_count++;
        if (repeat_count(repeat) > SCENE_MAX_INSTANCES)
            return field_fail(&rows, "more than %d copies", SCENE_MAX_INSTANCES);
    }
    return true;
}

bool script_parse_placement(const Field *object, Placement *placement, Repeat *repeat) {
    *placement = placement_default();
    return field_vector(object, "position", &placement->position) && parse_scale(object, &placement->scale) &&
           script_parse_angles(object, &placement->angles) && parse_repeat(object, repeat);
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

bool script_parse_colour(const Script *script, const Field *field, Pixel *colour) {
    const char *name = json_string_value(field->value);
    return to_colour(field->value, colour) ||
           (name && to_colour(json_object_get(script->palette, name), colour)) ||
           field_expected(field, "\"#rrggbb\", [r, g, b] from 0 to 1, or a name from the palette");
}

bool script_parse_group_name(const Script *script, const Field *field, uint32_t *group) {
    const char *name = json_string_value(field->value);
    const json_t *index = name ? json_object_get(script->group_indices, name) : NULL;
    *group = (uint32_t)json_integer_value(index);
    return index || field_expected(field, "the name of one of the groups");
}

static bool parse_version(const Field *root) {
    Field version = field_member(root, SCRIPT_VERSION_KEY);
    if (!version.value)
        return error_set(root->error, "not a scene file: expected a JSON object with the key \"%s\"",
                         SCRIPT_VERSION_KEY);
    if (json_number_value(version.value) > SCRIPT_VERSION)
        return field_fail(&version, "version %g needs a newer swoop; this one reads version %d",
                          json_number_value(version.value), SCRIPT_VERSION);
    return json_number_value(version.value) == SCRIPT_VERSION ||
           field_expected(&version, "the version number %d", SCRIPT_VERSION);
}

static bool parse_palette(Script *script, const Field *root) {
    Field palette = field_member(root, "palette");
    if (!palette.value) return true;
    if (!json_is_object(palette.value)) return field_expected(&palette, "an object of named colours");
    const char *name;
    json_t *value;
    json_object_foreach(palette.value, name, value) {
        Field entry = field_member(&palette, name);
        Pixel colour;
        if (!to_colour(value, &colour)) return field_expected(&entry, "\"#rrggbb\" or [r, g, b] from 0 to 1");
    }
    script->palette = palette.value;
    return true;
}

// Shapes may name a group that comes later in the file.
static bool index_groups(Script *script, const Field *groups) {
    if (!json_is_object(groups->value)) return field_expected(groups, "an object of named lists of shapes");
    script->group_indices = json_object();
    script->groups = memory_zeroed(json_object_size(groups->value), sizeof *script->groups);
    script->cast->groups = memory_zeroed(json_object_size(groups->value), sizeof *script->cast->groups);
    if (!script->group_indices || !script->groups || !script->cast->groups)
        return error_out_of_memory(groups->error);
    const char *name;
    json_t *value;
    json_object_foreach(groups->value, name, value) {
        if (json_object_set_new(script->group_indices, name, json_integer((json_int_t)script->group_count)) !=
            0)
            return error_out_of_memory(groups->error);
        script->groups[script->group_count++].name = name;
    }
    script->cast->group_count = script->group_count;
    return true;
}

static bool parse_groups(Script *script, const Field *root) {
    Field groups = field_member(root, "groups");
    if (!index_groups(script, &groups)) return false;
    for (ShapeList *group = script->groups; group < script->groups + script->group_count; group++) {
        Field shapes = field_member(&groups, group->name);
        if (!field_is_list(&shapes, 1, SIZE_MAX, "shapes")) return false;
        size_t capacity = 0;
        while (group->count < json_array_size(shapes.value)) {
            if (!ARRAY_RESERVE(group->shapes, capacity, group->count + 1))
                return error_out_of_memory(root->error);
            Field shape = field_item(&shapes, group->count);
            if (!script_parse_shape(script, &shape, &group->shapes[group->count++])) return false;
        }
    }
    return true;
}

static bool parse_objects(Script *script, const Field *root) {
    Field objects = field_member(root, "objects");
    if (!field_is_list(&objects, 1, SIZE_MAX, "objects")) return false;
    Cast *cast = script->cast;
    size_t capacity = 0;
    while (cast->object_count < json_array_size(objects.value)) {
        if (!ARRAY_RESERVE(cast->objects, capacity, cast->object_count + 1))
            return error_out_of_memory(root->error);
        Field object = field_item(&objects, cast->object_count);
        if (!script_parse_object(script, &object, &cast->objects[cast->object_count++])) return false;
    }
    return true;
}

bool script_parse(Script *script, json_t *root, Error *error) {
    script->look = look_default();
    script->cast = calloc(1, sizeof *script->cast);
    if (!script->cast) return error_out_of_memory(error);
    Field top = {.value = root, .error = error};
    Field look = field_member(&top, "look"), camera = field_member(&top, "camera");
    int unit = -1;
    bool parsed = parse_version(&top) &&
                  field_is_object(&top, SCRIPT_VERSION_KEY " unit look camera palette groups objects") &&
                  field_choice(&top, "unit", unit_names, COUNT_OF(unit_names), &unit) &&
                  parse_palette(script, &top) && (!look.value || script_parse_look(script, &look)) &&
                  (!camera.value || script_parse_camera(script, &camera)) && parse_groups(script, &top) &&
                  parse_objects(script, &top);
    script->unit = unit >= 0 ? unit_names[unit] : NULL;
    return parsed;
}

void script_release(Script *script) {
    for (size_t i = 0; i < script->group_count; i++) {
        const ShapeList *group = &script->groups[i];
        for (size_t k = 0; k < group->count; k++) {
            free(group->shapes[k].colours);
            free(group->shapes[k].corners);
            free(group->shapes[k].starts);
        }
        free(group->shapes);
    }
    free(script->groups);
    cast_destroy(script->cast);
    json_decref(script->group_indices);
}
