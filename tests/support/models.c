#include "support/models.h"

#include <string.h>

void test_assert_surface(Scene *scene, size_t triangles, double area, const char *file, int line) {
    if (scene->warning_count > 0) print_error("warning: %s\n", scene->warnings[0]);
    _assert_int_equal(scene->warning_count, 0, file, line);
    Measures measures = measure_scene(scene, NULL);
    _assert_int_equal(measures.triangles, triangles, file, line);
    test_assert_near(measures.area, area, area * 1e-6, "the area", file, line);
    scene_destroy(scene);
}

void test_assert_warning(const Scene *scene, const char *part, const char *file, int line) {
    _assert_int_equal(scene->warning_count, 1, file, line);
    if (strstr(scene->warnings[0], part)) return;
    print_error("\"%s\" lacks \"%s\"\n", scene->warnings[0], part);
    _fail(file, line);
}

void assert_uvs_follow_positions(const Scene *scene, size_t instance) {
    const Mesh *mesh = &scene->meshes[scene->instances[instance].mesh];
    assert_non_null(mesh->uvs[0]);
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        for (int corner = 0; corner < 3; corner++) {
            Vec3 position = placed_corner(scene, instance, i, corner);
            const float *uv = mesh->uvs[0] + 2 * (size_t)mesh_corner(mesh, i, corner);
            assert_near(uv[0], position.x, 1e-6);
            assert_near(1 - uv[1], position.y, 1e-6);
        }
    }
}

Pixel shown_colour(const Mesh *mesh, size_t vertex) {
    const Colouring *by = &mesh->colouring;
    if (by->kind == COLOUR_BY_NOTHING) return mesh->colours[vertex];
    Ramp ramp;
    ramp_init(&ramp, by->ramp, by->low, by->high);
    return ramp_colour(&ramp, by->kind == COLOUR_BY_FIELD
                                  ? field_value(&mesh->fields[by->field], vertex, by->component)
                                  : mesh->positions[3 * vertex + (size_t)by->component] + by->origin);
}
