// Batches that are shared out and resumed, and the outputs that datasets and checks of assets need.
#include "support/program.h"

#include <string.h>

#define SMALL "swoop --resolution 40,30 "

static void shards_cover_subfolders_once_and_can_resume(void **state) {
    (void)state;
    scratch_cuboid("in/a/m.obj"), scratch_cuboid("in/b/m.obj"), scratch_cuboid("in/c.obj");
    must_run("mkdir out && " SMALL "in --recursive-dir-add --shard 1/2 -o 'out/{model}.png'");
    assert_string_equal(must_run("find out -type f").out, "out/b/m.png\n");
    must_run("echo kept >out/b/m.png && " SMALL
             "in --recursive-dir-add --skip-existing -o 'out/{model}.png'");
    assert_string_equal(must_run("cat out/b/m.png; find out -type f | sort").out,
                        "kept\nout/a/m.png\nout/b/m.png\nout/c.png\n");
    must_fail(1, "is left out", SMALL "in/a in/b --shard 1/2 -o 'out/{model}.png'");
    must_fail(2, "K/N", SMALL "in --shard 2/2 --info");
}

static void one_pass_writes_every_output(void **state) {
    (void)state;
    scratch_cuboid("box.obj");
    must_run(SMALL "box.obj --camera-pose 1,0,0,1,0,1,0,2,0,0,1,-9 --camera-intrinsics 50,60,19,12 -o a.jpg "
                   "--id-output a.npy --normal-output a.pfm --camera-output a.json");
    Run run = must_run("cat a.json");
    json_t *camera = run_json_line(&run, 0), *intrinsics = json_object_get(camera, "intrinsics");
    assert_near(json_number_value(json_array_get(json_array_get(intrinsics, 0), 0)), 50, 1e-9);
    assert_near(json_number_value(json_array_get(json_array_get(intrinsics, 1), 2)), 12, 1e-9);
    json_decref(camera);
    // The face is 2 by 4 at a depth of 9, so 11 by 27 pixels, of which one row lies above the picture.
    assert_string_equal(must_run("tail -c +129 a.npy | od -An -v -tu4 -w4 | grep -c 1").out, "286\n");
    assert_contains(must_run("head -c 9 a.pfm").out, "PF\n40 30");
    assert_contains(must_run("head -c 10 a.jpg | tail -c 4").out, "JFIF");
    assert_contains(must_run(SMALL "box.obj -o a.webp && head -c 16 a.webp | tail -c 8").out, "WEBPVP8L");
}

static void the_camera_is_turned_raised_and_brought_nearer(void **state) {
    (void)state;
    scratch_cuboid("box.obj");
    must_run(SMALL "box.obj --camera-focal-point 1,2,3 --camera-position 11,12,3 -o placed.png");
    must_run(SMALL "box.obj --camera-focal-point 1,2,3 --camera-position 1,2,31.284271 "
                   "--camera-azimuth-angle 90 --camera-elevation-angle 45 "
                   "--camera-zoom-factor 2 --reference placed.png --reference-threshold 0.005");
}

static void local_damage_and_warnings_can_fail_a_check(void **state) {
    (void)state;
    scratch_cuboid("box.obj");
    scratch_text("speck.obj", "v 0.9 2 6.01\nv 1.1 2 6.01\nv 1 2.1 6.2\nf 1 2 3\n");
    const char *view =
        "swoop --resolution 400,400 --camera-position 1,2,14 --camera-focal-point 1,2,3 box.obj";
    must_run("%s -o whole.png && %s speck.obj --reference whole.png", view, view);
    assert_int_equal(
        run_shell(
            "%s speck.obj --reference whole.png --reference-local-threshold 0.03 --difference-output red.png",
            view)
            .status,
        3);
    assert_true(scratch_exists("red.png"));
    must_run("(echo mtllib lost.mtl; echo usemtl oak; cat box.obj) >lacking.obj && swoop lacking.obj --info "
             "&& swoop box.obj --info --strict");
    assert_int_equal(run_shell("swoop lacking.obj --info --strict --quiet").status, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shards_cover_subfolders_once_and_can_resume),
        cmocka_unit_test(one_pass_writes_every_output),
        cmocka_unit_test(the_camera_is_turned_raised_and_brought_nearer),
        cmocka_unit_test(local_damage_and_warnings_can_fail_a_check),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
