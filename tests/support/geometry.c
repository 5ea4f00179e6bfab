#include "support/geometry.h"

#include "support/files.h"

void test_assert_box(Bounds actual, const double expected[6], double tolerance, const char *file, int line) {
    static const char *const names[6] = {"min x", "min y", "min z", "max x", "max y", "max z"};
    const double sides[6] = {actual.min.x, actual.min.y, actual.min.z,
                             actual.max.x, actual.max.y, actual.max.z};
    for (int i = 0; i < 6; i++) test_assert_near(sides[i], expected[i], tolerance, names[i], file, line);
}

PartSums part_sums(const Scene *scene, size_t part) {
    PartSums sums = {.bounds = bounds_empty()};
    for (size_t i = 0; i < scene->instance_count; i++) {
        if (scene->instances[i].part != part || !scene_shows(scene, &scene->instances[i])) continue;
        const Mesh *mesh = &scene->meshes[scene->instances[i].mesh];
        for (size_t primitive = 0; primitive < mesh->primitive_count; primitive++) {
            Vec3 p[3] = {{0, 0, 0}};
            bool finite = true;
            for (int corner = 0; corner < (int)mesh->kind; corner++) {
                p[corner] = placed_corner(scene, i, primitive, corner);
                finite = finite && vec3_is_finite(p[corner]);
            }
            if (!finite) continue;
            sums.primitives++;
            for (int corner = 0; corner < (int)mesh->kind; corner++)
                sums.bounds = bounds_include(sums.bounds, p[corner]);
            if (mesh->kind != PRIMITIVE_TRIANGLES) continue;
            Vec3 normal = vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0]));
            sums.area += vec3_length(normal) / 2;
            sums.volume += vec3_dot(normal, p[0]) / 6;
        }
    }
    return sums;
}
