#include "scene/framing.h"

const char *const view_names[VIEW_COUNT] = {"front", "back",   "left", "right",
                                            "top",   "bottom", "iso",  "three-quarter"};

// The share of the picture's width or height that the model may span.
static const double fill = 0.9;

// In degrees. A flat thing, such as terrain or a build plate, shows more of itself from higher up.
static double three_quarter_elevation(Bounds bounds, Vec3 up) {
    double diagonal = bounds_diagonal(bounds);
    double tallness = diagonal > 0 ? fabs(vec3_dot(bounds_size(bounds), up)) / diagonal : 1;
    return 20 + 18 * clamp(1 - tallness / 0.3, 0, 1);
}

Camera framing_aim(Bounds bounds, Vec3 up, NamedView view) {
    // Towards the eye, in parts of right, up and front.
    static const Vec3 sides[VIEW_COUNT] = {
        [VIEW_FRONT] = {0, 0, 1}, [VIEW_BACK] = {0, 0, -1}, [VIEW_LEFT] = {-1, 0, 0},
        [VIEW_RIGHT] = {1, 0, 0}, [VIEW_TOP] = {0, 1, 0},   [VIEW_BOTTOM] = {0, -1, 0},
        [VIEW_ISO] = {1, 1, 1}};
    Vec3 side = sides[view];
    if (view == VIEW_THREE_QUARTER)
        side = (Vec3){sin(radians(35)), tan(radians(three_quarter_elevation(bounds, up))), cos(radians(35))};

    Vec3 right = fabs(up.x) > 0.5 ? (Vec3){0, 1, 0} : (Vec3){1, 0, 0};
    Vec3 front = vec3_cross(right, up);
    Affine axes = affine_from_columns(right, up, front, (Vec3){0, 0, 0});
    Vec3 centre = bounds_is_empty(bounds) ? (Vec3){0, 0, 0} : bounds_centre(bounds);
    double distance = bounds_diagonal(bounds) > 0 ? 2 * bounds_diagonal(bounds) : 1;
    return (Camera){.position =
                        vec3_add_scaled(centre, vec3_normalize(affine_direction(&axes, side)), distance),
                    .focal_point = centre,
                    .view_up = view == VIEW_TOP || view == VIEW_BOTTOM ? vec3_scale(front, -side.y) : up,
                    .view_angle = FRAMING_VIEW_ANGLE};
}

static double reach_from_focal_point(const Camera *camera, const FramingDef *def, Vec3 direction) {
    return def->reach(def->model, direction) - vec3_dot(direction, camera->focal_point);
}

// With the eye at distance d, a point that lies s to one side of the focal point and z beyond it is in the
// picture when s <= slope * (d + z). So d is the largest s / slope - z: the model's reach in one direction
// for each edge of the picture. In an orthographic view z plays no part.
double framing_distance(const Camera *camera, const FramingDef *def) {
    CameraAxes axes = camera_axes(camera);
    double slope = fill * tan(radians(fmin(camera->view_angle, 150)) / 2);
    double depth_weight = def->projection == PROJECTION_ORTHOGRAPHIC ? 0 : -1;
    double distance = 0;
    for (int edge = 0; edge < 4; edge++) {
        Vec3 side = edge & 2 ? vec3_scale(axes.right, 1 / def->aspect) : axes.up;
        Vec3 outwards = vec3_scale(side, (edge & 1 ? -1 : 1) / slope);
        distance =
            fmax(distance,
                 reach_from_focal_point(camera, def, vec3_add_scaled(outwards, axes.forward, depth_weight)));
    }
    // A needle that points at the eye fits at any distance, but the eye must stay clear of its tip.
    return fmax(distance, 1.2 * reach_from_focal_point(camera, def, vec3_scale(axes.forward, -1)));
}

Camera framing_at_distance(const Camera *camera, double distance) {
    Camera moved = *camera;
    moved.position = vec3_add_scaled(camera->focal_point, camera_axes(camera).forward, -distance);
    return moved;
}
