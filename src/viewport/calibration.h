// Cameras as computer vision states them, in OpenCV's axes: x right, y down and z forward, with the centre of
// the top left pixel at (0, 0). Matrices go row by row.
#pragma once

#include "viewport/frame_request.h"

typedef struct {
    double pose[16];      // from the camera to the scene
    double intrinsics[9]; // in an orthographic view the focal lengths are pixels for each unit of length
} Calibration;

Calibration calibration_of(const FrameRequest *request);

// Puts the camera at a rigid pose. Its focal point comes as deep as the middle of `bounds`.
void calibration_set_pose(Camera *camera, const double pose[16], Bounds bounds);
// From fx, fy, cx and cy. The camera must be in its place.
void calibration_set_lens(FrameRequest *request, const double lens[4]);
