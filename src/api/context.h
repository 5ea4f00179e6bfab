// What lies behind swoop.h's context.
#pragma once

#include "api/swoop.h"
#include "settings/shot.h"

struct swoop_context {
    Pool *pool;
    Renderer *renderer;
    Settings settings;
    char *paths[OPTION_COUNT]; // the copies that the settings point to
    Scene *scene;              // NULL until a model is opened, as is the stage
    Stage *stage;
    Error error;

    // The renderer's own picture, which is kept from one frame to the next.
    Pixel *pixels;
    float *depth;
    size_t pixel_capacity, depth_capacity;
};

// Makes the context's error fit to show. Returns false.
bool context_fail(swoop_context *context);
bool context_require_model(swoop_context *context);
