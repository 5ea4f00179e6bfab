// Smoothing groups by crease angle: the ring of triangles around one position is divided at its sharp edges
// into groups, and each group shares a normal.
#pragma once

#include "base/float4.h"
#include "geometry/common/scratch.h"

// Faces within 21 degrees of their mean are smooth without a closer look. A 45 degree chamfer is not.
#define GENTLE_COSINE 0.9336F

typedef struct {
    Float4 face;            // the unit normal or zero, with the corner's weight in the spare lane
    uint32_t neighbours[2]; // hashes of the triangle's next and previous positions
    uint32_t group, normal; // the results: the first corner of its group, and the packed normal
} RingCorner;

static inline size_t creases_scratch_bytes(size_t count) { return 512 + 96 * count; }

// How many edges between faces are of each kind.
typedef struct {
    int level, bent, creased;
} EdgeBends;

void creases_count_bends(const RingCorner *corners, uint32_t count, EdgeBends *bends, Scratch scratch);

// Near its creases, a machined surface has many level edges, and a scanned or sculpted one has bent ones.
static inline bool bends_are_organic(EdgeBends bends) {
    return bends.bent > 3 * bends.level && bends.bent > bends.creased;
}

// Smooths across faces that are wound the other way, but keeps each normal on its own face's front. On an
// `organic` surface only folds stay sharp, and the rims of perfectly flat parts. Returns whether the faces
// form a closed, consistently wound sheet.
bool creases_smooth_ring(RingCorner *corners, uint32_t count, bool organic, Scratch scratch);
