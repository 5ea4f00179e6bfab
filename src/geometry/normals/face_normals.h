// The planes of a chunk's triangles, and how much each counts towards the normals at its corners.
#pragma once

#include "geometry/welding/chunk.h"

// Sets `chunk->faces`: a unit normal, or zero, with the plane's distance from the origin in the spare lane.
// Also measures each triangle's longest edge: `typical_edge` is their root mean square.
// `weights` may be NULL, or else has room for three more than the triangles. A triangle's three weights add
// up to twice its area.
void face_normals_find(MeshChunk *chunk, Float4 *weights);
