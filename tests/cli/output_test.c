// --output, --depth-output and --reference, through the real program.

#include "support/program.h"

#include <stdlib.h>
#include <string.h>

// The box's face at z = 6 covers columns 15 to 24 and rows 10 to 29.
#define FACE_ON                                                                             \
    "swoop box.obj --resolution 40,40 --camera-position 1,2,10 --camera-focal-point 1,2,6 " \
    "--camera-view-angle 90 --shading unlit --color 1,0.2,0 "

static int setup(void **state) {
    scratch_cuboid("box.obj");
    return 0;
}

static void the_picture_has_the_colours_and_the_camera_asked_for(void **state) {
    Run run = must_run(FACE_ON "--background-color '#000080' --anti-aliasing none --output a.png");
    assert_int_equal(run.out_size + strlen(run.err), 0);
    Pixel *pixels = scratch_read_png("a.png", 40, 40);
    for (int y = 0; y < 40; y++)
        for (int x = 0; x < 40; x++)
            assert_int_equal(pixels[40 * y + x],
                             x >= 15 && x < 25 && y >= 10 && y < 30 ? 0xffff3300 : 0xff000080);
    free(pixels);
}

static void no_background_is_transparent(void **state) {
    must_run(FACE_ON "--no-background --output a.png");
    Pixel *pixels = scratch_read_png("a.png", 40, 40);
    assert_int_equal(pixels[0] >> 24, 0);
    assert_int_equal(pixels[40 * 20 + 20], 0xffff3300);
    free(pixels);
}

static void depth_is_a_pfm_with_its_bottom_row_first(void **state) {
    // Raised by 2, the eye has the face in the picture's lower half.
    Run run = must_run(FACE_ON "--camera-position 1,4,10 --camera-focal-point 1,4,6 --depth-output -");
    static const char header[] = "Pf\n40 40\n-1.0\n";
    float depth[40][40];
    assert_int_equal(run.out_size, strlen(header) + sizeof depth);
    assert_memory_equal(run.out, header, strlen(header));
    memcpy(depth, run.out + strlen(header), sizeof depth);
    assert_near(depth[5][20], 4, 1e-5);
    assert_near(depth[35][20], INFINITY, 0);
}

static void pipes_give_the_same_picture_as_files(void **state) {
    must_run("swoop box.obj --resolution 60x30 -o a.png && swoop - --resolution=60,30 --output=- <box.obj "
             ">b.png &&"
             "cmp a.png b.png && swoop box.obj --resolution 60,30 -o /dev/stdout | cmp - a.png");
    must_run("exec 3<>held && rm held && swoop box.obj --resolution 60,30 -o /dev/fd/3 && cmp - a.png <&3");
}

static void threads_and_instruction_sets_change_no_byte(void **state) {
    must_run("swoop --scene robot --resolution 150,90 --threads 1 --simd scalar --output a.png &&"
             "swoop --scene robot --resolution 150,90 --threads 5 --output b.png && cmp a.png b.png");
}

static void a_failure_leaves_the_old_output(void **state) {
    scratch_text("old.png", "precious");
    scratch_text("cut.obj", "v 0 0 0\nf 1 2 3\n");
    must_fail(1, "cut.obj", "swoop cut.obj --output old.png");
    must_fail(1, "absent.obj", "swoop box.obj absent.obj --output old.png");
    must_fail(1, "box.obj", "swoop box.obj --max-size 0.00001 --output old.png");
    must_fail(1, "cannot write old.png",
              "trap '' XFSZ; ulimit -f 1; swoop --resolution 400,200 --output old.png");
    assert_string_equal(must_run("cat old.png; ls -A | grep swoop- || true").out, "precious");

    must_fail(1, "standard output", FACE_ON "--output - >/dev/full");
    must_fail(1, "standard output", "swoop box.obj --info >/dev/full");
}

static void a_missing_folder_is_named_before_the_model_is_read(void **state) {
    must_fail(1, "cannot write absent/a.png: No such", "swoop absent.obj --output absent/a.png");
    must_fail(1, "cannot write box.obj/a.pfm: Not a dir", "swoop absent.obj --depth-output box.obj/a.pfm");
}

static void depths_never_replace_the_picture(void **state) {
    must_fail(1, "./both holds the picture", FACE_ON "--output both --depth-output ./both");
    Pixel *pixels = scratch_read_png("both", 40, 40);
    assert_int_equal(pixels[40 * 20 + 20], 0xffff3300);
    free(pixels);
}

static void an_input_is_never_overwritten(void **state) {
    scratch_cuboid("no-extension");
    must_fail(1, "is an input", "swoop no-extension --resolution 8,8 --output './{model}'");
    must_run("cmp no-extension box.obj");
}

static void a_changed_picture_exits_3(void **state) {
    Run same =
        must_run(FACE_ON "--output saved.png && " FACE_ON "--reference saved.png --reference-threshold 0");
    json_t *line = run_json_line(&same, 0);
    assert_near(json_number_at(line, "difference"), 0, 0);
    json_decref(line);

    // One channel in three differs by 0.6 wherever the model is. The output replaces the reference
    // afterwards.
    Run changed = run_shell(FACE_ON "--color 1,0.2,0.6 --reference saved.png --output saved.png");
    assert_int_equal(changed.status, 3);
    line = run_json_line(&changed, 0);
    assert_near(json_number_at(line, "difference"), sqrt(0.36 / 3), 0.001);
    assert_true(json_is_false(json_object_get(line, "passed")));
    json_decref(line);
    must_run(FACE_ON "--reference saved.png --reference-threshold 0.35");

    must_fail(1, "its size is 40,40", FACE_ON "--resolution 20,20 --reference saved.png");
    must_fail(1, "cannot be read as a PNG", FACE_ON "--reference box.obj");
    must_fail(1, "absent.png", FACE_ON "--reference absent.png --output first.png");
    assert_true(scratch_exists("first.png"));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_picture_has_the_colours_and_the_camera_asked_for),
                                       cmocka_unit_test(no_background_is_transparent),
                                       cmocka_unit_test(depth_is_a_pfm_with_its_bottom_row_first),
                                       cmocka_unit_test(pipes_give_the_same_picture_as_files),
                                       cmocka_unit_test(threads_and_instruction_sets_change_no_byte),
                                       cmocka_unit_test(a_failure_leaves_the_old_output),
                                       cmocka_unit_test(a_missing_folder_is_named_before_the_model_is_read),
                                       cmocka_unit_test(depths_never_replace_the_picture),
                                       cmocka_unit_test(an_input_is_never_overwritten),
                                       cmocka_unit_test(a_changed_picture_exits_3)};
    return cmocka_run_group_tests(tests, setup, NULL);
}
