// Cutting primitives in view space at the near plane and the guard band. Few need it, so it is plain C.
#pragma once

#include "render/tile/lens.h"

enum { CLIP_MAX_CORNERS = 12 };

// Returns the number of corners of what remains, a convex polygon. Triangles that share an edge cut it at
// the same point.
int clip_triangle(const Lens *lens, const float a[3], const float b[3], const float c[3],
                  ScreenPoint polygon[CLIP_MAX_CORNERS]);

// Returns false if nothing remains.
bool clip_line(const Lens *lens, const float a[3], const float b[3], ScreenPoint ends[2]);
