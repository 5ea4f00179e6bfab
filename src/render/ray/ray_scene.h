// A stage's triangles as Embree holds them: pieces of meshes, built once, and a world of instances that place
// those. When objects move only the small tree over the instances is made again.
#pragma once

#include "render/frame/view.h"
#include "render/ray/piece.h"
#include "render/stage.h"

// Embree is undefined for a ray that starts beyond 1.8e18, even if only in an instance's coordinates. So rays
// and instances keep within RAY_WORLD_REACH of the world's origin, and instances within this scale either
// way.
#define RAY_WORLD_REACH 1e9F
#define RAY_SCALE_LIMIT 1e8

// One piece of one of the scene's instances. Its index is the instance id of Embree's hits.
typedef struct {
    const Piece *piece;
    uint32_t instance;
    RTCGeometry geometry;
    float transform[3][4]; // as Embree has it
    bool shown;
} RayPlacement;

struct RayScene {
    RTCDevice device;
    bool has_wide_packets;
    PieceList pieces;
    size_t *first_piece; // for each mesh, and one more

    RTCScene world; // NULL until the first frame
    RayPlacement *placements;
    size_t placement_count;
    // From view space to the world's coordinates, which start near the focal point so that floats are enough
    // for survey data. A length of 1 there is `unit` in the scene; `turn` leaves lengths alone.
    float turn[3][3], eye[3];
    double unit;
};

// Builds what never changes, and reads nothing that posing or drawing the stage writes.
RayScene *ray_scene_create(const Stage *stage, Pool *pool, Progress *progress, Error *error);
void ray_scene_destroy(RayScene *rays);

// Brings it up to date with the stage's pose, for a frame with this view.
bool ray_scene_update(RayScene *rays, const Stage *stage, const View *view, Pool *pool, Progress *progress,
                      Error *error);
