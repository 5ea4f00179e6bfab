// A tumbling cube of twelve lines.
#pragma once

#include "scene/scene.h"

// Fills an empty scene.
bool cube_build(Scene *scene, Error *error);
