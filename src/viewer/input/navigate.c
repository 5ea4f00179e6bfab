#include "viewer/input/navigate.h"

static const double tiny_angle = 1e-6;

Vec3 navigate_vertical(const Camera *camera, Vec3 scene_up) {
    Vec3 up = vec3_normalize(camera->view_up);
    bool is_axis = fmax(fabs(up.x), fmax(fabs(up.y), fabs(up.z))) == 1;
    // A view from straight above borrows a horizontal axis for the top of its picture.
    bool overhead = vec3_length(vec3_cross(camera_axes(camera).forward, scene_up)) < tiny_angle;
    return is_axis && !overhead ? up : scene_up;
}

// The horizontal unit vector to the right of the heading. Straight up or down, the picture's right is that.
static Vec3 level_right(const CameraAxes *axes, Vec3 up) {
    Vec3 right = vec3_cross(axes->forward, up);
    return vec3_length(right) < tiny_angle ? axes->right : vec3_normalize(right);
}

// A level camera keeps the vertical itself as its view-up: that prints well, and rounding cannot tilt it.
static void set_view_up(Camera *camera, Vec3 view_up, Vec3 up) {
    camera->view_up = view_up;
    CameraAxes axes = camera_axes(camera);
    bool level = fabs(vec3_dot(axes.right, up)) < tiny_angle && vec3_dot(axes.up, up) > 0.01;
    if (level) camera->view_up = up;
}

static void turn(Camera *camera, Vec3 up, double right, double upward, bool about_eye) {
    if (right == 0 && upward == 0) return;
    CameraAxes axes = camera_axes(camera);
    Vec3 hinge = level_right(&axes, up);
    double pitch = atan2(vec3_dot(axes.forward, up), vec3_length(vec3_cross(axes.forward, up)));
    upward = clamp(pitch + upward, -PI / 2, PI / 2) - pitch;

    Vec3 forward = vec3_rotate(vec3_rotate(axes.forward, hinge, upward), up, -right);
    Vec3 sight = vec3_scale(forward, camera_distance(camera));
    if (about_eye)
        camera->focal_point = vec3_add(camera->position, sight);
    else
        camera->position = vec3_sub(camera->focal_point, sight);
    set_view_up(camera, vec3_rotate(vec3_rotate(axes.up, hinge, upward), up, -right), up);
}

void navigate_look(Camera *camera, Vec3 up, double right, double upward) {
    turn(camera, up, right, upward, true);
}

void navigate_orbit(Camera *camera, Vec3 up, double right, double upward) {
    turn(camera, up, right, upward, false);
}

void navigate_roll(Camera *camera, Vec3 up, double angle) {
    if (angle == 0) return;
    CameraAxes axes = camera_axes(camera);
    set_view_up(camera, vec3_rotate(axes.up, axes.forward, angle), up);
}

void navigate_fly(Camera *camera, Vec3 up, double forward, double right, double rise) {
    CameraAxes axes = camera_axes(camera);
    Vec3 across = level_right(&axes, up);
    Vec3 level = vec3_add_scaled(vec3_scale(vec3_cross(up, across), forward), across, right);
    navigate_shift(camera, vec3_add_scaled(level, up, rise));
}

void navigate_shift(Camera *camera, Vec3 offset) {
    camera->position = vec3_add(camera->position, offset);
    camera->focal_point = vec3_add(camera->focal_point, offset);
}

void navigate_zoom(Camera *camera, Vec3 pivot, double factor) {
    camera->position = vec3_lerp(pivot, camera->position, factor);
    camera->focal_point = vec3_lerp(pivot, camera->focal_point, factor);
}

void navigate_focus(Camera *camera, Vec3 point) {
    Vec3 forward = camera_axes(camera).forward;
    double depth = vec3_dot(vec3_sub(point, camera->position), forward);
    // Only the orthographic and angular projections show points that are not in front of the eye.
    if (depth <= 0) depth = camera_distance(camera);
    camera->focal_point = point;
    camera->position = vec3_add_scaled(point, forward, -depth);
}
