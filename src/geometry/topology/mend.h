// Which triangles of a solid face into it, for a section to know where it is inside.
#pragma once

#include "base/error.h"
#include "base/pool.h"
#include "base/progress.h"
#include "geometry/clusters/cluster.h"

// Sets `turned` if the mesh is closed, but not all of it is wound alike. Fails when out of memory or
// cancelled.
bool cluster_mesh_mend_winding(ClusterMesh *clusters, Pool *pool, const Progress *progress, Error *error);
