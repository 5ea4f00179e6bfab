// How wide points must be drawn for the surface that they sample to look closed.
#pragma once

#include "geometry/clusters/cluster.h"

// No points are drawn wider than this many times the typical spacing, which still closes a surface that has
// 64 times fewer points than most.
enum { SPACING_MOST_OVER_TYPICAL = 8 };

// 0 where there are too few points to form a surface.
float spacing_estimate(const Cluster *cluster);

// Narrows the points of clusters that are far sparser than most: they are strays, not a surface.
void spacing_limit_strays(ClusterSet *set);
