#include "scene/trs.h"

static double quaternion_dot(Quaternion a, Quaternion b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

Affine trs_to_affine(const Trs *trs) {
    Quaternion q = trs->rotation;
    double norm = quaternion_dot(q, q), k = norm > 0 ? 2 / norm : 0;
    Vec3 x = {1 - k * (q.y * q.y + q.z * q.z), k * (q.x * q.y + q.z * q.w), k * (q.x * q.z - q.y * q.w)};
    Vec3 y = {k * (q.x * q.y - q.z * q.w), 1 - k * (q.x * q.x + q.z * q.z), k * (q.y * q.z + q.x * q.w)};
    Vec3 z = {k * (q.x * q.z + q.y * q.w), k * (q.y * q.z - q.x * q.w), 1 - k * (q.x * q.x + q.y * q.y)};
    return affine_from_columns(vec3_scale(x, trs->scale.x), vec3_scale(y, trs->scale.y),
                               vec3_scale(z, trs->scale.z), trs->translation);
}

// Sums and differences of a rotation matrix's elements give the quaternion four times over, each time
// multiplied by one of its own components. The one with the largest factor is the most precise.
static Quaternion quaternion_from_axes(Vec3 x, Vec3 y, Vec3 z) {
    Quaternion best = {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z};
    const Quaternion others[] = {{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                                 {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                 {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x}};
    for (int i = 0; i < 3; i++)
        if (quaternion_dot(others[i], others[i]) > quaternion_dot(best, best)) best = others[i];
    double length = sqrt(quaternion_dot(best, best));
    return (Quaternion){best.x / length, best.y / length, best.z / length, best.w / length};
}

Trs trs_from_affine(const Affine *a) {
    double mirror = affine_determinant(a) < 0 ? -1 : 1;
    Vec3 x = vec3_scale(affine_column(a, 0), mirror), y = affine_column(a, 1), z = affine_column(a, 2);
    return (Trs){affine_column(a, 3),
                 quaternion_from_axes(vec3_normalize(x), vec3_normalize(y), vec3_normalize(z)),
                 {mirror * vec3_length(x), vec3_length(y), vec3_length(z)}};
}

Quaternion quaternion_slerp(Quaternion a, Quaternion b, double t) {
    double cosine = quaternion_dot(a, b), of_a = 1 - t, of_b = t;
    if (fabs(cosine) < 1 - 1e-9) { // otherwise the arc is as good as straight, and its sine is nearly zero
        double angle = acos(fabs(cosine));
        of_a = sin(of_a * angle) / sin(angle);
        of_b = sin(of_b * angle) / sin(angle);
    }
    if (cosine < 0) of_b = -of_b; // b and -b are the same rotation
    return (Quaternion){of_a * a.x + of_b * b.x, of_a * a.y + of_b * b.y, of_a * a.z + of_b * b.z,
                        of_a * a.w + of_b * b.w};
}
