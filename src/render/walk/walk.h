// Finds the clusters that can appear in a tile. No pass sorts geometry into tiles beforehand: each tile walks
// the trees itself, so the whole frame is parallel and its work grows only with what is visible.
#pragma once

#include "render/simd/simd.h"
#include "render/tile/tile.h"

typedef void ClusterVisitor(Tile *tile, uint32_t rank, const Cluster *cluster, void *context);

// Visits them roughly from front to back, in an order that depends only on the frame. It leaves out what
// lies outside the tile, what faces away, and what lies behind all that tile->nearness holds by then.
// `passes` chooses among the draws; see DrawPass.
void KERNEL(walk_tile)(Tile *tile, unsigned passes, ClusterVisitor *visit, void *context);

// The same for the angular projection, whose tiles have no flat sides. The tile's rays lie within `radius` of
// the direction `middle`.
void KERNEL(walk_cone)(Tile *tile, unsigned passes, const float middle[3], float radius,
                       ClusterVisitor *visit, void *context);
