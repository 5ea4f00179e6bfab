#include "formats/common/origin.h"

#include "base/memory.h"
#include "scene/mesh_bounds.h"

#include <float.h>

// Below this a float resolves a ten-thousandth of a unit, and a two-thousandth of so small a model.
static const double far_distance = 1024, far_in_model_sizes = 4096;

bool origin_sample(OriginSamples *samples, Vec3 point) {
    enum { ENOUGH = 1024 };
    if (vec3_is_finite(point) && vec3_length(point) > 0 && vec3_distance(point, samples->last) > 0) {
        samples->last = point;
        if (samples->offered++ % ((size_t)1 << samples->halvings) == 0)
            samples->points[samples->count++] = point;
    }
    if (samples->count == COUNT_OF(samples->points)) {
        samples->count /= 2;
        samples->halvings++;
        for (size_t i = 0; i < samples->count; i++) samples->points[i] = samples->points[2 * i];
    }
    return samples->offered < ENOUGH;
}

static double choose_on_axis(const OriginSamples *samples, Vec3 axis, double size) {
    double values[COUNT_OF(samples->points)];
    for (size_t i = 0; i < samples->count; i++) values[i] = vec3_dot(samples->points[i], axis);
    qsort(values, samples->count, sizeof *values, compare_doubles);
    double median = values[samples->count / 2];
    if (fabs(median) >= far_distance) return round(median);
    return size > 0 && fabs(median) > far_in_model_sizes * size ? median : 0;
}

Vec3 origin_choose(const OriginSamples *samples) {
    if (samples->count == 0) return (Vec3){0, 0, 0};
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < samples->count; i++) bounds = bounds_include(bounds, samples->points[i]);
    double size = bounds_diagonal(bounds);
    return (Vec3){choose_on_axis(samples, (Vec3){1, 0, 0}, size),
                  choose_on_axis(samples, (Vec3){0, 1, 0}, size),
                  choose_on_axis(samples, (Vec3){0, 0, 1}, size)};
}

Bounds origin_shift(float *positions, size_t count, Vec3 origin) {
    if (vec3_length(origin) == 0)
        return mesh_measure_bounds(
            &(Mesh){.kind = PRIMITIVE_POINTS, .primitive_count = count, .positions = positions}, NULL, NULL);
    Bounds exact = bounds_empty();
    for (float *position = positions; position < positions + 3 * count; position += 3)
        origin_narrow(vec3_from_floats(position), origin, position, &exact);
    return exact;
}

static double refine(double narrow, double exact) { return (float)exact == narrow ? exact : narrow; }

static Vec3 refine_corner(Vec3 narrow, Vec3 exact) {
    return (Vec3){refine(narrow.x, exact.x), refine(narrow.y, exact.y), refine(narrow.z, exact.z)};
}

void origin_set_bounds(Mesh *mesh, Bounds exact, Pool *pool) {
    Bounds narrow = mesh_measure_bounds(mesh, NULL, pool);
    mesh->bounds = (Bounds){refine_corner(narrow.min, exact.min), refine_corner(narrow.max, exact.max)};
}

static double largest_part(Vec3 v) { return fmax(fabs(v.x), fmax(fabs(v.y), fabs(v.z))); }

// Vertices that follow each other in a file are mostly neighbours, so their distance stands for its detail.
void origin_warn_of_rounding(const Mesh *mesh, Scene *scene) {
    enum { SAMPLES = 4096, STEPS_IN_DETAIL = 256 };
    const double far = 1 << 15; // from here on, a float's step is 4 mm in a survey
    if (bounds_is_empty(mesh->bounds) ||
        fmax(largest_part(mesh->bounds.min), largest_part(mesh->bounds.max)) < far)
        return;
    double coarsest = 0;
    for (size_t i = 1; i < mesh->vertex_count; i += mesh->vertex_count / SAMPLES + 1) {
        Vec3 point = vec3_from_floats(mesh->positions + 3 * i);
        double gap = vec3_distance(point, vec3_from_floats(mesh->positions + 3 * (i - 1)));
        if (!(gap > 0 && largest_part(point) >= far && isfinite(gap))) continue;
        double step = ldexp(FLT_EPSILON, ilogb(largest_part(point)));
        if (gap < STEPS_IN_DETAIL * step) coarsest = fmax(coarsest, step);
    }
    if (coarsest > 0)
        scene_warn(scene,
                   "its parts lie so far apart that the farthest are rounded to steps of %.2g; open them as "
                   "separate files",
                   coarsest);
}
