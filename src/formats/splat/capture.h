// What every reader of splats ends with: putting neighbours side by side, and packing them.
#pragma once

#include "formats/reader.h"
#include "scene/splats.h"

#include <math.h>

typedef struct {
    size_t count;
    int degree;
    // From any thread, in any order, and more than once. `gaussian` starts zeroed.
    void (*fetch)(const void *context, size_t index, Gaussian *gaussian);
    const void *context;
} Capture;

// Makes `mesh` a cloud of the splats' centres, which has the splats too. Release it even on failure.
bool capture_to_mesh(const Capture *capture, const LoadDef *def, Mesh *mesh, Error *error);
// Adds that as a model. Trainers have y point down, as a camera's does, so that is the scene's `up`.
bool capture_add(const Capture *capture, const InputFile *input, Scene *scene, Error *error);

// The highest degree for which so many harmonics, not counting the constant one, are enough.
static inline int capture_degree(size_t harmonics) {
    return (harmonics >= 3) + (harmonics >= 8) + (harmonics >= 15);
}
static inline float capture_opacity(double logit) { return (float)(1 / (1 + exp(-logit))); }
// The weight of the constant harmonic that gives this channel.
static inline float capture_weight(double channel) { return (float)((channel - 0.5) / HARMONIC_ZERO); }
// Completes a unit quaternion from the three components that are not its largest, which is positive.
void capture_complete_turn(const float others[3], int largest, float turn[4]);
