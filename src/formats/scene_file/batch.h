// Gathers the polygons or lines of many shapes into one mesh, since one large mesh draws faster than many
// small ones.
#pragma once

#include "scene/scene.h"
#include "scene/solid.h"

typedef enum { BATCH_LIT, BATCH_UNLIT, BATCH_LINES, BATCH_COUNT } BatchKind;

// Starts zeroed.
typedef struct {
    Mesh mesh;
    Vec3 origin;
    Bounds bounds;
    size_t position_capacity, normal_capacity, colour_capacity, index_capacity, edge_capacity;
} Batch;

// These return false when out of memory.
bool batch_add_polygon(Batch *batch, const Facet *facet, const Affine *transform, Pixel colour);
bool batch_add_line(Batch *batch, const Vec3 *points, size_t count, const Affine *transform, Pixel colour);

// Moves the mesh into the scene, as a model of its own.
bool batch_finish(Batch *batch, BatchKind kind, Scene *scene, Error *error);
