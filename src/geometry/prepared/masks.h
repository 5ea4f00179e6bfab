// Gives masked materials textures whose smaller levels keep the mask's coverage.
#pragma once

#include "scene/scene.h"

// Materials that share a texture and a cutoff share its mask. A texture that is then unused is let go.
bool masks_prepare(Scene *scene, Pool *pool, Error *error);
