// What a scene file suggests for showing it: the camera and the look.
#include "formats/scene_file/description.h"

#define DEFAULT_VIEW_ANGLE 45.0
#define DEFAULT_FOCAL_DISTANCE 10.0

// Gives the pitch, heading and distance that lead to the focal point.
static bool aim_at(const JsonValue *focal_point, Placement *placement, double *distance) {
    Vec3 point;
    if (!value_to_vector(focal_point, &point)) return false;
    Vec3 sight = vec3_sub(point, placement->position);
    *distance = vec3_length(sight);
    placement->angles.y = degrees(atan2(-sight.z, hypot(sight.x, sight.y)));
    placement->angles.z = degrees(atan2(sight.y, sight.x));
    return *distance > 0 || value_fail(focal_point, "expected a point other than the camera's position");
}

// Orbiting turns about the view-up vector, so it is +z, rolled, rather than square to the line of sight.
static Vec3 view_up(const Placement *placement, const Affine *axes) {
    bool upright = cos(radians(placement->angles.y)) > 1e-6;
    return upright ? vec3_rotate((Vec3){0, 0, 1}, affine_column(axes, 0), radians(placement->angles.x))
                   : affine_column(axes, 2);
}

bool description_parse_camera(SceneDescription *description, const JsonValue *object) {
    Placement placement = placement_default();
    double distance = DEFAULT_FOCAL_DISTANCE, view_angle = DEFAULT_VIEW_ANGLE;
    JsonValue focal_point = value_member(object, "focal-point");
    bool parsed =
        value_is_object(object, "position roll pitch heading focal-distance focal-point view-angle speed") &&
        value_require(object, "position") && value_vector(object, "position", &placement.position) &&
        description_parse_angles(object, &placement.angles) &&
        value_positive(object, "focal-distance", &distance) &&
        value_exclude(object, "focal-point", "pitch") && value_exclude(object, "focal-point", "heading") &&
        value_exclude(object, "focal-point", "focal-distance") &&
        (!focal_point.json || aim_at(&focal_point, &placement, &distance)) &&
        value_number(object, "view-angle", 0.01,
                     description->look.projection == PROJECTION_ANGULAR ? 180 : 179, &view_angle) &&
        value_positive(object, "speed", &description->fly_speed);
    if (!parsed) return false;
    Affine axes = placement_transform(&placement);
    description->camera = (Camera){.position = placement.position,
                                   .focal_point = affine_point(&axes, (Vec3){distance, 0, 0}),
                                   .view_up = view_up(&placement, &axes),
                                   .view_angle = view_angle};
    return true;
}

bool description_parse_look(SceneDescription *description, const JsonValue *object) {
    Look *look = &description->look;
    int engine = (int)look->engine, projection = (int)look->projection, style = (int)look->style;
    int shading = (int)look->shading, backface = (int)look->backface;
    double intensity = look->light_intensity;
    Pixel background = pixel_from_colour(look->background);
    JsonValue colour = value_member(object, "background-color");
    bool parsed =
        value_is_object(object,
                        "engine projection style shading backface-type background-color light-intensity") &&
        value_choice(object, "engine", engine_names, ENGINE_COUNT, &engine) &&
        value_choice(object, "projection", projection_names, PROJECTION_COUNT, &projection) &&
        value_choice(object, "style", style_names, STYLE_COUNT, &style) &&
        value_choice(object, "shading", shading_names, SHADING_COUNT, &shading) &&
        value_choice(object, "backface-type", backface_names, BACKFACE_COUNT, &backface) &&
        value_number(object, "light-intensity", 0, 1000, &intensity) &&
        (!colour.json || description_parse_colour(description, &colour, &background));
    look->engine = projection == PROJECTION_ANGULAR ? ENGINE_RAY : (Engine)engine;
    look->projection = (Projection)projection;
    look->style = (Style)style;
    look->shading = (Shading)shading;
    look->backface = (Backface)backface;
    look->background = colour_from_pixel(background);
    look->light_intensity = (float)intensity;
    return parsed;
}
