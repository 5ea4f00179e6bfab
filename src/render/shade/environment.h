// Making an environment from a panorama.
#pragma once

#include "base/pool.h"
#include "render/frame/surroundings.h"

// These fill a zeroed environment, which the caller releases even on failure.

// `light` has linear red, green and blue for each pixel, from the top row.
bool environment_from_light(Environment *environment, const float *light, int width, int height, Pool *pool,
                            Error *error);
// From an ordinary picture, which it takes over.
bool environment_from_picture(Environment *environment, Texture *picture, Pool *pool, Error *error);
// A clear day over grey ground.
bool environment_of_daylight(Environment *environment, Pool *pool, Error *error);

void environment_release(Environment *environment);
