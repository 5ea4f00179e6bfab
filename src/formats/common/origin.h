// Survey coordinates run to millions and still mean centimetres, which a float cannot hold. So a reader
// takes doubles, subtracts an origin near the model, and only then narrows them.
#pragma once

#include "scene/scene.h"

// An even choice among the points that it is offered, since the first may be strays. Starts zeroed.
typedef struct {
    Vec3 points[128], last;
    size_t count, offered;
    int halvings; // it keeps one point in two to this power
} OriginSamples;

// Ignores a point that is not finite, that repeats the last, or that is zero: scanners write those for no
// return. Returns whether a reader that can only go on from the start of its file should do so.
bool origin_sample(OriginSamples *samples, Vec3 point);
// Zero for a model that floats can hold as it is.
Vec3 origin_choose(const OriginSamples *samples);

// Stores `point` relative to `origin`. If it is finite, `exact` grows to hold it, also relative to `origin`.
static inline void origin_narrow(Vec3 point, Vec3 origin, float position[3], Bounds *exact) {
    Vec3 offset = vec3_sub(point, origin);
    vec3_to_floats(offset, position);
    if (position[0] * 0 + position[1] * 0 + position[2] * 0 == 0) *exact = bounds_include(*exact, offset);
}

// The same in place for `count` positions that the file holds as floats. Returns their `exact` box.
Bounds origin_shift(float *positions, size_t count, Vec3 origin);

// Sets the bounds of a mesh that may not use all its vertices, with the precision of `exact` on each side
// that the two boxes share.
void origin_set_bounds(Mesh *mesh, Bounds exact, Pool *pool);

// Warns if the mesh, whose bounds are set, has fine detail so far from its origin that floats coarsen it.
void origin_warn_of_rounding(const Mesh *mesh, Scene *scene);
