// A second buffer for the clusters of a mesh that deforms.
#pragma once

#include "geometry/clusters/cluster.h"

// Copies a mesh that has no detail levels. Fails when out of memory, and then leaves nothing to release.
bool cluster_mesh_copy(ClusterMesh *copy, const ClusterMesh *mesh);
