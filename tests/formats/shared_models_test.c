// Real files, against figures that other programs worked out. They are not part of the project.
#include "support/models.h"

#include <jansson.h>

static bool check(const char *name, const char *what, double actual, const json_t *expected,
                  double tolerance) {
    if (!expected || fabs(actual - json_number_value(expected)) <= tolerance) return true;
    print_error("%s: %s is %.9g, not %.9g\n", name, what, actual, json_number_value(expected));
    return false;
}

static bool holds(const char *name, const json_t *expected, Pool *pool) {
    Error error;
    Scene *scene = load_file(shared_model(name), &(LoadDef){.pool = pool}, &error);
    if (!scene) {
        print_error("%s\n", error.message);
        return false;
    }
    Measures measures = measure_scene(scene, pool);
    scene_destroy(scene);
    bool ok = check(name, "triangles", (double)measures.triangles, json_object_get(expected, "triangles"), 0);
    ok &= check(name, "points", (double)measures.points, json_object_get(expected, "points"), 0);
    ok &= check(name, "area", measures.area, json_object_get(expected, "area"), measures.area * 1e-5);
    Bounds box = measures.bounds;
    double sides[6] = {box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z};
    for (size_t i = 0; i < 6; i++)
        ok &= check(name, "a bound", sides[i], json_array_get(json_object_get(expected, "bounds"), i),
                    bounds_diagonal(box) * 1e-5);
    return ok;
}

static void every_expected_figure_holds(void **state) {
    (void)state;
    json_t *models = json_load_file(shared_model("expected.json"), 0, NULL), *expected;
    assert_true(json_object_size(models) > 0);
    Pool *pool = pool_create(2);
    const char *name;
    int failures = 0;
    json_object_foreach(models, name, expected) { failures += !holds(name, expected, pool); }
    pool_destroy(pool);
    json_decref(models);
    assert_int_equal(failures, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_expected_figure_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
