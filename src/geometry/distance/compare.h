// How far each vertex of a scene lies from another model.
#pragma once

#include "base/progress.h"
#include "geometry/distance/nearest.h"

#define DISTANCE_FIELD "distance"

// Gives each mesh the field DISTANCE_FIELD. Those that move or are placed twice have no one distance, and get
// a warning instead.
bool compare_add_distances(Scene *scene, const NearestTree *tree, Pool *pool, Progress *progress,
                           Error *error);

// Sets scene->comparison from those fields.
bool compare_summarise(Scene *scene, bool is_signed, Error *error);
