// --camera-path: a flight through views that the window has printed.
#pragma once

#include "base/error.h"
#include "scene/camera.h"

#include <stddef.h>

typedef struct {
    Camera *views; // to free()
    size_t count, capacity;
} CameraPath;

// Each line that has --camera-position and --camera-focal-point is a view; its other flags are passed over.
// Free the views even on failure.
bool camera_path_read(CameraPath *path, const char *file_name, Error *error);

// `share` goes from 0 at the first view to 1 at the last.
Camera camera_path_at(const CameraPath *path, double share);
