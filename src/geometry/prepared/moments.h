// The moments of a clip at which to look, so that a framing holds all of it.
#pragma once

#include "scene/scene.h"

enum { MOMENTS_EVEN = 8, MOMENTS_MAX_PEAKS = 64 };

typedef struct {
    double seconds[MOMENTS_EVEN + 1 + MOMENTS_MAX_PEAKS];
    size_t count;
} Moments;

// Even steps from the start to the very end, and the largest of the peaks that fall between those.
Moments moments_of_clip(const Scene *scene, size_t clip);
