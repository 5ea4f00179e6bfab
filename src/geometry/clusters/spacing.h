// How wide points must be drawn for the surface that they sample to look closed.
#pragma once

#include "geometry/clusters/cluster.h"

// 0 where there are too few points to form a surface.
float spacing_estimate(const Cluster *cluster);

// Narrows the points of clusters that are far sparser than most: they are strays, not a surface.
void spacing_limit_strays(ClusterSet *set);
