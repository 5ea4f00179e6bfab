// Going through a snapshot's primitives by their place, for tools that need the geometry itself.
#pragma once

#include "base/vec.h"
#include "geometry/clusters/cluster.h"
#include "geometry/prepared/snapshot.h"
#include "render/frame/view.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t instance;
    const Cluster *cluster;
    int index;
    Vec3 corners[3]; // in the scene
} ProbedPrimitive;

typedef struct {
    bool (*enters)(void *context, Bounds box, const Affine *to_scene);
    bool (*visit)(void *context, const ProbedPrimitive *primitive); // false to stop
    void *context;
} Probe;

// Triangles and lines that are shown, but none that lie in pages. Returns false if it was stopped.
bool probe_primitives(const Snapshot *snapshot, const Probe *probe);

// How far along the ray it meets the triangle, in lengths of its direction. Infinite if it does not.
double probe_meet(Ray ray, const Vec3 corners[3]);

// The way through a part's wall, square to a face at `place`, which is moved exactly onto it. `normal` points
// out of it. False if it is open.
bool probe_wall(const Snapshot *snapshot, uint32_t part, Vec3 *place, Vec3 normal, Vec3 *far_side);
