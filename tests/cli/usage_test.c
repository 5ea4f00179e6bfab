// Wrong command lines, help, and the config file, through the real program.

#include "base/cpu.h"
#include "base/memory.h"
#include "settings/options.h"
#include "support/program.h"

#include <stdio.h>

static void wrong_usage_exits_2_and_says_what_to_do(void **state) {
    static const char *const cases[][2] = {
        {"swoop --ouptut a.png", "did you mean --output?"},
        {"swoop --scene wavy", "did you mean wave?"},
        {"swoop --output", "--output needs a value"},
        {"swoop --scene cube box.obj --info", "does not go with box.obj"},
        {"swoop box.obj --output a.gif", "writes a .png file"},
        {"swoop --output box.obj", "writes a .png file"},
        {"swoop box.obj --depth-output a.png", "writes a .pfm file"},
        {"swoop box.obj --output a --depth-output a", "both name a"},
        {"swoop box.obj --output - --info", "must go to a file"},
        {"swoop box.obj --frames 3 --output a.png", "needs {frame}"},
        {"swoop box.obj --turntable --output a.png", "needs {frame}"},
        {"swoop box.obj --turntable", "add --output"},
        {"swoop box.obj --turntable --bench 2", "draws its own frames"},
        {"swoop box.obj --output '{frames}.png'", "{frames} is not a field"},
        {"swoop box.obj --output '{frame:x}.png'", "{frame:x} is not a field"},
        {"swoop box.obj --output '{model}.png' --depth-output a.pfm", "needs {model} too"},
        {"swoop . --output a.png", "use --output '{model}.png'"},
        {"swoop box.obj --watch --output a.png", "--watch needs the window"},
        {"swoop box.obj --output a.png --animation-indices 2", "there is no clip 2"},
        {"swoop --camera-position 1,2,3 --camera-focal-point 1,2,3", "the same point"}};
    scratch_cuboid("box.obj");
    for (size_t i = 0; i < COUNT_OF(cases); i++) must_fail(2, cases[i][1], cases[i][0]);
    assert_false(scratch_exists("a.png"));
}

static void an_absent_instruction_set_exits_2(void **state) {
    must_fail(2, "this processor has no",
              cpu_supports(SIMD_NEON) ? "swoop --simd sse2 --info" : "swoop --simd neon --info");
}

static void a_size_limit_is_quoted_as_it_was_typed(void **state) {
    must_fail(1, "limit of 0.01 MiB",
              "head -c 20000 /dev/zero >big.stl && swoop big.stl --max-size 0.01 --info");
}

static void with_no_display_it_points_to_output(void **state) { must_fail(1, "--output", "swoop"); }

static void the_help_and_the_manual_name_every_flag(void **state) {
    Run help = must_run("swoop --help"), manual = must_run("cat '%s/docs/command-line.md'", SWOOP_SOURCE_DIR);
    assert_string_equal(help.err, "");
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        char flag[64];
        snprintf(flag, sizeof flag, "--%s", options[id].name);
        assert_contains(help.out, flag);
        assert_contains(manual.out, flag);
    }
    assert_string_equal(must_run("swoop --version").out, "swoop " SWOOP_VERSION "\n");
    assert_contains(must_run("swoop --list-readers").out, "stl");
}

static void the_command_line_wins_over_the_config_file(void **state) {
    scratch_text(
        "config/swoop/config.json",
        "{\"resolution\": [8, 4], \"background-color\": \"#ff0000\", \"scene\": \"cube\", \"gird\": true}");
    Run run = must_run("swoop --output red.png && swoop --quiet --background-color 0,0,1 --output blue.png &&"
                       "swoop --no-config --resolution 8,4 --output plain.png");
    assert_contains(run.err, "unknown key \"gird\"; did you mean \"grid\"?");
    const char *names[] = {"red.png", "blue.png", "plain.png"};
    const Pixel corners[] = {0xffff0000, 0xff0000ff, 0xffffffff};
    for (int i = 0; i < 3; i++) {
        Pixel *pixels = scratch_read_png(names[i], 8, 4);
        assert_int_equal(pixels[0], corners[i]);
        free(pixels);
    }
    // Its scene is only a default.
    scratch_cuboid("box.obj");
    must_run("swoop box.obj --info");

    scratch_text("config/swoop/config.json", "{\"threads\": \"many\"}");
    must_fail(2, "config.json: \"threads\": expected a whole number", "swoop --info");
    must_run("swoop --help && swoop --no-config --info && rm config/swoop/config.json");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(wrong_usage_exits_2_and_says_what_to_do),
                                       cmocka_unit_test(an_absent_instruction_set_exits_2),
                                       cmocka_unit_test(a_size_limit_is_quoted_as_it_was_typed),
                                       cmocka_unit_test(with_no_display_it_points_to_output),
                                       cmocka_unit_test(the_help_and_the_manual_name_every_flag),
                                       cmocka_unit_test(the_command_line_wins_over_the_config_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
