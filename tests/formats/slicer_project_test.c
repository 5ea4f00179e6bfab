#include "base/memory.h"
#include "formats/3mf/paint.h"
#include "support/archive.h"

#include <stdio.h>
#include <string.h>

#define BAMBU_MODEL                                                                                      \
    {"3D/Objects/a.model", MODEL("<object id='1'>" RECTANGLE("", "paint_color='8'") "</object>", "")}, { \
        ROOT_PART, MODEL("<object id='9'><components>" COMPONENT COMPONENT COMPONENT COMPONENT           \
                         "</components></object>",                                                       \
                         "<item objectid='9'/>")                                                         \
    }
#define COMPONENT "<component p:path='/3D/Objects/a.model' objectid='1'/>"

static void bambu_parts_have_their_names_and_filaments(void **state) {
    (void)state;
    Scene *scene = must_load_file(SCRATCH_ZIP(
        "a.3mf", BAMBU_MODEL,
        {"Metadata/project_settings.config",
         "{\"filament_colour\":[\"#FF0000\",\"#00FF00\",\"#0000FFFF\"],"
         "\"mixed_filament_definitions\":\"1,2,0,0,50,0,g;1,3,1,1,20,0,g,w,u2\"}"},
        {"Metadata/model_settings.config",
         "<config><object id='9'><metadata key='name' value='toy'/><metadata key='extruder' value='3'/>"
         "<part id='1' subtype='normal_part'/><part id='1' subtype='modifier_part'/>"
         "<part id='1'><metadata key='name' value='hat'/><metadata key='extruder' value='1'/></part>"
         "<part id='1'><metadata key='extruder' value='4'/></part></object>"
         "<plate><metadata key='name' value='not an object'/></plate></config>"}));
    assert_int_equal(scene->part_count, 3);
    assert_string_equal(scene->parts[0].name, "toy");
    assert_string_equal(scene->parts[1].name, "hat");
    assert_int_equal(triangle_colour(scene, 0, 0), 0xff0000ff);
    assert_int_equal(triangle_colour(scene, 0, 1), 0xff00ff00);
    assert_int_equal(triangle_colour(scene, 1, 0), 0xffff0000);
    assert_int_equal(triangle_colour(scene, 2, 0), 0xffcc0033);
    assert_warning(scene, "modifiers");
    scene_destroy(scene);
}

static void damaged_settings_cost_only_the_colours(void **state) {
    (void)state;
    Scene *scene =
        must_load_file(SCRATCH_ZIP("a.3mf", BAMBU_MODEL, {"Metadata/project_settings.config", "{\n["}));
    assert_int_equal(measure_scene(scene, NULL).triangles, 8);
    assert_warning(scene, "project_settings.config: line 2: bad JSON");
    scene_destroy(scene);
}

// A fuzzer's changes to these parts would only ever fail the archive's checksum.
static void no_change_to_the_settings_costs_the_shapes(void **state) {
    (void)state;
    const char *const parts[][2] = {
        {"Metadata/project_settings.config", "{\"filament_colour\":[\"#FF0000\",\"\"],\"mixed_filament_"
                                             "definitions\":\"1,2,1,1,50,0,g;2,1,1,1,0,0,g,112\"}"},
        {"Metadata/Slic3r_PE.config", "; extruder_colour = \"\";#00FF00\n; filament_colour = #FF8000\n"},
        {"Metadata/Slic3r_PE_model.config",
         "<c><object id='1'><volume firstid='0' lastid='0'/><volume firstid='1' lastid='1'/></object></c>"}};
    const char marks[] = "0199-,;=#\"\n ";
    Random random = {1};
    for (size_t i = 0; i < 450; i++) {
        char *text = strdup(parts[i % 3][1]), name[32];
        for (size_t change = 0; change <= i % 4; change++) {
            size_t at = random_next(&random) % strlen(text);
            text[at] = marks[random_next(&random) % strlen(marks)];
        }
        snprintf(name, sizeof name, "%zu.3mf", i);
        Scene *scene = must_load_file(
            SCRATCH_ZIP(name, {parts[i % 3][0], text},
                        {ROOT_PART, MODEL("<object id='1'>" RECTANGLE("", "paint_color='0C'") "</object>",
                                          "<item objectid='1'/>")}));
        assert_near(measure_scene(scene, NULL).area, 2, 0);
        scene_destroy(scene);
        free(text);
    }
}

static void prusa_volumes_are_runs_of_triangles(void **state) {
    (void)state;
    Scene *scene = must_load_file(SCRATCH_ZIP(
        "a.3mf",
        {ROOT_PART,
         MODEL("<object id='1'>" RECTANGLE("", "") "</object>", "<item objectid='1'/><item objectid='1'/>")},
        {"Metadata/Slic3r_PE.config",
         "; generated\r\n\r\n; extruder_colour = \"\";#00FF00\r\n; filament_colour = #FF8000;#111111\r\n"},
        {"Metadata/Slic3r_PE_model.config",
         "<config><object id='1'><metadata key='name' value='boat'/><volume firstid='0' lastid='0'>"
         "<metadata key='volume_type' value='ModelPart'/></volume><volume firstid='1' lastid='1'>"
         "<metadata key='name' value='flag'/><metadata key='extruder' "
         "value='2'/></volume></object></config>"}));
    assert_true(scene->mesh_count == 2 && scene->part_count == 4);
    assert_string_equal(scene->parts[2].name, "boat");
    assert_string_equal(scene->parts[3].name, "flag");
    assert_int_equal(triangle_colour(scene, 2, 0), 0xffff8000);
    assert_int_equal(triangle_colour(scene, 3, 0), 0xff00ff00);
    assert_surface(scene, 4, 4);
}

static void a_painted_triangle_takes_the_filament_that_covers_most(void **state) {
    (void)state;
    const struct {
        const char *code;
        int filament;
        bool is_mixed;
    } cases[] = {{"4", 1, false},   {"8", 2, false},    {"0C", 3, false},  {"2FC", 20, false},
                 {"441", 1, false}, {"48403", 1, true}, {"0482", 2, true}, {"1C1C1C03", 4, true},
                 {"43", 0, false},  {"x", 0, false},    {"", 0, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bool is_mixed = false;
        assert_int_equal(paint_main_filament(cases[i].code, &is_mixed), cases[i].filament);
        assert_int_equal(is_mixed, cases[i].is_mixed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bambu_parts_have_their_names_and_filaments),
        cmocka_unit_test(damaged_settings_cost_only_the_colours),
        cmocka_unit_test(no_change_to_the_settings_costs_the_shapes),
        cmocka_unit_test(prusa_volumes_are_runs_of_triangles),
        cmocka_unit_test(a_painted_triangle_takes_the_filament_that_covers_most),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
