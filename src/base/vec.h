// Points, transforms and boxes in double precision, which survey coordinates need. Only vertex data, kept
// near its own origin, and the kernels that read it use floats.
#pragma once

#include <math.h>
#include <stdbool.h>

#define PI 3.14159265358979323846

static inline double radians(double angle) { return angle * (PI / 180); }
static inline double degrees(double angle) { return angle * (180 / PI); }
static inline double clamp(double x, double low, double high) { return x < low ? low : x > high ? high : x; }
static inline int int_min(int a, int b) { return a < b ? a : b; }
static inline int int_max(int a, int b) { return a > b ? a : b; }

typedef struct {
    double x, y, z;
} Vec3;

static inline Vec3 vec3_from_floats(const float v[3]) { return (Vec3){v[0], v[1], v[2]}; }
static inline void vec3_to_floats(Vec3 v, float out[3]) {
    out[0] = (float)v.x;
    out[1] = (float)v.y;
    out[2] = (float)v.z;
}
static inline Vec3 vec3_add(Vec3 a, Vec3 b) { return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline Vec3 vec3_sub(Vec3 a, Vec3 b) { return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline Vec3 vec3_scale(Vec3 v, double k) { return (Vec3){v.x * k, v.y * k, v.z * k}; }
static inline Vec3 vec3_add_scaled(Vec3 a, Vec3 b, double k) { return vec3_add(a, vec3_scale(b, k)); }
static inline Vec3 vec3_lerp(Vec3 a, Vec3 b, double t) { return vec3_add_scaled(a, vec3_sub(b, a), t); }
static inline double vec3_dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline double vec3_length(Vec3 v) { return sqrt(vec3_dot(v, v)); }
static inline double vec3_distance(Vec3 a, Vec3 b) { return vec3_length(vec3_sub(a, b)); }
static inline bool vec3_is_finite(Vec3 v) { return isfinite(v.x) && isfinite(v.y) && isfinite(v.z); }
// The zero vector stays zero.
static inline Vec3 vec3_normalize(Vec3 v) {
    double length = vec3_length(v);
    return length > 0 ? (Vec3){v.x / length, v.y / length, v.z / length} : v;
}
// Axes are numbered 0, 1 and 2.
static inline Vec3 vec3_axis(int axis, double length) {
    return (Vec3){axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0};
}
static inline int vec3_nearest_axis(Vec3 v) {
    return fabs(v.x) > fabs(v.y) && fabs(v.x) > fabs(v.z) ? 0 : fabs(v.y) > fabs(v.z) ? 1 : 2;
}
// Anticlockwise as seen from the tip of `axis`, a unit vector; `angle` is in radians.
Vec3 vec3_rotate(Vec3 v, Vec3 axis, double angle);

// p' = m[.][0..2] * p + m[.][3]
typedef struct {
    double m[3][4];
} Affine;

static inline Affine affine_translation(Vec3 t) {
    return (Affine){{{1, 0, 0, t.x}, {0, 1, 0, t.y}, {0, 0, 1, t.z}}};
}
static inline Affine affine_scaling(Vec3 s) {
    return (Affine){{{s.x, 0, 0, 0}, {0, s.y, 0, 0}, {0, 0, s.z, 0}}};
}
static inline Affine affine_identity(void) { return affine_translation((Vec3){0, 0, 0}); }
static inline Vec3 affine_row(const Affine *a, int row) {
    return (Vec3){a->m[row][0], a->m[row][1], a->m[row][2]};
}
static inline Vec3 affine_column(const Affine *a, int column) {
    return (Vec3){a->m[0][column], a->m[1][column], a->m[2][column]};
}
static inline Vec3 affine_direction(const Affine *a, Vec3 v) {
    return (Vec3){vec3_dot(affine_row(a, 0), v), vec3_dot(affine_row(a, 1), v),
                  vec3_dot(affine_row(a, 2), v)};
}
static inline Vec3 affine_point(const Affine *a, Vec3 p) {
    return vec3_add(affine_direction(a, p), affine_column(a, 3));
}
// The transform that takes the axes to x, y and z, and the origin to `origin`.
Affine affine_from_columns(Vec3 x, Vec3 y, Vec3 z, Vec3 origin);
Affine affine_rotation(Vec3 axis, double angle);
// Applies `inner` first.
Affine affine_multiply(const Affine *outer, const Affine *inner);
// Negative for a mirror.
double affine_determinant(const Affine *a);
double affine_largest_stretch(const Affine *a); // no vector is stretched by more
// Takes normals along with `a`, up to a positive factor, even if `a` flattens space.
Affine affine_for_normals(const Affine *a);
// False if `a` flattens space.
bool affine_invert(const Affine *a, Affine *inverse);

typedef struct {
    Vec3 min, max;
} Bounds;

static inline Bounds bounds_empty(void) {
    return (Bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}
static inline bool bounds_is_empty(Bounds b) { return !(b.min.x <= b.max.x); }
static inline Bounds bounds_union(Bounds a, Bounds b) {
    return (Bounds){{a.min.x < b.min.x ? a.min.x : b.min.x, a.min.y < b.min.y ? a.min.y : b.min.y,
                     a.min.z < b.min.z ? a.min.z : b.min.z},
                    {a.max.x > b.max.x ? a.max.x : b.max.x, a.max.y > b.max.y ? a.max.y : b.max.y,
                     a.max.z > b.max.z ? a.max.z : b.max.z}};
}
static inline Bounds bounds_intersection(Bounds a, Bounds b) {
    Bounds both = {{fmax(a.min.x, b.min.x), fmax(a.min.y, b.min.y), fmax(a.min.z, b.min.z)},
                   {fmin(a.max.x, b.max.x), fmin(a.max.y, b.max.y), fmin(a.max.z, b.max.z)}};
    return both.min.x <= both.max.x && both.min.y <= both.max.y && both.min.z <= both.max.z ? both
                                                                                            : bounds_empty();
}

// From a point to the nearest of the box.
static inline double bounds_distance(Bounds b, Vec3 p) {
    return vec3_distance(
        p, (Vec3){clamp(p.x, b.min.x, b.max.x), clamp(p.y, b.min.y, b.max.y), clamp(p.z, b.min.z, b.max.z)});
}

static inline Bounds bounds_widened(Bounds b, double margin) {
    return (Bounds){vec3_sub(b.min, (Vec3){margin, margin, margin}),
                    vec3_add(b.max, (Vec3){margin, margin, margin})};
}

static inline bool bounds_hold(Bounds b, Vec3 p) {
    return p.x >= b.min.x && p.x <= b.max.x && p.y >= b.min.y && p.y <= b.max.y && p.z >= b.min.z &&
           p.z <= b.max.z;
}

static inline Bounds bounds_include(Bounds b, Vec3 p) { return bounds_union(b, (Bounds){p, p}); }
static inline Vec3 bounds_centre(Bounds b) { return vec3_scale(vec3_add(b.min, b.max), 0.5); }
static inline Vec3 bounds_size(Bounds b) { return vec3_sub(b.max, b.min); }
static inline double bounds_diagonal(Bounds b) {
    return bounds_is_empty(b) ? 0 : vec3_length(bounds_size(b));
}
// Bits 0, 1 and 2 of `corner` choose the high end of x, y and z.
static inline Vec3 bounds_corner(Bounds b, int corner) {
    return (Vec3){corner & 1 ? b.max.x : b.min.x, corner & 2 ? b.max.y : b.min.y,
                  corner & 4 ? b.max.z : b.min.z};
}
// The box around the transformed box.
Bounds bounds_transform(Bounds b, const Affine *a);

// For qsort().
static inline int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}
