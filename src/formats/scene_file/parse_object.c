#include "formats/scene_file/description.h"

#include "base/memory.h"

#include <string.h>

static bool parse_poses(const SceneDescription *description, const JsonValue *object, Object *result) {
    JsonValue one = value_member(object, "group"), many = value_member(object, "poses");
    if (!value_exclude(object, "group", "poses") || !value_exclude(object, "group", "pose-seconds"))
        return false;
    if (!one.json && !many.json) return value_fail(object, "expected the key \"group\" or \"poses\"");
    if (many.json &&
        !(value_is_list(&many, 1, SIZE_MAX, "names of groups") && value_require(object, "pose-seconds") &&
          value_positive(object, "pose-seconds", &result->pose_seconds)))
        return false;
    result->pose_count = one.json ? 1 : json_array_size(many.json);
    result->poses = memory_array(result->pose_count, sizeof *result->poses);
    if (!result->poses) return error_out_of_memory(object->error);
    for (size_t i = 0; i < result->pose_count; i++) {
        JsonValue name = one.json ? one : value_item(&many, i);
        if (!description_parse_group_name(description, &name, &result->poses[i])) return false;
    }
    return true;
}

static bool parse_spin(const JsonValue *object, Motion *motion) {
    JsonValue spin = value_member(object, "spin");
    return !spin.json ||
           (value_is_object(&spin, "roll pitch heading") && description_parse_angles(&spin, &motion->spin));
}

static bool parse_sway(const JsonValue *object, Motion *motion) {
    JsonValue sway = value_member(object, "sway");
    return !sway.json || (value_is_object(&sway, "reach seconds") && value_require(&sway, "reach") &&
                          value_require(&sway, "seconds") && value_vector(&sway, "reach", &motion->sway) &&
                          value_positive(&sway, "seconds", &motion->sway_seconds));
}

// A point that repeats the one before it adds nothing, and nor does a last one that closes the loop.
static bool parse_path_points(const JsonValue *points, Path *path) {
    if (!value_is_list(points, 2, SIZE_MAX, "points")) return false;
    path->legs = memory_array(json_array_size(points->json), sizeof *path->legs);
    if (!path->legs) return error_out_of_memory(points->error);
    for (size_t i = 0; i < json_array_size(points->json); i++) {
        JsonValue item = value_item(points, i);
        Vec3 point;
        if (!value_to_vector(&item, &point)) return false;
        if (path->count == 0 || vec3_distance(point, path->legs[path->count - 1].point) > 0)
            path->legs[path->count++].point = point;
    }
    if (path->count > 0 && vec3_distance(path->legs[0].point, path->legs[path->count - 1].point) == 0)
        path->count--;
    if (path->count < 2) return value_fail(points, "expected at least two different points");
    path_measure(path);
    return true;
}

static bool parse_path(const JsonValue *object, Path *path) {
    JsonValue value = value_member(object, "path"), points = value_member(&value, "points");
    if (!value.json) return true;
    path->turns = true;
    return value_is_object(&value, "points speed rounding turns") && parse_path_points(&points, path) &&
           value_require(&value, "speed") && value_positive(&value, "speed", &path->speed) &&
           value_number(&value, "rounding", 0, VALUE_MAX_NUMBER, &path->rounding) &&
           value_flag(&value, "turns", &path->turns);
}

static bool parse_driven(const JsonValue *object, Object *result) {
    JsonValue driven = value_member(object, "driven");
    if (!driven.json) return true;
    result->turn_speed = 90;
    return value_is_object(&driven, "speed turn-speed") && value_require(&driven, "speed") &&
           value_positive(&driven, "speed", &result->drive_speed) &&
           value_positive(&driven, "turn-speed", &result->turn_speed);
}

bool description_parse_object(const SceneDescription *description, const JsonValue *object, Object *result) {
    *result = (Object){0};
    const char *name = NULL;
    bool parsed =
        value_is_object(object, "name group poses pose-seconds position scale roll pitch heading repeat "
                                "spin drift sway path driven") &&
        value_text(object, "name", &name) && parse_poses(description, object, result) &&
        description_parse_placement(object, &result->placement, &result->repeat) &&
        parse_spin(object, &result->motion) && value_vector(object, "drift", &result->motion.drift) &&
        parse_sway(object, &result->motion) && parse_path(object, &result->motion.path) &&
        parse_driven(object, result);
    if (!parsed) return false;
    // Every copy keeps the name, so a long one is cut short.
    result->name = strndup(name ? name : description->groups[result->poses[0]].name, SCENE_FILE_MAX_NAME);
    return result->name || error_out_of_memory(object->error);
}
