// The edges that a person sees as such, around a place in the picture: sharp ones, those of holes and of CAD
// faces, lines, and the outlines of sections.
#pragma once

#include "render/frame/frame_def.h"
#include "viewport/probe/triangles.h"

// Each edge is listed from both of its ends, in the order of `from`, so that those which meet lie together.
typedef struct {
    Vec3 from, to;
    uint32_t instance, primitive; // the latter among the features' own
    int cut;                      // whose outline it is, from 1; 0 for none
} FeatureEdge;

// Start from {0}.
typedef struct {
    ProbedPrimitive *primitives;
    FeatureEdge *edges;
    size_t primitive_count, primitive_capacity, edge_count, edge_capacity;
} Features;

typedef struct {
    const Snapshot *snapshot;
    const View *view;
    const Section *cuts;
    int cut_count;
    double x, y, reach; // in pixels
    size_t most_primitives;
    bool takes_all_edges; // as when they are all drawn
} FeatureSearch;

// False if there are too many primitives there, or no memory.
bool features_find(Features *features, const FeatureSearch *search);
void features_release(Features *features);

// Sets `count` to that of the edges which start at a point of the instance, and returns the first.
const FeatureEdge *features_at(const Features *features, uint32_t instance, Vec3 point, size_t *count);

typedef struct {
    Vec3 centre, normal;
    double radius; // 0 if it is no circle
} Circle;

// The circle whose vertices the edge and its neighbours lie on. `is_traced`, for each edge, gains those.
Circle features_circle(const Features *features, const FeatureEdge *edge, bool *is_traced);
