// Exact figures about a scene, and the faults of a surface that matter to people who print it.
#pragma once

#include "base/progress.h"
#include "scene/scene.h"

// Of the instances that are shown, as posed, in the scene's coordinates, and without any exaggeration.
typedef struct {
    uint64_t triangles, lines;
    uint64_t points; // of point primitives; the finite ones
    Bounds bounds;   // tight; empty if nothing is finite
    double area;
    double volume; // enclosed; it means little unless the surface is closed and consistently wound
} Measures;

// Needs the meshes' arrays, as does everything here.
Measures measure_scene(const Scene *scene, Pool *pool);
// Completes those with the surfaces that lie in pages, which must all be loaded in turn.
bool measure_add_pages(const Scene *scene, Measures *measures, Progress *progress, Error *error);

// Vertices at the same position count as one, and open meshes whose rims meet exactly as one surface.
// Triangles with a repeated or non-finite corner are ignored.
typedef enum {
    EDGE_BOUNDARY,     // of a hole: only one triangle has it
    EDGE_NON_MANIFOLD, // more than two triangles have it
    EDGE_FLIPPED       // of a triangle that is wound against its neighbours
} EdgeFault;

typedef struct {
    Vec3 from, to; // in the scene's coordinates
    EdgeFault fault;
} FaultyEdge;

typedef struct {
    uint64_t boundary_count, non_manifold_count; // all of them, even past `max_edges`
    bool watertight;                             // there are triangles, and neither of those
    uint64_t flipped_count; // the fewest triangles that must be turned for all neighbours to agree
    double mended_volume;   // with those turned, if there are any
    FaultyEdge *edges;      // to free()
    size_t edge_count;
} EdgeReport;

// Lists at most `max_edges`, which may be 0. Fails only when out of memory or cancelled.
bool measure_edges(const Scene *scene, size_t max_edges, Pool *pool, const Progress *progress,
                   EdgeReport *report, Error *error);
