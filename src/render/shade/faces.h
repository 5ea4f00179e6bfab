// What varies across a cluster's triangles, as planes that give its value for any ray.
//
// With n = e1 x e2, the ray d meets the triangle p + a * e1 + b * e2 where
//
//     a = d . (e2 x p) / d . n        b = d . (p x e1) / d . n
//
// So any value that is linear on the triangle is d . plane / d . n for some plane. That
// is correct in perspective by construction, holds for every projection, and asks nothing of the engine but
// the triangle's id. A normal does not even need the division, since it is normalized anyway.
#pragma once

#include "render/shade/surfaces.h"

// Each array is indexed by primitive, and holds only those that are seen.
typedef struct {
    Row total[CLUSTER_MAX_PRIMITIVES];     // n, turned so that d . n > 0; the last value is > 0 from behind
    Row normal[3][CLUSTER_MAX_PRIMITIVES]; // their last values are n again, which spares a lookup
    Row uvs[MESH_UV_SETS][2][CLUSTER_MAX_PRIMITIVES]; // the last value of u, over (d . n)^2, is the span
    Row colour[4][CLUSTER_MAX_PRIMITIVES];            // or in the first, the position on a ramp
    Row edges[3][CLUSTER_MAX_PRIMITIVES]; // on the line drawn for it, (d . plane)^2 is below the last value
    Row tangents[2][CLUSTER_MAX_PRIMITIVES]; // vectors, not planes
} Faces;

// Fills in what the queue needs, for the primitives in these runs.
void KERNEL(faces_prepare)(Faces *faces, const Surfaces *surfaces, const Cluster *cluster, RunLists lists);
