// Frames whose pages do not fit in memory together. A tile then borrows each page when its walk reaches it,
// and the picture is the same. Shading needs what the pixels show, so pages stay until the tile is done. But
// one tile may look at a billion points, and from time to time it copies the few that it shows, and gives
// back their pages.
#pragma once

#include "render/tile/tile.h"

// A node whose one child is the box of a draw that `is_borrowed`, and the widest of its points.
void loans_describe(const Tile *tile, const Draw *draw, ClusterNode *node, float *max_spacing);
// NULL on failure, which is noted in tile->loans. Ids that were handed out before stay valid only in
// tile->ids.
const ClusterMesh *loans_take(Tile *tile, const Draw *draw);
// Gives everything back, once nothing more is wanted of the tile's slots.
void loans_return(Tile *tile);
