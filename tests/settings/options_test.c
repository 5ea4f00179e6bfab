#include "base/memory.h"
#include "settings/arguments.h"
#include "settings/config.h"
#include "settings/value.h"
#include "support/program.h"

#include <stdio.h>
#include <string.h>

// The words of `line` are separated by '|'. Whatever the settings point to is gone on return.
static bool apply(Settings *settings, const char *line, Error *error) {
    char copy[256];
    const char *words[16], *files[16];
    size_t count = 0;
    snprintf(copy, sizeof copy, "%s", line);
    for (char *word = strtok(copy, "|"); word; word = strtok(NULL, "|")) words[count++] = word;
    bool ok = arguments_apply(settings, words, count, files, error);
    settings->files = NULL;
    return ok;
}

static Settings parse(const char *line) {
    Settings settings = settings_default();
    Error error;
    if (!apply(&settings, line, &error)) fail_msg("%s: %s", line, error.message);
    return settings;
}

static ValueText value_of(const Settings *settings, const char *name) {
    const Option *option = &options[option_named(name)];
    return value_format(option, (const char *)settings + option->offset);
}

static void values_are_taken_as_people_type_them(void **state) {
    static const char *const cases[][3] = {
        {"--resolution=640,480", "resolution", "640,480"},
        {"--resolution|640x480", "resolution", "640,480"},
        {"--resolution|640 X 480", "resolution", "640,480"},
        {"--resolution|640×480", "resolution", "640,480"},
        {"--camera-position|-1,+.5,1e3", "camera-position", "-1,0.5,1000"},
        {"--camera-position|( 1, 2, 3 )", "camera-position", "1,2,3"},
        {"--camera-position|1 2\t3\r", "camera-position", "1,2,3"},
        {"--camera-position=[1;2;4500000.01]", "camera-position", "1,2,4500000.01"},
        {"--camera-view-up|-z", "camera-view-up", "0,0,-1"},
        {"--up|z", "up", "+Z"},
        {"--up|-X", "up", "-X"},
        {"--up=0,2,0", "up", "+Y"},
        {"--color|#FF3300", "color", "1,0.2,0"},
        {"--color|ff3300", "color", "1,0.2,0"},
        {"--color=#f30", "color", "1,0.2,0"},
        {"--color|White", "color", "1,1,1"},
        {"--shading|PBR", "shading", "pbr"},
        {"--threads|4.0", "threads", "4"},
        {"--animation-time|-2.5", "animation-time", "-2.5"},
        {"--light-intensity=0.1", "light-intensity", "0.1"},
        {"--section|0,0,1,-2", "section", "0,0,1,-2"},
        {"--section=1,0,0,0|--section=none", "section", "none"},
        {"-gxe", "style", "edges"},
        {"-gx|--grid=No", "grid", "false"},
        {"--edges|--edges=false", "style", "solid"},
        {"--camera-orthographic", "projection", "orthographic"},
        {"--engine|span|--projection|angular", "engine", "ray"},
        {"--projection|angular|--engine|span", "projection", "perspective"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Settings settings = parse(cases[i][0]);
        assert_string_equal(value_of(&settings, cases[i][1]).text, cases[i][2]);
    }
}

static void mistakes_are_named(void **state) {
    static const char *const cases[][2] = {
        {"--backround-colour=1,1,1", "unknown flag --backround-colour; did you mean --background-color?"},
        {"--colour", "did you mean --color?"},
        {"--camera_position", "did you mean --camera-position?"},
        {"--res", "did you mean --resolution?"},
        {"--INFO", "did you mean --info?"},
        {"-output", "did you mean --output?"},
        {"--output-file", "did you mean --output?"},
        {"--wireframe", "did you mean --style wireframe?"},
        {"--zzz", "--help lists them all"},
        {"-=", "unknown flag"},
        {"--engine|rays", "--engine: expected raster, span or ray, not 'rays'; did you mean ray?"},
        {"--projection|ortho", "did you mean orthographic?"},
        {"--engine|--info", "--engine needs a value: raster, span or ray"},
        {"--color", "in quotes"},
        {"--color|255,128,0", "write '#ff8000'"},
        {"--color|#12345", "#rrggbb"},
        {"--point-size|1,5", "a point before its decimals"},
        {"--point-size|0", "above 0"},
        {"--threads|2.5", "a whole number from 1 to 1024"},
        {"--threads=", "a whole number"},
        {"--animation-time|nan", "a number"},
        {"--animation-time|2s", "not '2s'"},
        {"--resolution|16385,1", "from 1 to 16384"},
        {"--resolution|800", "a width and a height"},
        {"--camera-position|1,2", "three numbers"},
        {"--camera-position|1,2,3,4", "three numbers"},
        {"--camera-position|1.2.3,4", "three numbers"},
        {"--camera-position|1e300,0,0", "three numbers"},
        {"--camera-view-up|0,0,0", "not all zero"},
        {"--up|1,1,0", "+X, -X"},
        {"--section|0,0,0,1", "not zero"},
        {"--grid=maybe", "true or false"},
        {"--output=", "a file's name"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Settings settings = settings_default();
        Error error;
        if (apply(&settings, cases[i][0], &error)) fail_msg("%s was accepted", cases[i][0]);
        assert_contains(error.message, cases[i][1]);
    }
}

static void files_may_stand_anywhere_and_follow_two_dashes(void **state) {
    Settings settings = parse("a.obj|--grid|-|--output|-|--|--axis");
    assert_int_equal(settings.file_count, 3);
    assert_true(settings.grid && settings.given[OPTION_OUTPUT] && !settings.axis);
}

static void numbers_survive_being_printed(void **state) {
    Random random = {1};
    const Option *option = &options[OPTION_CAMERA_POSITION];
    for (int i = 0; i < 1000; i++) {
        Vec3 point = {random_between(&random, -1, 1) / 3, random_between(&random, 1e6, 1e7) / 7,
                      exp(random_between(&random, -40, 40))},
             parsed;
        assert_true(value_parse(option, value_format(option, &point).text, &parsed, &(Error){""}));
        assert_true(parsed.x == point.x && parsed.y == point.y && parsed.z == point.z);
    }
}

static void the_table_is_consistent(void **state) {
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        const Option *option = &options[id];
        assert_int_equal(option_named(option->name), id);
        assert_true(!option->letter || option_with_letter(option->letter) == id);
        assert_int_equal(option->type == VALUE_SWITCH, !option->placeholder);
        if (option->type == VALUE_CHOICE || option->type == VALUE_INTEGER)
            assert_int_equal(option->size, sizeof(int));
    }
}

static void a_config_file_takes_json_values_and_text(void **state) {
    const char *path =
        scratch_text("config.json", "\xEF\xBB\xBF{\r\n\"resolution\": [640, 480], \"grid\": true,"
                                    "\"point-size\": 2.1, \"up\": \"+Z\", \"drape\": \"map.png\","
                                    "\"view\": null, \"--axis\": true}\r\n");
    Config config = {0};
    Settings settings = settings_default();
    assert_true(config_apply(&config, path, &settings, &(Error){""}));
    assert_string_equal(value_of(&settings, "resolution").text, "640,480");
    assert_true(settings.grid && settings.point_size == 2.1 && settings.up.z == 1 &&
                !settings.given[OPTION_VIEW]);
    assert_string_equal(settings.drape, "map.png");
    assert_int_equal(config.warnings.count, 1);
    assert_contains(config.warnings.paths[0], "unknown key \"--axis\"; did you mean \"axis\"?");
    assert_true(config_apply(&config, scratch_path("absent.json"), &settings, &(Error){""}));
    assert_true(config_apply(&config, scratch_text("empty.json", " \n"), &settings, &(Error){""}));
    config_release(&config);
}

static void mistakes_in_a_config_file_are_placed(void **state) {
    static const char *const cases[][2] = {
        {"{\n\"grid\": true,\n}", "config.json: line 3"},
        {"[1]", "expected an object"},
        {"{\"engine\": \"rey\"}", "\"engine\": expected raster, span or ray"},
        {"{\"drape\": 1}", "a file's name in quotes"},
        {"{\"help\": true}", "belongs on the command line"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Config config = {0};
        Settings settings = settings_default();
        Error error;
        assert_false(config_apply(&config, scratch_text("config.json", cases[i][0]), &settings, &error));
        assert_contains(error.message, cases[i][1]);
        config_release(&config);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(values_are_taken_as_people_type_them),
                                       cmocka_unit_test(mistakes_are_named),
                                       cmocka_unit_test(files_may_stand_anywhere_and_follow_two_dashes),
                                       cmocka_unit_test(numbers_survive_being_printed),
                                       cmocka_unit_test(the_table_is_consistent),
                                       cmocka_unit_test(a_config_file_takes_json_values_and_text),
                                       cmocka_unit_test(mistakes_in_a_config_file_are_placed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
