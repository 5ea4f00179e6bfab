// Filters, and the cuts of points. An engine is shown a copy of each cluster in which the unwanted primitives
// cannot be drawn, so none of them needs to know of this, and a changed filter rebuilds nothing.
#pragma once

#include "render/walk/walk.h"

// Calls the visitor, unless nothing is left. For a draw that `is_sieved`.
void KERNEL(sieve_visit)(Tile *tile, uint32_t rank, const Cluster *cluster, ClusterVisitor *visit,
                         void *context);

// A cut in the coordinates of a draw's mesh.
static inline Section cut_in_mesh(const Frame *frame, const Draw *draw, Section cut) {
    return section_before(cut, &frame->snapshot->instances[draw->instance].transform);
}
