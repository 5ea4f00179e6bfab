#include "viewport/calibration.h"

#include "render/frame/frame.h"

#include <math.h>

Calibration calibration_of(const FrameRequest *request) {
    const FrameDef *frame = &request->frame;
    View view =
        view_create(&frame->camera, frame->look.projection, request->width, request->height, bounds_empty());
    Calibration calibration = {.pose[15] = 1,
                               .intrinsics = {view.scale / (1 + frame->lens.narrowing), 0,
                                              view.centre[0] + frame->lens.shift[0] - 0.5, 0, view.scale,
                                              view.centre[1] + frame->lens.shift[1] - 0.5, 0, 0, 1}};
    for (int i = 0; i < 12; i++) calibration.pose[i] = view.to_scene.m[i / 4][i % 4];
    return calibration;
}

void calibration_set_pose(Camera *camera, const double pose[16], Bounds bounds) {
    Vec3 eye = {pose[3], pose[7], pose[11]}, forward = {pose[2], pose[6], pose[10]};
    double depth =
        fmax(vec3_dot(vec3_sub(bounds_centre(bounds), eye), forward), 0.1 * bounds_diagonal(bounds));
    camera->position = eye;
    camera->focal_point = vec3_add_scaled(eye, forward, isnormal(depth) ? depth : 1);
    camera->view_up = (Vec3){-pose[1], -pose[5], -pose[9]};
}

void calibration_set_lens(FrameRequest *request, const double lens[4]) {
    FrameDef *frame = &request->frame;
    if (frame->look.projection == PROJECTION_ANGULAR) return;
    double focal_length =
        lens[1] * (frame->look.projection == PROJECTION_ORTHOGRAPHIC ? camera_distance(&frame->camera) : 1);
    frame->camera.view_angle = 2 * atan(request->height / (2 * focal_length)) * 180 / PI;
    frame->lens = (LensShape){{lens[2] + 0.5 - request->width / 2.0, lens[3] + 0.5 - request->height / 2.0},
                              lens[1] / lens[0] - 1};
}
