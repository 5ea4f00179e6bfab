// The first view shows the subject.
#include "support/glb.h"
#include "support/program.h"

#define SHOOT "swoop --resolution 80,60 --no-background --anti-aliasing none -o seen.png "

static int covered(bool at_border) {
    Pixel *pixels = scratch_read_png("seen.png", 80, 60);
    int count = 0;
    for (int i = 0; i < 80 * 60; i++)
        count += pixels[i] >> 24 && (!at_border || i < 80 || i >= 80 * 59 || (i + 1) % 80 < 2);
    free(pixels);
    return count;
}

static void strays_are_left_out_with_a_warning_but_a_floor_is_not(void **state) {
    scratch_cuboid("box.obj");
    must_run(SHOOT "box.obj");
    int alone = covered(false);
    scratch_text("spike", "v 0 0 0\nv 0 0.01 0\nv 9000 0 0\nf -1 -2 -3\n");
    assert_contains(must_run("cat box.obj spike >stray.obj && " SHOOT "stray.obj").err, "1 of 13");
    assert_near(covered(false), alone, 20);
    scratch_text("floor", "v -900 0 0\nv 0 0 900\nv 900 0 0\nf -1 -2 -3\n");
    assert_string_equal(must_run("cat box.obj floor >room.obj && " SHOOT "room.obj").err, "");
    assert_int_equal(covered(true), 0);
}

static void a_heap_of_zeros_is_one_stray(void **state) {
    Bytes file = {0};
    for (int i = 0; i < 900; i++) bytes_print(&file, "0 0 0\n");
    for (int i = 0; i < 900; i++) bytes_print(&file, "%d %d 7\n", 50000 + i % 30, i / 30);
    scratch_write("scan.xyz", file.data, file.size);
    free(file.data);
    assert_contains(must_run(SHOOT "scan.xyz").err, "900 of 1800");
    assert_true(covered(false) > 500);
}

static void a_handful_of_points_is_seen_even_if_two_are_close(void **state) {
    scratch_text("control.csv", "x,y,z\n0,0,0\n0.01,0,0\n100,0,5\n0,100,9\n");
    must_run(SHOOT "control.csv");
    assert_true(covered(false) >= 3 * 16);
}

static void a_brief_moment_and_the_last_are_framed(void **state) {
    Glb glb = glb_with_triangle();
    GLB_ARRAY(&glb, 1, "", float, 0, 0.29F, 0.3F, 0.31F, 7.99F, 8);
    GLB_ARRAY(&glb, 3, "", float, 0, 0, 0, 0, 0, 0, 9, 0, 0, 0, 0, 0, 0, 0, 0, 0, 9, 0);
    Bytes file = glb_finish(
        &glb,
        TRIANGLE_MESH("", "") ",'nodes':[{'mesh':0}],'animations':[{'channels':[{'sampler':0,'target':"
                              "{'node':0,'path':'translation'}}],'samplers':[{'input':1,'output':2}]}]");
    scratch_write("jump.glb", file.data, file.size);
    free(file.data);
    for (int i = 0; i < 2; i++) {
        must_run(SHOOT "jump.glb --animation-time %s", i ? "8" : "0.3");
        assert_true(covered(false) > 10);
        assert_int_equal(covered(true), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strays_are_left_out_with_a_warning_but_a_floor_is_not),
        cmocka_unit_test(a_heap_of_zeros_is_one_stray),
        cmocka_unit_test(a_handful_of_points_is_seen_even_if_two_are_close),
        cmocka_unit_test(a_brief_moment_and_the_last_are_framed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
