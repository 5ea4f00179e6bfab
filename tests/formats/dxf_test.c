#include "base/memory.h"
#include "support/models.h"

#include <string.h>

// Here a blank stands for a line end.
#define SECTION(name, records) "0 SECTION 2 " name " " records "0 ENDSEC "
#define ENTITIES(records) SECTION("ENTITIES", records)
#define BLOCK(name, records) "0 BLOCK 2 " name " " records "0 ENDBLK "
#define FACE(more) "0 3DFACE 10 0 20 0 11 2 21 0 12 2 22 1 13 0 23 1 " more

static const char *save(const char *groups, const char *line_end) {
    Bytes file = {0};
    for (const char *c = groups; *c; c++)
        bytes_add(&file, *c == ' ' ? line_end : c, *c == ' ' ? strlen(line_end) : 1);
    const char *path = scratch_write("drawing", file.data, file.size);
    free(file.data);
    return path;
}

#define LOAD(groups) must_load_file(save(groups "0 EOF", "\n"))
#define REFUSE(groups, cause) must_refuse_capped(save(groups, "\n"), 900, cause)

static void assert_extent(Scene *scene, const double box[6], double tolerance) {
    assert_box(measure_scene(scene, NULL).bounds, box, tolerance);
    scene_destroy(scene);
}

static Pixel colour_of(const Scene *scene, size_t instance) {
    const Mesh *mesh = &scene->meshes[scene->instances[instance].mesh];
    return mesh->colours ? mesh->colours[0] : pixel_from_colour(scene->materials[mesh->material].base);
}

static void text_is_read_with_any_line_end_and_binary_with_either_code_size(void **state) {
    assert_surface(must_load_file(save("999 note " ENTITIES(FACE("")) "0 EOF ", "\r\n  ")), 2, 2);
    for (size_t size = 1; size <= 2; size++) {
        Bytes file = {0};
        bytes_add(&file, "AutoCAD Binary DXF\r\n\x1a", 22);
        const struct {
            uint16_t code;
            const char *text;
        } groups[] = {{0, "SECTION"}, {2, "ENTITIES"}, {0, "3DFACE"}, {11}, {22}, {0, "ENDSEC"}, {0, "EOF"}};
        for (size_t i = 0; i < COUNT_OF(groups); i++) {
            bytes_add(&file, &groups[i].code, size);
            if (groups[i].text) bytes_add(&file, groups[i].text, strlen(groups[i].text) + 1);
            if (!groups[i].text) BYTES_ADD(&file, double, 2);
        }
        assert_surface(must_load("a.dxf", file.data, file.size), 1, 2);
        must_refuse("a.dxf", file.data, file.size - 20, "cut short");
        free(file.data);
    }
}

static void blocks_nest_turn_and_repeat_about_their_base_points(void **state) {
    Scene *scene = LOAD(SECTION("BLOCKS", BLOCK("Tile", "10 1 20 0 " FACE(""))
                                              BLOCK("ROW", "0 INSERT 2 TILE 41 2 70 3 44 10 "))
                            ENTITIES("0 INSERT 2 row 10 500000.25 20 5400000.5 50 90 "));
    assert_true(scene->mesh_count == 1 && scene->instance_count == 3);
    assert_extent(scene, (double[]){499999.25, 5399998.5, 0, 500000.25, 5400022.5, 0}, 1e-6);
}

static void colours_and_layers_are_inherited(void **state) {
    Scene *scene = LOAD(SECTION("HEADER", "9 $INSUNITS 70 4 ")
                            SECTION("TABLES", "0 LAYER 2 Roof 62 1 0 LAYER 2 Old 62 -3 ")
                                SECTION("BLOCKS", BLOCK("B", FACE("8 0 ") FACE("8 0 62 0 ")))
                                    ENTITIES(FACE("8 ROOF 62 141 ") FACE("8 Old ") FACE("8 Site 420 1056816 ")
                                                 FACE("67 1 ") "0 INSERT 2 B 8 Roof 62 5 "));
    assert_string_equal(scene->unit, "mm");
    const Pixel expected[] = {0xff7fdfff, 0xff00ff00, 0xff102030, 0xffff0000, 0xff0000ff};
    assert_int_equal(scene->instance_count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) assert_int_equal(colour_of(scene, i), expected[i]);
    assert_string_equal(scene->parts[scene->instances[4].part].name, "Roof");
    assert_true(scene->part_count == 3 && scene->parts[1].hidden);
    assert_warning(scene, "switched off");
    scene_destroy(scene);
}

