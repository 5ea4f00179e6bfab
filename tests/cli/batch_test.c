// Batches, sequences and turntables, through the real program.

#include "support/program.h"

#define SMALL "swoop --resolution 48,32 "

static void one_bad_file_does_not_stop_a_batch(void **state) {
    scratch_cuboid("models/a box.obj");
    scratch_text("models/bad.obj", "v 0 0 0\nf 1 2 3\n");
    scratch_cuboid("models/z.v2.OBJ");
    scratch_text("models/notes.md", "not a model");
    must_fail(1, "models/bad.obj", "mkdir out && " SMALL "models --output 'out/{model}.png'");
    assert_string_equal(must_run("ls out").out, "a box.png\nz.v2.png\n");
    must_run(SMALL "'models/a box.obj' --output alone.png && cmp alone.png out/z.v2.png");
    must_fail(1, "holds no models", "mkdir empty && swoop empty --info");
}

static void an_empty_folder_does_not_stop_a_batch(void **state) {
    scratch_cuboid("full/crate.obj");
    must_fail(1, "bare: the folder holds no models", "mkdir bare && " SMALL "bare full -o '{model}.png'");
    assert_true(scratch_exists("crate.png"));
    must_fail(1, "holds no models", SMALL "bare -o '{model}.png'");
    assert_false(scratch_exists("wave.png"));
}

static void two_inputs_never_share_a_picture(void **state) {
    scratch_cuboid("part.obj");
    scratch_text("part.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n");
    must_fail(1, "part.off is left out", SMALL "part.obj part.off --output '{model}.png'");
    must_run(SMALL "part.obj part.off --output '{model.ext}.png' && cmp part.png part.obj.png &&"
                   "! cmp -s part.png part.off.png");
}

static void a_sequence_steps_through_time(void **state) {
    must_run("mkdir cube && " SMALL "--scene cube --frames 3 --frame-rate 4 --animation-time 0.25 "
             "--output 'cube/{model}-{frame:3}.png' && " SMALL
             "--scene cube --animation-time 0.75 -o still.png &&"
             "cmp cube/cube-002.png still.png && ! cmp -s cube/cube-000.png still.png");
    assert_string_equal(must_run("ls cube").out, "cube-000.png\ncube-001.png\ncube-002.png\n");
    must_run(SMALL "--scene cube --frames 3 --frame-rate 4 --animation-time 0.25 -o - >piped &&"
                   "cat cube/* | cmp - piped");
}

static void a_sequence_lasts_as_long_as_the_clip(void **state) {
    // The wave repeats after 360 / 5 ticks, which is 1.2 s.
    must_run(SMALL "--frame-rate 5 --output 'wave{frame}.png'");
    assert_true(scratch_exists("wave5.png"));
    assert_false(scratch_exists("wave6.png"));
}

static void a_turntable_goes_once_around(void **state) {
    scratch_cuboid("box.obj");
    must_run(SMALL
             "box.obj --camera-position 1,2,23 --turntable --frames 4 --output 'turn{frame}.png' &&" SMALL
             "box.obj --camera-position 1,2,23 --reference turn0.png --reference-threshold 0 &&" SMALL
             "box.obj --camera-position 21,2,3 --reference turn1.png --reference-threshold 0.01");
    assert_int_equal(run_shell(SMALL "box.obj --camera-position 1,2,23 --reference turn1.png").status, 3);
    assert_false(scratch_exists("turn4.png"));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_bad_file_does_not_stop_a_batch),
                                       cmocka_unit_test(an_empty_folder_does_not_stop_a_batch),
                                       cmocka_unit_test(two_inputs_never_share_a_picture),
                                       cmocka_unit_test(a_sequence_steps_through_time),
                                       cmocka_unit_test(a_sequence_lasts_as_long_as_the_clip),
                                       cmocka_unit_test(a_turntable_goes_once_around)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
