// The triangles around one position, divided by creases into fans that each share a normal.
#pragma once

#include "render/clusters/float4.h"
#include "render/clusters/scratch.h"

// Faces that meet at more than 38 degrees form a crease: a prism of ten sides looks round, one of nine not.
#define CREASE_COSINE 0.788F
// Faces within 21 degrees of their mean are smooth without a closer look. A 45 degree chamfer is not.
#define GENTLE_COSINE 0.9336F

typedef struct {
    Float4 face;            // the unit normal or zero, with the corner's weight in the spare lane
    uint32_t neighbours[2]; // hashes of the triangle's next and previous positions
    uint32_t fan, normal;   // the results: the first corner of its fan, and the packed normal
} StarCorner;

static inline size_t star_scratch_bytes(size_t count) { return 512 + 96 * count; }

// Smooths across faces that are wound the other way, but keeps each normal on its own face's front. Returns
// whether the faces form one closed, consistently wound ring.
bool star_solve(StarCorner *corners, uint32_t count, Scratch scratch);
