// What lies around the models: an environment that lights them or shows behind them, and their shadow on the
// ground.
#pragma once

#include "base/vec.h"
#include "scene/texture.h"

enum { GLOSS_WIDTH = 512, GLOSS_HEIGHT = 256, GLOSS_LEVELS = 6 };

// Panoramas in latitude and longitude. Their axes are x to the right, y down and z towards their middle.
typedef struct {
    Texture sky; // in display values
    // GLOSS_LEVELS of them, one under another: what a surface reflects as its roughness goes from 0 to 1. The
    // last is also what a matt surface scatters. A channel t, from 0 to 1, stands for the light knee t t / (1
    // - t t).
    Texture gloss;
    float knee;
    Vec3 sun;         // towards the brightest part, which casts the shadows
    float directness; // the share of the light that a shadow takes from a surface that faces it
} Environment;

typedef struct {
    Texture darkness;  // in its alpha
    Affine from_scene; // to its u and v, and the height above the ground
} GroundShadow;

// Any of them may be NULL.
typedef struct {
    const Environment *light, *backdrop;
    const GroundShadow *shadow;
} Surroundings;
