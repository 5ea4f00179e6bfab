// Moving a scene's vertices by a field of displacements.
#pragma once

#include "scene/scene.h"

static inline bool warp_suits(const Field *field) {
    return field->domain == FIELD_ON_POINTS && (field->components == 2 || field->components == 3);
}

// Meshes that lack the field stay as they are. Fails when out of memory.
bool warp_scene(Scene *scene, const char *name, double scale, Pool *pool, Error *error);
// Whether some mesh has it, as a vector on its points.
bool warp_check(const Scene *scene, const char *name, Error *error);
