// --info and --bench, through the real program.

#include "support/program.h"

#include <string.h>

static void info_gives_the_figures_of_a_box(void **state) {
    scratch_cuboid("box.obj");
    Run run = must_run("swoop box.obj --info");
    assert_ptr_equal(strchr(run.out, '\n'), run.out + run.out_size - 1);
    json_t *actual = run_json_line(&run, 0);
    assert_near(json_number_at(actual, "area"), 88, 1e-9);
    assert_near(json_number_at(actual, "volume"), 48, 1e-9);
    json_t *expected =
        json_loads("{\"file\": \"box.obj\", \"format\": \"obj\", \"triangles\": 12, \"lines\": 0,"
                   "\"points\": 0, \"bounds\": [0.0, 0.0, 0.0, 2.0, 4.0, 6.0], \"watertight\": true,"
                   "\"boundary_edges\": 0, \"non_manifold_edges\": 0, \"textures\": 0,"
                   "\"animations\": 0, \"unit\": null, \"warnings\": []}",
                   0, NULL);
    const char *key;
    json_t *value;
    json_object_foreach(expected, key, value) {
        if (!json_equal(value, json_object_get(actual, key))) fail_msg("\"%s\" is wrong in %s", key, run.out);
    }
    json_decref(expected);
    json_decref(actual);
}

static void info_gives_a_line_for_each_file_that_opens(void **state) {
    scratch_cuboid("box.obj");
    scratch_text("far.obj", "v 4000000.01 0 0\nv 4000001.02 0 0\nv 4000000.01 1 0\nf 1 2 3\n");
    Run run = run_shell("swoop box.obj absent.obj far.obj --info");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "absent.obj");
    json_t *far = run_json_line(&run, 1);
    assert_near(json_number_value(json_array_get(json_object_get(far, "bounds"), 3)), 4000001.02, 1e-6);
    assert_true(json_is_false(json_object_get(far, "watertight")));
    json_decref(far);

    // With a picture they are still reported apart, though drawn together.
    run = must_run("swoop box.obj far.obj --info --resolution 8,8 --output both.png | wc -l");
    assert_string_equal(run.out, "2\n");
}

static void text_from_a_file_stays_text(void **state) {
    scratch_text("odd\"\xff\n.obj",
                 "mtllib \033[2J\xc2\x9b.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    Run run = must_run("swoop odd*.obj --info");
    assert_contains(run.err, "warning: ");
    assert_null(strpbrk(run.err, "\033\x9b\xff"));
    assert_null(strpbrk(run.out, "\033\x9b\xff"));
    json_t *info = run_json_line(&run, 0);
    assert_string_equal(json_string_value(json_object_get(info, "file")), "odd\"?\n.obj");
    assert_int_not_equal(json_array_size(json_object_get(info, "warnings")), 0);
    json_decref(info);
    assert_string_equal(must_run("swoop odd*.obj --info --quiet").err, "");
}

static void bench_reports_its_times(void **state) {
    Run run = must_run("swoop --scene robot --resolution 96,64 --bench 5 --threads 3 --simd scalar");
    json_t *bench = run_json_line(&run, 0);
    double mean = json_number_at(bench, "mean_ms"), longest = json_number_at(bench, "max_ms"), stages = 0;
    assert_true(mean > 0 && mean <= longest && json_number_at(bench, "median_ms") <= longest);
    assert_true(json_number_at(bench, "load_ms") > 0 && json_number_at(bench, "peak_mib") > 0);
    assert_near(json_number_at(bench, "threads"), 3, 0);
    assert_string_equal(json_string_value(json_object_get(bench, "simd")), "scalar");
    const char *key;
    json_t *value;
    json_object_foreach(json_object_get(bench, "stages_ms"), key, value) {
        stages += json_number_value(value);
    }
    assert_true(stages > 0 && stages <= 1.001 * mean);
    json_decref(bench);
}

static void bench_ends_at_the_given_camera_a_tick_a_frame_later(void **state) {
    must_run(
        "swoop --scene cube --resolution 96,64 --bench 15 --output a.png --depth-output a.pfm &&"
        "swoop --scene cube --resolution 96,64 --animation-time 0.25 --anti-aliasing none --output b.png "
        "--depth-output b.pfm && cmp a.png b.png && cmp a.pfm b.pfm");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(info_gives_the_figures_of_a_box),
                                       cmocka_unit_test(info_gives_a_line_for_each_file_that_opens),
                                       cmocka_unit_test(text_from_a_file_stays_text),
                                       cmocka_unit_test(bench_reports_its_times),
                                       cmocka_unit_test(bench_ends_at_the_given_camera_a_tick_a_frame_later)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
