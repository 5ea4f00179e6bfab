// The landscape that swoop starts with: a square grid whose heights travel as a sine wave.
#pragma once

#include "scene/scene.h"

enum { WAVE_MIN_POINTS = 2, WAVE_DEFAULT_POINTS = 50, WAVE_MAX_POINTS = 2048 };

// Fills an empty scene. Vertex `row * points + column` is that many steps along -z and along +x.
bool wave_build(Scene *scene, int points, Pool *pool, Error *error);
