// Points and boxes in one small vector each, for the inner loops of building. The fourth lane is spare.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef float Float4 __attribute__((vector_size(16)));
typedef int32_t Int4 __attribute__((vector_size(16)));

static inline Float4 float4_all(float x) { return (Float4){x, x, x, x}; }

static inline Float4 float4_from_xyz(const float p[3]) {
    typedef double Double2 __attribute__((vector_size(16)));
    double xy; // one load for both
    memcpy(&xy, p, sizeof xy);
    return __builtin_shufflevector((Float4)(Double2){xy, 0}, (Float4){p[2], 0, 0, 0}, 0, 1, 4, 5);
}

static inline Float4 float4_load(const void *four_floats) {
    Float4 v;
    memcpy(&v, four_floats, sizeof v);
    return v;
}

// Both give `b` where either is NaN.
#ifdef __SSE__
static inline Float4 float4_min(Float4 a, Float4 b) { return __builtin_ia32_minps(a, b); }
static inline Float4 float4_max(Float4 a, Float4 b) { return __builtin_ia32_maxps(a, b); }
#else
static inline Float4 float4_min(Float4 a, Float4 b) {
    return (Float4)(((a < b) & (Int4)a) | (~(a < b) & (Int4)b));
}
static inline Float4 float4_max(Float4 a, Float4 b) {
    return (Float4)(((a > b) & (Int4)a) | (~(a > b) & (Int4)b));
}
#endif

// Whether a comparison holds in every lane.
static inline bool int4_all(Int4 holds) {
#ifdef __SSE__
    return __builtin_ia32_movmskps((Float4)holds) == 15;
#else
    return holds[0] & holds[1] & holds[2] & holds[3];
#endif
}

static inline float float_min(float a, float b) { return a < b ? a : b; }
static inline float float_max(float a, float b) { return a > b ? a : b; }

static inline float float4_dot(Float4 a, Float4 b) {
    Float4 product = a * b;
    return product[0] + product[1] + product[2];
}
static inline Float4 float4_cross(Float4 a, Float4 b) {
    Float4 turned =
        a * __builtin_shufflevector(b, b, 1, 2, 0, 3) - __builtin_shufflevector(a, a, 1, 2, 0, 3) * b;
    return __builtin_shufflevector(turned, turned, 1, 2, 0, 3);
}
static inline float float4_length(Float4 v) { return sqrtf(float4_dot(v, v)); }
static inline float float4_largest(Float4 v) { return float_max(float_max(v[0], v[1]), v[2]); }
static inline int float4_largest_axis(Float4 v) {
    return v[0] >= v[1] && v[0] >= v[2] ? 0 : v[1] >= v[2] ? 1 : 2;
}
static inline bool float4_is_finite(Float4 v) { return float4_dot(v, float4_all(0)) == 0; }

// Zero for a vector without a direction.
static inline Float4 float4_normalize(Float4 v) {
    float quick = float4_dot(v, v);
    if (quick > 1e-30F && quick < INFINITY) return v / sqrtf(quick);
    // No square of a float overflows a double.
    double square = (double)v[0] * v[0] + (double)v[1] * v[1] + (double)v[2] * v[2];
    return square > 1e-76 && square < INFINITY ? v * (float)(1 / sqrt(square)) : float4_all(0);
}

static inline Float4 float4_sqrt(Float4 v) {
    return (Float4){sqrtf(v[0]), sqrtf(v[1]), sqrtf(v[2]), sqrtf(v[3])};
}

static inline void float4_transpose(Float4 rows[4]) {
    Float4 a = __builtin_shufflevector(rows[0], rows[1], 0, 4, 1, 5),
           b = __builtin_shufflevector(rows[0], rows[1], 2, 6, 3, 7);
    Float4 c = __builtin_shufflevector(rows[2], rows[3], 0, 4, 1, 5),
           d = __builtin_shufflevector(rows[2], rows[3], 2, 6, 3, 7);
    rows[0] = __builtin_shufflevector(a, c, 0, 1, 4, 5);
    rows[1] = __builtin_shufflevector(a, c, 2, 3, 6, 7);
    rows[2] = __builtin_shufflevector(b, d, 0, 1, 4, 5);
    rows[3] = __builtin_shufflevector(b, d, 2, 3, 6, 7);
}

typedef struct {
    Float4 min, max;
} Box;

static inline Box box_empty(void) { return (Box){float4_all(INFINITY), float4_all(-INFINITY)}; }
static inline Box box_union(Box a, Box b) {
    return (Box){float4_min(b.min, a.min), float4_max(b.max, a.max)};
}
static inline Box box_include(Box box, Float4 p) { return box_union(box, (Box){p, p}); }
static inline Float4 box_centre(Box box) { return box.min * 0.5F + box.max * 0.5F; }
static inline Float4 box_size(Box box) { return box.max - box.min; }
