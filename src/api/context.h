// What lies behind swoop.h's context.
#pragma once

#include "api/swoop.h"
#include "viewport/viewport.h"

struct swoop_context {
    Pool *pool;
    Viewport *viewport;
    Settings settings;
    char *paths[OPTION_COUNT]; // the copies that the settings point to
    PreparedScene *prepared;   // NULL until a model is opened
    Error error;
    char *figures; // the last that were asked for

    // The viewport's picture, which is kept from one frame to the next.
    Pixel *pixels;
    size_t pixel_capacity;
};

// Makes the context's error fit to show. Returns false.
bool context_fail(swoop_context *context);
bool context_require_model(swoop_context *context);
// Makes them fit to show.
void context_clean_warnings(Scene *scene);
// Copies a struct that starts with its size, from a caller that may know fewer of its fields, or more.
bool context_take_struct(void *own, size_t size, const void *given, size_t least_size, const char *name,
                         Error *error);
