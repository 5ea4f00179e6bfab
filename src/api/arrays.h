// A caller's arrays as a scene.
#pragma once

#include "api/swoop.h"
#include "scene/scene.h"

// NULL if they are unsound, or when out of memory.
Scene *arrays_to_scene(const swoop_mesh *given, Pool *pool, Error *error);
