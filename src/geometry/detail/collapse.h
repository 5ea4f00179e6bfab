// What it costs to remove one vertex by sliding it into a neighbour.
#pragma once

#include "geometry/welding/chunk.h"

enum { RING_MAX = 16, RING_MAX_WITNESSES = 32 };

// The triangles that surround a site, in order. Triangle i has the site, neighbour i and neighbour i + 1, and
// `vertices[i]` are its corners in that order. The arrays repeat once, so that any turn is a plain run.
typedef struct {
    int count;
    uint16_t sites[2 * RING_MAX]; // of the neighbours
    uint16_t vertices[2 * RING_MAX][3];
    uint16_t triangles[2 * RING_MAX];

    // Vertices removed earlier from these triangles. The new surface is measured against them too.
    uint16_t witnesses[RING_MAX_WITNESSES];
    int witness_count;

    // The rest is set by ring_measure(). The neighbours, in a frame at the site whose z is the surface's
    // normal.
    float x[2 * RING_MAX], y[2 * RING_MAX], z[2 * RING_MAX];
    Float4 witness_places[RING_MAX_WITNESSES];
    float radius;
    bool is_plain;           // no attribute jumps anywhere in it. If one does, the witnesses are not heard
    uint32_t seams;          // bit i: attributes jump across the edge to neighbour i
    float promise[RING_MAX]; // a quick guess at each neighbour's cost; infinite if it is ruled out
} Ring;

// False if the site must stay: the ring folds over itself, or charts of a texture meet there.
bool ring_measure(Ring *ring, const MeshChunk *chunk);

// How far the surface would be from where it is, and from the witnesses, if the site slid into neighbour
// `target`; infinity if a triangle would flip. A change in colour, normal or texture counts as a distance
// too. `homes` gets the turn of the new triangle under each witness, and then of the one under the site.
float ring_collapse_error(const Ring *ring, const MeshChunk *chunk, int target,
                          uint8_t homes[RING_MAX_WITNESSES + 1]);

// The vertex that replaces the site in the triangle `turn` places after the target's.
uint16_t ring_replacement(const Ring *ring, int target, int turn);
