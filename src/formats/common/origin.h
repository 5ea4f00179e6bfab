// Survey coordinates run to millions and still mean centimetres, which a float cannot hold. So a reader
// takes doubles, subtracts an origin near the model, and only then narrows them.
#pragma once

#include "scene/scene.h"

// Several points are asked, since the first may be a stray one at zero.
typedef struct {
    Vec3 points[31];
    size_t count;
} OriginSamples;

// Ignores a point that is not finite. Returns whether more are wanted.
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
