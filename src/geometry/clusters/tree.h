// The tree of boxes and cones over a set of clusters.
#pragma once

#include "base/float4.h"
#include "base/pool.h"
#include "geometry/clusters/cluster.h"

// What one lane of a node says.
typedef struct {
    Box box;
    Float4 cone; // the axis, and the sine in the spare lane
} Hull;

#define HULL_NO_CONE ((Float4){0, 0, 0, NODE_NO_CONE})

// Builds the nodes, with parents before their children, and puts the clusters in the tree's order.
// `hulls` is for each cluster. If `origins` is not NULL, it gets each cluster's former index.
bool tree_build(ClusterSet *set, const Hull *hulls, uint32_t *origins, Pool *pool);

Box cluster_box(const Cluster *cluster);
Box node_box(const ClusterNode *node, int lane);
void node_set_box(ClusterNode *node, int lane, Box box);

// The cone around `axis` that reaches every direction whose cosine with it is at least `cosine`.
Float4 cone_from_cosine(Float4 axis, float cosine);

typedef struct {
    Float4 centre;
    uint32_t index;
} TreeItem;

// Reorders the items so that the first `cut` lie on the low side of a plane across their longest axis.
void tree_cut(TreeItem *items, size_t count, size_t cut);
