// Laying out the build plate: each item of the build, down through its components, becomes instances.
#pragma once

#include "formats/3mf/slicer.h"
#include "formats/3mf/surface.h"

// A few objects that each hold the next twice would otherwise place billions.
enum { PLATE_MAX_DEPTH = 64, PLATE_MAX_PLACEMENTS = 1 << 20 };

// `models` has one for each entry of the package; those that the root refers to have been read.
bool plate_build(Model *const *models, size_t root, const Slicer *slicer, Surfaces *surfaces, Error *error);
