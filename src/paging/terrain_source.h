// A grid of heights under a quadtree.
#pragma once

#include "paging/source.h"

// Overflow.take_grid. It reads the heights at once, since the reader needs their range.
bool terrain_source_take(Paging *paging, const GridStream *stream, GridPages *pages, Error *error);

// Makes the tree, once the grid has been placed and joined to its neighbours. If that comes later, call it
// again.
bool terrain_source_complete(SourceMesh *mesh, Error *error);
