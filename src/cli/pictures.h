// Drawing one scene into files: a still, a sequence, a turntable or a benchmark's last frame.
#pragma once

#include "cli/batch.h"

// `opened` are the batch's settings with the scene's own files, and `name` fills in {model}. It takes over
// the scene, and reports its own failures.
Status pictures_make(Batch *batch, const Settings *opened, Scene *scene, const char *name,
                     double load_seconds);
