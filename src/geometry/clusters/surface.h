// What follows from how triangles join: the normals that a mesh lacks, and whether it is closed.
//
// A patch settles every position that its own triangles surround. The rest lie on its seam, and are settled
// once all the patches are known, so the result does not show where the mesh was cut.
#pragma once

#include "base/pool.h"
#include "geometry/clusters/patch.h"
#include "geometry/clusters/star.h"

// A normal that waits for the seams is this flag and the index of a corner in its patch's Seam.
#define NORMAL_PENDING 0x80000000U

typedef struct {
    uint64_t position; // its hash
    uint16_t first_corner, corner_count;
    uint16_t piece;
} SeamSite;

// A piece is a connected part of a patch. The arrays are one allocation, which `corners` points to.
typedef struct {
    StarCorner *corners;
    SeamSite *sites;
    double *volumes; // each piece's share of its shell's volume, times six
    int site_count, piece_count;
    bool organic; // see star_solve()
    bool tangled; // somewhere, the surface is not a simple sheet
} Seam;

// Finds the patch's faces and replaces its zero normals, repeating vertices along creases. Welding is over
// afterwards. False when out of memory.
// Without `tests_closure`, the mesh will count as open.
bool surface_smooth_patch(Patch *patch, Seam *seam, bool tests_closure, Scratch scratch);

// Sets the normal of every corner of the seams, and finds ClusterMesh.closed_winding. False when out of
// memory.
bool surface_join_seams(Seam *seams, size_t count, Pool *pool, int *closed_winding);

static inline void seam_release(Seam *seam) {
    free(seam->corners);
    *seam = (Seam){0};
}
