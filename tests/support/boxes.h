// The model that the viewer's tests look at.
#pragma once

#include "base/vec.h"

// 2 x 4 x 6 around the origin: its area is 88 and its volume 48.
#define TEST_BOX ((Bounds){{-1, -2, -3}, {1, 2, 3}})

// Writes a scratch OBJ file and returns its path. With five sides, the one that faces +z is missing.
const char *scratch_box(const char *name, Bounds box, int sides);
