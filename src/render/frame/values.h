// What a place on a primitive has of its mesh's fields.
#pragma once

#include "geometry/prepared/snapshot.h"

// Those of a mesh's first fields. Of a vector, its length.
typedef struct {
    double values[64];
} PickedValues;

// The corners of a cluster's primitive, in the scene. Those that a line or a point lacks repeat its last.
void values_corners(const Instance *instance, const Cluster *cluster, int primitive, Vec3 corners[3]);

// They are interpolated as the colours are. Labels are the nearest corner's.
PickedValues values_at(const Snapshot *snapshot, uint32_t instance, const Cluster *cluster, int primitive,
                       Vec3 place);
// The same at one of the cluster's vertices.
PickedValues values_of_vertex(const SnapshotMesh *mesh, const Cluster *cluster, int vertex);
