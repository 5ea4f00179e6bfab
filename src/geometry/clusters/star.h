// The triangles around one position, divided by creases into fans that each share a normal.
#pragma once

#include "geometry/clusters/float4.h"
#include "geometry/clusters/scratch.h"

// Faces within 21 degrees of their mean are smooth without a closer look. A 45 degree chamfer is not.
#define GENTLE_COSINE 0.9336F

typedef struct {
    Float4 face;            // the unit normal or zero, with the corner's weight in the spare lane
    uint32_t neighbours[2]; // hashes of the triangle's next and previous positions
    uint32_t fan, normal;   // the results: the first corner of its fan, and the packed normal
} StarCorner;

static inline size_t star_scratch_bytes(size_t count) { return 512 + 96 * count; }

// How many edges between faces are of each kind.
typedef struct {
    int level, bent, creased;
} StarBends;

void star_count_bends(const StarCorner *corners, uint32_t count, StarBends *bends, Scratch scratch);

// Near its creases, a machined surface has many level edges, and a scanned or sculpted one has bent ones.
static inline bool star_bends_are_organic(StarBends bends) {
    return bends.bent > 3 * bends.level && bends.bent > bends.creased;
}

// Smooths across faces that are wound the other way, but keeps each normal on its own face's front. On an
// `organic` surface only folds stay sharp, and the rims of perfectly flat parts. Returns whether the faces
// form a closed, consistently wound sheet.
bool star_solve(StarCorner *corners, uint32_t count, bool organic, Scratch scratch);
