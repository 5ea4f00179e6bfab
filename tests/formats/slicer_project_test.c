#include "base/memory.h"
#include "formats/3mf/paint.h"
#include "support/archive.h"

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
        cmocka_unit_test(prusa_volumes_are_runs_of_triangles),
        cmocka_unit_test(a_painted_triangle_takes_the_filament_that_covers_most),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
