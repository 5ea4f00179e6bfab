// Where the viewer stands, in the file's own coordinates.
#pragma once

#include "base/vec.h"

typedef struct {
    Vec3 position, focal_point;
    Vec3 view_up;      // need not be square to the line of sight
    double view_angle; // vertical, in degrees. An orthographic view shows as much at the focal point's depth
} Camera;

// Unit vectors, square to each other.
typedef struct {
    Vec3 right, up, forward;
} CameraAxes;

// Gives some valid axes even if view_up lies along the line of sight.
CameraAxes camera_axes(const Camera *camera);

static inline double camera_distance(const Camera *camera) {
    return vec3_distance(camera->position, camera->focal_point);
}

// Takes the eye around the focal point, about the view-up vector, by an angle in radians.
Camera camera_turned(const Camera *camera, double angle);

static inline bool camera_equals(const Camera *a, const Camera *b) {
    return vec3_distance(a->position, b->position) == 0 &&
           vec3_distance(a->focal_point, b->focal_point) == 0 && vec3_distance(a->view_up, b->view_up) == 0 &&
           a->view_angle == b->view_angle;
}
