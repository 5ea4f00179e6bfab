// Makes the surroundings that a frame request asks for.
#pragma once

#include "base/stamp.h"
#include "render/renderer.h"

typedef struct {
    const char *hdri_path; // NULL for the built-in daylight
    bool hdri_ambient, hdri_skybox, ground_shadow;
} SceneryRequest;

// Zeroed at first. It keeps an environment for as long as the same file is asked for.
typedef struct {
    Environment environment;
    bool has_environment;
    Stamp stamp; // of its file
    GroundShadow shadow;
} Scenery;

// Sets the frame's surroundings, which last until the next call.
bool scenery_provide(Scenery *scenery, const SceneryRequest *request, Renderer *renderer,
                     const Snapshot *snapshot, Pool *pool, FrameDef *frame, Error *error);
void scenery_release(Scenery *scenery);
