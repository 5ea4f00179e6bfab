// What passes between a load and the event thread while the load is under way: likenesses of the model one
// way, and where the user is looking the other.
#pragma once

#include "base/lock.h"
#include "paging/paging.h"
#include "scene/camera.h"
#include <stdbool.h>

typedef struct Model Model;

// Zeroed, it passes nothing.
typedef struct {
    Lock *lock; // over the rest
    Model *latest;
    Camera camera;
    bool has_camera;
} Preview;

// Before the load starts. Without the memory for it, there is no preview.
void preview_init(Preview *preview);
void preview_release(Preview *preview);

// For the model's own load. Its `show` is NULL if there is no preview.
Onlooker preview_onlooker(Model *model);

// A model to show in the meantime; NULL if there is no new one.
Model *preview_take(Preview *preview);
void preview_set_camera(Preview *preview, const Camera *camera);
