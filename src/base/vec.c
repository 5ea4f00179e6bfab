#include "base/vec.h"

Vec3 vec3_rotate(Vec3 v, Vec3 axis, double angle) {
    Vec3 along = vec3_scale(axis, vec3_dot(axis, v));
    Vec3 turned =
        vec3_add_scaled(vec3_scale(vec3_sub(v, along), cos(angle)), vec3_cross(axis, v), sin(angle));
    return vec3_add(along, turned);
}

Affine affine_from_columns(Vec3 x, Vec3 y, Vec3 z, Vec3 origin) {
    return (Affine){{{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}}};
}

Affine affine_rotation(Vec3 axis, double angle) {
    return affine_from_columns(vec3_rotate((Vec3){1, 0, 0}, axis, angle),
                               vec3_rotate((Vec3){0, 1, 0}, axis, angle),
                               vec3_rotate((Vec3){0, 0, 1}, axis, angle), (Vec3){0, 0, 0});
}

Affine affine_multiply(const Affine *outer, const Affine *inner) {
    return affine_from_columns(
        affine_direction(outer, affine_column(inner, 0)), affine_direction(outer, affine_column(inner, 1)),
        affine_direction(outer, affine_column(inner, 2)), affine_point(outer, affine_column(inner, 3)));
}

double affine_determinant(const Affine *a) {
    return vec3_dot(affine_row(a, 0), vec3_cross(affine_row(a, 1), affine_row(a, 2)));
}

// The inverse's transpose is the matrix of cofactors over the determinant, of which only the sign matters.
Affine affine_for_normals(const Affine *a) {
    Vec3 x = affine_column(a, 0), y = affine_column(a, 1), z = affine_column(a, 2);
    double sign = affine_determinant(a) < 0 ? -1 : 1;
    return affine_from_columns(vec3_scale(vec3_cross(y, z), sign), vec3_scale(vec3_cross(z, x), sign),
                               vec3_scale(vec3_cross(x, y), sign), (Vec3){0, 0, 0});
}

bool affine_invert(const Affine *a, Affine *inverse) {
    double scale = 1 / affine_determinant(a);
    if (!isfinite(scale)) return false;
    Vec3 x = affine_row(a, 0), y = affine_row(a, 1), z = affine_row(a, 2);
    Affine linear =
        affine_from_columns(vec3_scale(vec3_cross(y, z), scale), vec3_scale(vec3_cross(z, x), scale),
                            vec3_scale(vec3_cross(x, y), scale), (Vec3){0, 0, 0});
    Affine back = affine_translation(vec3_scale(affine_column(a, 3), -1));
    *inverse = affine_multiply(&linear, &back);
    return true;
}

Bounds bounds_transform(Bounds b, const Affine *a) {
    if (bounds_is_empty(b)) return b;
    Bounds moved = bounds_empty();
    for (int corner = 0; corner < 8; corner++)
        moved = bounds_include(moved, affine_point(a, bounds_corner(b, corner)));
    return moved;
}

// Gershgorin's bound on the largest singular value.
double affine_largest_stretch(const Affine *a) {
    double largest = 0;
    for (int i = 0; i < 3; i++) {
        double sum = 0;
        for (int j = 0; j < 3; j++) sum += fabs(vec3_dot(affine_column(a, i), affine_column(a, j)));
        if (sum > largest) largest = sum;
    }
    return sqrt(largest);
}
