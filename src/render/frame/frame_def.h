// What a frame is asked to show, and what it reports.
#pragma once

#include "base/progress.h"
#include "scene/camera.h"
#include "scene/look.h"

// Removes everything with normal . p > offset, and fills the cut through solids. A zero normal cuts nothing.
typedef struct {
    Vec3 normal;
    double offset;
} Section;

// Apart from the camera and the look, zero means the default throughout.
typedef struct {
    Camera camera;
    Look look;
    Colour colour;    // replaces every material's base colour, unless its alpha is 0
    float point_size; // in pixels; by default wide enough for surfaces to look closed
    Section section;
    bool auto_detail;  // draw coarser geometry where it differs by less than a pixel
    bool anti_aliased; // many samples in each pixel, instead of one at its centre
    bool ambient_occlusion, shadows;
    bool keeps_insides; // draw the far side of closed meshes too, as a shadow map needs
    bool no_culling;    // draw hidden clusters too; it changes only the time, and tests check that
    Progress *progress; // cancelling it abandons the frame within milliseconds
} FrameDef;

typedef enum {
    FRAME_STEP_SERIAL,     // all that runs on one thread
    FRAME_STEP_GEOMETRY,   // refitting deformed meshes and placing instances
    FRAME_STEP_VISIBILITY, // the engine
    FRAME_STEP_SHADING,    // with writing the picture
    FRAME_STEP_EFFECTS,    // ambient occlusion, shadows and eye-dome lighting
    FRAME_STEP_COUNT
} FrameStep;

extern const char *const frame_step_names[FRAME_STEP_COUNT];

typedef struct {
    double seconds[FRAME_STEP_COUNT]; // of wall time; they add up to the frame's
    uint64_t clusters, primitives;    // that passed culling, counted again in each tile and sample
} FrameStats;
