// Going through the real primitives of a paged mesh, a page at a time.
#pragma once

#include "geometry/pages/page_tree.h"

// Places are in the mesh's coordinates.
typedef struct {
    bool (*enters)(void *context, Bounds box, PageName name);          // NULL to enter every node
    void (*visit)(void *context, const ClusterMesh *page, Vec3 shift); // NULL to load no page
    void *context;
    Progress *progress;
    double tolerance; // a page that lacks no larger detail will do for all beneath it
} PagedWalk;

// Fails only if a page cannot be loaded, or it is cancelled.
bool paged_walk(const Paged *paged, const PagedWalk *walk, Error *error);

static inline Vec3 cluster_vertex(const Cluster *cluster, int vertex) {
    const float *x = cluster_column(cluster, COLUMN_X), *y = cluster_column(cluster, COLUMN_Y),
                *z = cluster_column(cluster, COLUMN_Z);
    return (Vec3){x[vertex], y[vertex], z[vertex]};
}
