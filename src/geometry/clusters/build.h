// Making and keeping a ClusterMesh. No result depends on the number of threads.
#pragma once

#include "base/error.h"
#include "base/pool.h"
#include "base/progress.h"
#include "geometry/clusters/cluster.h"

typedef struct {
    Pool *pool;
    Progress *progress; // advanced by the mesh's primitive count in all
    // Free the mesh's arrays, apart from its fields, as soon as they have been used, unless it deforms.
    // Otherwise it is not changed.
    bool release_source;
} ClusterBuildDef;

// Where the mesh has no usable normals, gentle bends become smooth and creases stay sharp. On failure
// nothing is left to release.
bool cluster_mesh_build(ClusterMesh *clusters, Mesh *mesh, const ClusterBuildDef *def, Error *error);
void cluster_mesh_release(ClusterMesh *clusters);

// Takes the vertices of a mesh that has deformed, and refits the tree.
void cluster_mesh_refit(ClusterMesh *clusters, const Mesh *mesh, Pool *pool);

// Gives back the full clusters' positions and indices as a new mesh, for tools that work after the source
// has been released. Vertices on the clusters' borders are repeated.
bool cluster_mesh_extract(const ClusterMesh *clusters, Mesh *mesh, Error *error);
