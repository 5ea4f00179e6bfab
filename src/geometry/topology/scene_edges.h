// What scene_edges.c finds, for scene_winding.c to go on from.
#pragma once

#include "geometry/topology/mesh_edges.h"

// An edge at which an instance's surface ends.
typedef struct {
    FaultyEdge edge; // from its lesser end
    uint32_t instance, triangle;
    bool runs_back; // against the triangle's winding as it is placed
} Rim;

typedef struct {
    const Scene *scene;
    Pool *pool;
    const Progress *progress;
    MeshEdges *of_mesh;
    bool *examined;
    Rim *rims;        // NULL if they are not to be matched
    size_t rim_count; // once they are matched, only the pairs that join two surfaces are left
    bool has_mismatch;
    size_t max_edges, capacity;
    EdgeReport *report;
} EdgeSearch;

// These return false when out of memory or cancelled.
bool edge_search_list(EdgeSearch *search, const Instance *instance, MeshEdge edge);
bool edge_search_mend_winding(EdgeSearch *search);
