// Drawing one scene into files: a still, a sequence, a turntable or a benchmark's last frame.
#pragma once

#include "cli/batch.h"

// `name` fills in {model}. The scene gives up its arrays, and is fit only to be destroyed afterwards.
// Reports its own failures.
// It takes over the scene.
Status pictures_make(Batch *batch, Scene *scene, const char *name, double load_seconds);
