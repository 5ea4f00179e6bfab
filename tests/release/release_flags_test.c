// Every flag of 0.1.0, and what it means. Scripts rely on these: add to them, but change nothing.
#include "support/program.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define MODELS "'" SWOOP_SOURCE_DIR "/tests/release/models'/"
#define SMALL "swoop --resolution 33,33 --anti-aliasing none "
// The cuboid's face at z = 6, from 10 away.
#define FACING "box.obj --camera-position 1,2,16 --camera-focal-point 1,2,3 --camera-view-up 0,1,0 "

enum { SIDE = 33, CENTRE = SIDE / 2 };

static int make_models(void **state) {
    (void)state;
    scratch_cuboid("box.obj");
    must_run("cp " MODELS "* .");
    return 0;
}

static Pixel pixel_at(int x, int y, const char *arguments) {
    must_run(SMALL "%s --output a.png", arguments);
    Pixel *pixels = scratch_read_png("a.png", SIDE, SIDE), pixel = pixels[y * SIDE + x];
    free(pixels);
    return pixel;
}

static Pixel centre_pixel(const char *arguments) { return pixel_at(CENTRE, CENTRE, arguments); }

// Of a PFM, whose rows run from the bottom.
static double depth_at(int x, int y, const char *arguments) {
    Run run = must_run(SMALL "%s --depth-output a.pfm && cat a.pfm", arguments);
    float depths[SIDE][SIDE];
    assert_memory_equal(run.out, "Pf\n33 33\n-1", 11);
    assert_true(run.out_size > sizeof depths);
    memcpy(depths, run.out + run.out_size - sizeof depths, sizeof depths);
    return depths[SIDE - 1 - y][x];
}

static double centre_depth(const char *arguments) { return depth_at(CENTRE, CENTRE, arguments); }

static bool draw_alike(const char *first, const char *second) {
    must_run(SMALL "%s -o a.png && " SMALL "%s -o b.png", first, second);
    return run_shell("cmp a.png b.png").status == 0;
}

static void the_spellings_of_a_flag_agree(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {"box.obj -e", "box.obj --style edges"},
        {"box.obj --edges", "box.obj --style=edges"},
        {"box.obj -g -x", "box.obj --grid --axis=true"},
        {"box.obj --grid --grid=false --section 1,0,0,1 --section none", "box.obj"},
        {"box.obj --camera-orthographic", "box.obj --projection orthographic"},
        {"box.obj --color '#ff0000'", "box.obj --color 1,0,0"},
        {"box.obj --color '#0f0'", "box.obj --color '0;1;0'"},
        {"box.obj --color white", "box.obj --color '1 1 1'"},
        {"box.obj --resolution 20x10", "box.obj --resolution=20,10"},
        {"box.obj --projection angular --engine raster", "box.obj"},
        {"- <box.obj", "box.obj"},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        if (!draw_alike(pairs[i][0], pairs[i][1])) fail_msg("%s is not %s", pairs[i][0], pairs[i][1]);
    must_run("cp box.obj ./-e && swoop --info -- -e && swoop -h >a && swoop --help >b && cmp a b");
}

static void the_defaults_hold(void **state) {
    (void)state;
    assert_true(draw_alike("ring.obj", "ring.obj --engine raster --shading auto --style solid --detail full "
                                       "--projection perspective --camera-view-angle 30 --view three-quarter "
                                       "--up +Y --background-color 0.2,0.2,0.2 --backface-type visible "
                                       "--light-intensity 1 --animation-time 0 --simd auto"));
    assert_true(draw_alike("", "--scene wave --wave-points 50"));
    must_run("swoop box.obj --resolution 40,30 -o a.png && "
             "swoop box.obj --resolution 40,30 --anti-aliasing ssaa -o - | cmp - a.png");
    assert_false(draw_alike("box.obj", "box.obj --anti-aliasing ssaa"));
    must_run("swoop box.obj --anti-aliasing none -o a.png");
    free(scratch_read_png("a.png", 1600, 800));
}

static void the_camera_flags_place_the_eye(void **state) {
    (void)state;
    assert_near(centre_depth(FACING), 10, 1e-4);
    // The face ends 2 above the centre: 2 / (10 tan 15°) of half the picture, which is 12.3 pixels.
    assert_near(depth_at(CENTRE, CENTRE - 12, FACING), 10, 1e-4);
    assert_true(isinf(depth_at(CENTRE, CENTRE - 13, FACING)));
    assert_true(isinf(depth_at(CENTRE, CENTRE - 6, FACING "--camera-view-angle 60")));
    assert_true(isinf(depth_at(CENTRE + 12, CENTRE, FACING)));
    assert_near(depth_at(CENTRE + 12, CENTRE, FACING "--camera-view-up 1,0,0"), 10, 1e-4);
    assert_true(isinf(depth_at(CENTRE, 0, FACING "--camera-position 1,4,16 --camera-focal-point 1,4,3")));
    assert_true(depth_at(CENTRE, CENTRE - 11, FACING "--projection angular") > 10.1);
}

