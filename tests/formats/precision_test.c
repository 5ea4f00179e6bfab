// What a point keeps of its coordinates does not depend on what else is in its file.
#include "support/models.h"

static Scene *load_survey(const char *name, const char *start, const char *filler, int filler_count) {
    Bytes file = {0};
    for (int i = 0; i < filler_count; i++) bytes_print(&file, "%s%s\n", start, filler);
    for (int i = 0; i < 500; i++) bytes_print(&file, "%s%.3f 5400000.125 300\n", start, 500000 + 0.003 * i);
    Scene *scene = must_load(name, file.data, file.size);
    free(file.data);
    return scene;
}

static void leading_zeros_and_markers_cost_no_millimetre(void **state) {
    Scene *scenes[] = {load_survey("a.xyz", "", "0 0 0", 3000), load_survey("a.obj", "v ", "0 0 0", 3000),
                       load_survey("a.xyz", "", "-9999 -9999 -9999", 3000)};
    for (size_t i = 0; i < sizeof scenes / sizeof(Scene *); i++) {
        assert_point(placed_corner(scenes[i], 0, 3001, 0), 500000.003, 5400000.125, 300, 1e-5);
        assert_int_equal(scenes[i]->warning_count, 0);
        scene_destroy(scenes[i]);
    }
}

static void two_sites_far_apart_get_a_warning(void **state) {
    Scene *scene = load_survey("a.xyz", "", "100000.1 20 30\n100000.4 20 30", 20);
    assert_warning(scene, "rounded to steps of 0.5");
    scene_destroy(scene);
}

static Bytes wide_table(int before) {
    Bytes file = {0};
    for (int row = 0; row < 3; row++) {
        for (int i = 0; i < before; i++) bytes_print(&file, row ? "%d," : "c%d,", i);
        bytes_print(&file, row ? "7,8,9\n" : "x,y,z\n");
    }
    return file;
}

static void named_columns_are_found_or_refused_however_far_right(void **state) {
    Bytes file = wide_table(1000);
    Scene *scene = must_load("a.csv", file.data, file.size);
    assert_point(placed_corner(scene, 0, 0, 0), 7, 8, 9, 0);
    scene_destroy(scene);
    free(file.data);
    file = wide_table(1023);
    must_refuse("a.csv", file.data, file.size, "in the first 1024 columns");
    free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leading_zeros_and_markers_cost_no_millimetre),
        cmocka_unit_test(two_sites_far_apart_get_a_warning),
        cmocka_unit_test(named_columns_are_found_or_refused_however_far_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
