// Traces the rays of ambient occlusion and shadows from the pixels of a light map.
#pragma once

#include "render/frame/frame.h"

// After this many pixels across or down, the directions of the shadow rays repeat.
enum { KEY_PERIOD = 4 };

// Fills in the losses. Returns the same period for the ambient rays: longer if there is time for fewer.
int light_gather(LightMap *map, const Frame *frame, Pool *pool);
