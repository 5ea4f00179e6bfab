// Counts of a scene's points: by class, and by the area that they cover.
#pragma once

#include "scene/scene.h"

enum { CENSUS_CLASSES = 256 };

// Of the finite points of the clouds that are shown. It needs the meshes' arrays.
typedef struct {
    uint64_t classes[CENSUS_CLASSES]; // by the field "classification"
    // Points for each unit of area, seen from above. Lakes, gaps and empty corners do not count as area. 0 if
    // there is no telling.
    double density;
} Census;

bool census_take(const Scene *scene, Census *census, Error *error);
