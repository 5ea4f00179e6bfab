#include "scene/camera.h"

CameraAxes camera_axes(const Camera *camera) {
    Vec3 forward = vec3_normalize(vec3_sub(camera->focal_point, camera->position));
    if (vec3_length(forward) == 0) forward = (Vec3){0, 0, -1};
    Vec3 right = vec3_cross(forward, vec3_normalize(camera->view_up));
    if (vec3_length(right) < 1e-9)
        right = vec3_cross(forward, fabs(forward.y) < 0.9 ? (Vec3){0, 1, 0} : (Vec3){0, 0, forward.y});
    right = vec3_normalize(right);
    return (CameraAxes){.right = right, .up = vec3_cross(right, forward), .forward = forward};
}

Camera camera_turned(const Camera *camera, double angle) {
    Camera turned = *camera;
    Vec3 offset = vec3_sub(camera->position, camera->focal_point);
    turned.position =
        vec3_add(camera->focal_point, vec3_rotate(offset, vec3_normalize(camera->view_up), angle));
    return turned;
}
