// A vector of space in each lane.
#pragma once

#include "render/simd/simd.h"

typedef struct {
    Floats x, y, z;
} Vectors;

INLINE Vectors vectors_of(const float v[3]) {
    return (Vectors){floats_of(v[0]), floats_of(v[1]), floats_of(v[2])};
}
INLINE Vectors vectors_from_quads(Quads q) { return (Vectors){q.x, q.y, q.z}; }
INLINE Vectors vectors_add(Vectors a, Vectors b) { return (Vectors){a.x + b.x, a.y + b.y, a.z + b.z}; }
INLINE Vectors vectors_sub(Vectors a, Vectors b) { return (Vectors){a.x - b.x, a.y - b.y, a.z - b.z}; }
INLINE Vectors vectors_scale(Vectors v, Floats k) { return (Vectors){v.x * k, v.y * k, v.z * k}; }
INLINE Vectors vectors_add_scaled(Vectors a, Vectors b, Floats k) {
    return vectors_add(a, vectors_scale(b, k));
}
INLINE Vectors vectors_abs(Vectors v) { return (Vectors){floats_abs(v.x), floats_abs(v.y), floats_abs(v.z)}; }
INLINE Vectors vectors_flip(Vectors v, Floats sign) {
    return (Vectors){floats_flip(v.x, sign), floats_flip(v.y, sign), floats_flip(v.z, sign)};
}
INLINE Floats vectors_dot(Vectors a, Vectors b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
// With the same vector in every lane.
INLINE Floats vectors_along(Vectors a, const float b[3]) { return a.x * b[0] + a.y * b[1] + a.z * b[2]; }
INLINE Vectors vectors_cross(Vectors a, Vectors b) {
    return (Vectors){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
// Never zero, so that it can be divided by.
INLINE Floats vectors_length(Vectors v) {
    return floats_sqrt(floats_max(vectors_dot(v, v), floats_of(1e-36F)));
}
// The zero vector stays zero.
INLINE Vectors vectors_normalize(Vectors v) { return vectors_scale(v, 1.0F / vectors_length(v)); }
INLINE Vectors vectors_transform(const float matrix[3][3], Vectors v) {
    return (Vectors){vectors_along(v, matrix[0]), vectors_along(v, matrix[1]), vectors_along(v, matrix[2])};
}
