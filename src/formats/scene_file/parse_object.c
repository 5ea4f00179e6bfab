#include "formats/scene_file/script.h"

#include "base/memory.h"

#include <string.h>

static bool parse_poses(const Script *script, const Field *object, Object *result) {
    Field one = field_member(object, "group"), many = field_member(object, "poses");
    if (!field_exclude(object, "group", "poses") || !field_exclude(object, "group", "pose-seconds"))
        return false;
    if (!one.value && !many.value) return field_fail(object, "expected the key \"group\" or \"poses\"");
    if (many.value &&
        !(field_is_list(&many, 1, SIZE_MAX, "names of groups") && field_require(object, "pose-seconds") &&
          field_positive(object, "pose-seconds", &result->pose_seconds)))
        return false;
    result->pose_count = one.value ? 1 : json_array_size(many.value);
    result->poses = memory_array(result->pose_count, sizeof *result->poses);
    if (!result->poses) return error_out_of_memory(object->error);
    for (size_t i = 0; i < result->pose_count; i++) {
        Field name = one.value ? one : field_item(&many, i);
        if (!script_parse_group_name(script, &name, &result->poses[i])) return false;
    }
    return true;
}

static bool parse_spin(const Field *object, Motion *motion) {
    Field spin = field_member(object, "spin");
    return !spin.value ||
           (field_is_object(&spin, "roll pitch heading") && script_parse_angles(&spin, &motion->spin));
}

static bool parse_sway(const Field *object, Motion *motion) {
    Field sway = field_member(object, "sway");
    return !sway.value || (field_is_object(&sway, "reach seconds") && field_require(&sway, "reach") &&
                           field_require(&sway, "seconds") && field_vector(&sway, "reach", &motion->sway) &&
                           field_positive(&sway, "seconds", &motion->sway_seconds));
}

// A point that repeats the one before it adds nothing, and nor does a last one that closes the loop.
static bool parse_path_points(const Field *points, Path *path) {
    if (!field_is_list(points, 2, SIZE_MAX, "points")) return false;
    path->legs = memory_array(json_array_size(points->value), sizeof *path->legs);
    if (!path->legs) return error_out_of_memory(points->error);
    for (size_t i = 0; i < json_array_size(points->value); i++) {
        Field item = field_item(points, i);
        Vec3 point;
        if (!field_to_vector(&item, &point)) return false;
        if (path->count == 0 || vec3_distance(point, path->legs[path->count - 1].point) > 0)
            path->legs[path->count++].point = point;
    }
    if (path->count > 0 && vec3_distance(path->legs[0].point, path->legs[path->count - 1].point) == 0)
        path->count--;
    if (path->count < 2) return field_fail(points, "expected at least two different points");
    path_measure(path);
    return true;
}

static bool parse_path(const Field *object, Path *path) {
    Field field = field_member(object, "path"), points = field_member(&field, "points");
    if (!field.value) return true;
    path->turns = true;
    return field_is_object(&field, "points speed rounding turns") && parse_path_points(&points, path) &&
           field_require(&field, "speed") && field_positive(&field, "speed", &path->speed) &&
           field_number(&field, "rounding", 0, FIELD_MAX_NUMBER, &path->rounding) &&
           field_flag(&field, "turns", &path->turns);
}

static bool parse_driven(const Field *object, Object *result) {
    Field driven = field_member(object, "driven");
    if (!driven.value) return true;
    result->turn_speed = 90;
    return field_is_object(&driven, "speed turn-speed") && field_require(&driven, "speed") &&
           field_positive(&driven, "speed", &result->drive_speed) &&
           field_positive(&driven, "turn-speed", &result->turn_speed);
}

bool script_parse_object(const Script *script, const Field *object, Object *result) {
    *result = (Object){0};
    const char *name = NULL;
    bool parsed =
        field_is_object(object, "name group poses pose-seconds position scale roll pitch heading repeat "
                                "spin drift sway path driven") &&
        field_text(object, "name", &name) && parse_poses(script, object, result) &&
        script_parse_placement(object, &result->placement, &result->repeat) &&
        parse_spin(object, &result->motion) && field_vector(object, "drift", &result->motion.drift) &&
        parse_sway(object, &result->motion) && parse_path(object, &result->motion.path) &&
        parse_driven(object, result);
    if (!parsed) return false;
    // Every copy keeps the name, so a long one is cut short.
    result->name = strndup(name ? name : script->groups[result->poses[0]].name, SCRIPT_MAX_NAME);
    return result->name || error_out_of_memory(object->error);
}
