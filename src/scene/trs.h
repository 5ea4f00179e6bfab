// A transform kept as translation, rotation and scale, which can each be interpolated.
#pragma once

#include "base/vec.h"

typedef struct {
    double x, y, z, w;
} Quaternion;

// Scales first, then rotates, then translates.
typedef struct {
    Vec3 translation;
    Quaternion rotation; // of any length; zero means no rotation
    Vec3 scale;
} Trs;

static inline Trs trs_identity(void) { return (Trs){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}; }

Affine trs_to_affine(const Trs *trs);
// Drops any shear. A mirror becomes a negative scale along x.
Trs trs_from_affine(const Affine *a);

// Turns at a steady rate, the shorter way round, from `a` at t = 0 to `b` at t = 1. Both have unit length.
Quaternion quaternion_slerp(Quaternion a, Quaternion b, double t);
