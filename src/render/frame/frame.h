// What all tiles of one frame share. Nothing in it changes while they are drawn.
#pragma once

#include "render/frame/draw_list.h"
#include "render/frame/picture.h"

// How much of the surroundings and of the key light reaches what each pixel sees.
typedef struct LightMap LightMap;
typedef struct RayWorld RayWorld;

typedef struct {
    const FrameDef *def;
    const Snapshot *snapshot;
    const DrawList *draws;
    View view;
    Engine engine;
    Picture picture;
    const RayWorld *rays; // NULL unless the frame traces rays

    const Ramp *ramps; // [RampKind]; only their colours count

    float per_focal_distance;
    float sun[3]; // for SHADING_SUN: the unit vector towards it, in view space
    bool has_section;
    float section[4]; // in view space: what has section . (p, 1) > 0 is removed

    // Whether a pixel can mix several surfaces, or miss the nearest. If not, tiles take a shorter way.
    bool layered;
    bool needs_ranks;          // which draw each pixel shows is asked for, as part ids or by a pick
    const LightMap *light_map; // NULL without ambient occlusion and shadows
} Frame;

// Leaves `layered` and the light map to the caller, who has yet to fill the draw list.
Frame frame_create(const Snapshot *snapshot, const FrameDef *def, const DrawList *draws, Picture picture);