static void each_view_shows_its_side(void **state) {
    (void)state;
    scratch_text("sides.json",
                 "{\"swoop-scene\": 1, \"objects\": [{\"group\": \"a\"}], \"groups\": {\"a\": "
                 "[{\"primitive\": \"cube\", \"colors\": [\"#ff0000\", \"#110000\", \"#00ff00\", "
                 "\"#001100\", \"#0000ff\", \"#000011\"]}]}}");
    static const struct {
        const char *flags;
        Pixel colour;
    } views[] = {
        {"front --up +Y", 0xff0000ff}, {"back --up +Y", 0xff000011}, {"right --up +Y", 0xffff0000},
        {"left --up +Y", 0xff110000},  {"top --up +Y", 0xff00ff00},  {"bottom --up +Y", 0xff001100},
        {"front --up +Z", 0xff001100}, {"top --up +Z", 0xff0000ff},  {"top --up -Z", 0xff000011},
        {"top --up +X", 0xffff0000},   {"top --up -X", 0xff110000},  {"top --up -Y", 0xff001100},
    };
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        char arguments[128];
        snprintf(arguments, sizeof arguments, "sides.json --shading unlit --view %s", views[i].flags);
        assert_int_equal(centre_pixel(arguments), views[i].colour);
    }
}

static void the_look_flags_colour_the_picture(void **state) {
    (void)state;
    assert_int_equal(centre_pixel(FACING "--shading unlit --color '#123456'"), 0xff123456);
    assert_int_equal(pixel_at(0, 0, FACING "--background-color '#654321'"), 0xff654321);
    assert_int_equal(pixel_at(0, 0, FACING "--no-background") >> 24, 0);
    // 255 * (0.2 + 0.8 * 0.5)
    assert_int_equal(centre_pixel(FACING "--shading flat --color 0,0,1 --light-intensity 0.5"), 0xff000099);
    assert_near(centre_depth(FACING "--section 0,0,1,4"), 12, 1e-2);

    assert_near(centre_depth(FACING "--camera-position 1,2,5 --backface-type visible"), 5, 1e-4);
    assert_true(isinf(centre_depth(FACING "--camera-position 1,2,5 --backface-type hidden")));
    assert_true(isinf(centre_depth("moving.gltf --view back --backface-type auto")));
    assert_true(isfinite(centre_depth("moving.gltf --view front --backface-type auto")));

    scratch_text("point.xyz", "1 2 6\n100 2 6\n");
#define POINT "point.xyz --camera-position 1,2,16 --camera-focal-point 1,2,6 --up +Y --point-size "
    assert_true(isfinite(depth_at(CENTRE + 3, CENTRE, POINT "9")));
    assert_true(isinf(depth_at(CENTRE + 3, CENTRE, POINT "3")));
}

static void the_ways_of_working_change_no_pixel(void **state) {
    (void)state;
    assert_near(centre_depth(FACING "--detail auto --engine span"), 10, 1e-4);
    assert_true(draw_alike("ring.obj --threads 1 --simd scalar", "ring.obj --threads 3 --quiet --no-config"));
    // An instruction set that this processor lacks is refused, but not as an unknown name.
    static const char *const sets[] = {"sse2", "avx2", "avx512", "neon"};
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++) {
        Run run = run_shell(SMALL "ring.obj --simd %s -o b.png && cmp a.png b.png", sets[i]);
        if (run.status != 0) assert_contains(run.err, "processor");
    }
}

static void the_animation_flags_choose_the_moment(void **state) {
    (void)state;
#define MOVING "moving.gltf --camera-position 0,0,10 --camera-focal-point 0,0,0 "
    assert_near(centre_depth(MOVING), 10, 1e-4);
    assert_near(centre_depth(MOVING "--animation-time 1"), 9, 1e-4);
    assert_near(centre_depth(MOVING "--animation-time 1 --animation-indices 1"), 12, 1e-4);

    must_run(SMALL MOVING
             "--frames 3 --frame-rate 2 -o 'f{frame:3}.png' && test ! -e f003.png && " SMALL MOVING
             "--animation-time 1 -o - | cmp - f002.png");
    must_run(SMALL MOVING "-o 'g{frame}.png' && test -e g0.png -a -e g59.png -a ! -e g61.png");
    must_run(SMALL FACING "--turntable --frames 2 --shading unlit -o 't{frame}.png' && " SMALL FACING
                          "--shading unlit --camera-position 1,2,-10 -o - | cmp - t1.png");
    must_run(SMALL FACING "--turntable -o 'u{frame}.png' && test -e u119.png -a ! -e u120.png");
}

static void a_batch_names_its_pictures(void **state) {
    (void)state;
    must_run("mkdir in out && cp box.obj ring.obj in && " SMALL "in -o 'out/{model}.png' && " SMALL
             "box.obj -o 'out/{model.ext}.png' && cmp out/box.png out/box.obj.png && ! cmp out/box.png "
             "out/ring.png "
             "&& test -e out/ring.png");
}

static void the_window_flags_are_understood(void **state) {
    (void)state;
    must_fail(1, "display", "swoop box.obj --watch");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_spellings_of_a_flag_agree),
        cmocka_unit_test(the_defaults_hold),
        cmocka_unit_test(the_camera_flags_place_the_eye),
        cmocka_unit_test(each_view_shows_its_side),
        cmocka_unit_test(the_look_flags_colour_the_picture),
        cmocka_unit_test(the_ways_of_working_change_no_pixel),
        cmocka_unit_test(the_animation_flags_choose_the_moment),
        cmocka_unit_test(a_batch_names_its_pictures),
        cmocka_unit_test(the_window_flags_are_understood),
    };
    return cmocka_run_group_tests(tests, make_models, NULL);
}
