// A patch is a piece of a mesh whose triangles are joined by ordinary edges. They lie on two sides, by
// whether they are wound as the patch's first one is. Mending the winding turns one of the two.
#pragma once

#include "geometry/topology/mesh_edges.h"

typedef struct {
    uint64_t count;
    double volume;    // of the cones from the origin to the triangles
    Vec3 area_vector; // with which the cones' apex can be moved
} PatchSide;

typedef struct {
    uint32_t *sides_of; // for each triangle, an index into `sides`
    PatchSide *sides;   // two for each patch
    size_t count;       // of patches
} Patches;

// Returns false when out of memory or cancelled. Release them even so.
bool patches_find(const Mesh *mesh, Pool *pool, const Progress *progress, Patches *patches);
void patches_release(Patches *patches);

// Which of two sides, 0 or 1, is to be turned: the one with fewer triangles, or else the one that faces in.
static inline int patch_side_to_turn(const PatchSide sides[2]) {
    return sides[0].count != sides[1].count ? sides[1].count < sides[0].count
                                            : sides[1].volume < sides[0].volume;
}
