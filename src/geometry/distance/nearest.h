// The nearest place on a scene to any point.
#pragma once

#include "scene/scene.h"

typedef struct NearestTree NearestTree;

// Copies the triangles that are shown or, if there are none, the vertices. NULL on failure.
NearestTree *nearest_tree_create(const Scene *scene, Pool *pool, Error *error);
void nearest_tree_destroy(NearestTree *tree);

bool nearest_tree_is_signed(const NearestTree *tree);

// Beside triangles it is negative behind the nearest face. `hint` starts as 0, and speeds up the next search
// near the same place.
double nearest_tree_distance(const NearestTree *tree, Vec3 point, size_t *hint);