static void curves_lie_where_their_axes_put_them(void **state) {
    assert_extent(LOAD(ENTITIES("0 ARC 10 5 20 0 40 2 50 270 51 90 230 -1 ")),
                  (double[]){-7, -2, 0, -5, 2, 0}, 1e-6);
    assert_extent(LOAD(ENTITIES("0 LWPOLYLINE 38 3 10 0 20 0 42 1 10 4 20 0 ")),
                  (double[]){0, -2, 3, 4, 0, 3}, 1e-6);
    assert_extent(LOAD(ENTITIES("0 ELLIPSE 10 0 20 0 11 0 21 4 40 0.5 41 0 42 6.283185 ")),
                  (double[]){-2, -4, 0, 2, 4, 0}, 1e-6);
    assert_extent(LOAD(ENTITIES("0 POLYLINE 70 8 0 VERTEX 10 1 30 2 0 VERTEX 20 3 30 4 0 SEQEND ")),
                  (double[]){0, 0, 2, 1, 3, 4}, 0);
    // A quarter of a circle, as a rational curve.
    Scene *scene = LOAD(ENTITIES("0 SPLINE 71 2 40 0 40 0 40 0 40 1 40 1 40 1 41 1 41 0.70710678 41 1 10 1 "
                                 "20 0 10 1 20 1 10 0 20 1 "));
    for (size_t i = 0; i < scene->meshes[0].primitive_count; i++)
        assert_near(vec3_length(placed_corner(scene, 0, i, 1)), 1, 1e-6);
    assert_extent(scene, (double[]){0, 0, 0, 1, 1, 0}, 1e-6);
}

static void every_kind_of_surface_has_its_area(void **state) {
    assert_surface(LOAD(ENTITIES("0 LINE 11 3 39 2 ")), 2, 6);
    assert_surface(LOAD(ENTITIES("0 SOLID 11 2 22 1 13 2 23 1 39 3 ")), 12, 22);
    assert_surface(
        LOAD(ENTITIES(
            "0 MESH 92 4 10 0 20 0 10 2 20 0 10 2 20 1 10 0 20 1 93 5 90 4 90 0 90 1 90 2 90 3 94 0 90 0 ")),
        2, 2);
    assert_surface(LOAD(ENTITIES("0 POLYLINE 70 16 71 2 72 2 0 VERTEX 10 0 0 VERTEX 20 1 0 VERTEX 10 2 0 "
                                 "VERTEX 10 2 20 1 0 SEQEND ")),
                   2, 2);
    Scene *scene = LOAD(ENTITIES("0 POLYLINE 70 64 0 VERTEX 70 192 0 VERTEX 70 192 10 2 0 VERTEX 70 192 20 1 "
                                 "0 VERTEX 70 128 71 1 72 -2 73 3 0 SEQEND "));
    assert_int_equal(scene->meshes[0].hidden_edges[0], 2);
    assert_surface(scene, 1, 1);
}

static void what_is_left_out_or_wrong_is_named(void **state) {
    Scene *scene = LOAD(ENTITIES(FACE("") "0 3DSOLID "));
    assert_warning(scene, "3DSOLID entities are not drawn");
    scene_destroy(scene);
    REFUSE("0 SECTION 2 ENTITIES " FACE(""), "the file is cut short");
    REFUSE(ENTITIES("0 LINE 10 one ") "0 EOF", "line 8: expected a number, found 'one'");
    REFUSE(ENTITIES("0 3DSOLID ") "0 EOF", "nothing to draw: 3DSOLID");
    REFUSE(ENTITIES("0 POLYLINE 70 64 0 VERTEX 70 128 71 1 ") "0 EOF",
           "a face uses vertex 1, but there are 0");
    REFUSE(SECTION("BLOCKS", BLOCK("A", "0 INSERT 2 A ")) ENTITIES("0 INSERT 2 A ") "0 EOF",
           "inserts itself");
    REFUSE(ENTITIES("0 INSERT 2 A 70 30000 71 30000 ") "0 EOF", "copies of blocks");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_read_with_any_line_end_and_binary_with_either_code_size),
        cmocka_unit_test(blocks_nest_turn_and_repeat_about_their_base_points),
        cmocka_unit_test(colours_and_layers_are_inherited),
        cmocka_unit_test(curves_lie_where_their_axes_put_them),
        cmocka_unit_test(every_kind_of_surface_has_its_area),
        cmocka_unit_test(what_is_left_out_or_wrong_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
