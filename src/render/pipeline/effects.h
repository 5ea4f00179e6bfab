// The passes that make a frame's light map, each across the whole pool.
#pragma once

#include "render/pipeline/kernels.h"

typedef struct {
    Pool *pool;
    const Kernels *kernels;
    Worker *const *workers; // one for each thread of the pool
} Crew;

bool effects_are_wanted(const Frame *frame);
// To light_map_destroy(). NULL when out of memory, and unfinished if the frame is cancelled.
LightMap *effects_make_light_map(const Crew *crew, const Frame *frame);

// One of those passes. Fails when out of memory.
bool effects_cast_shadows(const Crew *crew, const Frame *frame, LightMap *receivers);
