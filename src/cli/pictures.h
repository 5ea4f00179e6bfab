// Drawing one scene into files: a still, a sequence, a turntable or a benchmark's last frame.
#pragma once

#include "cli/studio.h"

// `name` fills in {model}. The scene gives up its arrays, and is fit only to be destroyed afterwards.
// Reports its own failures.
Status pictures_make(Studio *studio, Scene *scene, const char *name, double load_seconds);
