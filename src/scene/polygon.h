// Cutting a polygon into triangles that cover it exactly, whether it is convex or not.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Readers refuse larger polygons, since the time for the worst of them grows with the square.
enum { POLYGON_MAX_CORNERS = 1 << 15 };

// The polygon's `count` corners, at least 3, are the vertices `corners` of `positions` (x y z each). Always
// writes count - 2 triangles, wound as the polygon is: three numbers each in `triangles`, which are places
// in `corners` (so that data for each corner can follow), and one byte each in `hidden_edges`, as in Mesh.
// A polygon that is bent or crosses itself gets a plausible cover. Returns false when out of memory.
bool polygon_triangulate(const float *positions, const uint32_t *corners, size_t count, uint32_t *triangles,
                         uint8_t *hidden_edges);
