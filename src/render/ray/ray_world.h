// A snapshot's triangles as one renderer traces them: a world of instances that place the meshes' chunks, in
// coordinates that suit the view. When objects move only this small tree over the instances is made again.
#pragma once

#include "geometry/prepared/shared.h"
#include "render/frame/view.h"

// Embree is undefined for a ray that starts beyond 1.8e18, even if only in an instance's coordinates. So rays
// and instances keep within RAY_WORLD_REACH of the world's origin, and instances within this scale either
// way.
#define RAY_WORLD_REACH 1e9F
#define RAY_SCALE_LIMIT 1e8

// One chunk of one of the snapshot's instances. Its index is the instance id of Embree's hits.
typedef struct {
    const RayChunk *chunk;
    const Material *material;
    uint32_t instance;
    bool shown;
    // As Embree has them.
    RTCGeometry geometry;
    RTCScene placed;
    uint32_t revision; // of the chunk
    float transform[3][4];
} RayPlacement;

// Zeroed, it is empty.
typedef struct RayWorld {
    Catalogue *catalogue; // a reference to the models that it places
    const Embree *embree;
    RTCScene scene;
    RayPlacement *placements;
    size_t placement_count;
    // From view space to the world's coordinates, which start near the focal point so that floats are enough
    // for survey data. A length of 1 there is `unit` in the scene; `turn` leaves lengths alone.
    float turn[3][3], eye[3];
    double unit;
} RayWorld;

// Brings it up to date with the snapshot, which must have its rays, for a frame with this view.
bool ray_world_update(RayWorld *rays, const Snapshot *snapshot, const View *view, Error *error);
// Leaves it empty.
void ray_world_release(RayWorld *rays);
