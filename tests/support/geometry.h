// Checks on where a loaded scene's geometry lies.
#pragma once

#include "scene/scene.h"
#include "support/test.h"

#define assert_point(actual, x_value, y_value, z_value, tolerance) \
    assert_near(vec3_distance(actual, (Vec3){x_value, y_value, z_value}), 0, tolerance)

// `expected` is min x, y, z and then max x, y, z.
#define assert_box(actual, expected, tolerance) \
    test_assert_box(actual, expected, tolerance, __FILE__, __LINE__)
void test_assert_box(Bounds actual, const double expected[6], double tolerance, const char *file, int line);

// What the shown instances of one part hold, worked out from every corner.
typedef struct {
    Bounds bounds;
    size_t primitives;
    double area, volume; // the volume is positive for a closed surface that faces outward
} PartSums;

PartSums part_sums(const Scene *scene, size_t part);
