// How wide points must be drawn for the surface that they sample to look closed.
#pragma once

#include "render/clusters/cluster.h"
#include "render/clusters/scratch.h"

// Sets the spacing of neighbouring clusters of points. It is 0 where there are too few points to form a
// surface.
void spacing_estimate(Cluster *clusters, int count, Scratch scratch);
