#include "base/memory.h"
#include "support/archive.h"

#include <string.h>
#include <zlib.h>

#define PLAIN "<object id='1' name='plate'>" RECTANGLE("", "") "</object>"
#define ITEM "<item objectid='1'/>"

static Scene *load_model(const char *xml) { return must_load_file(SCRATCH_ZIP("a.3mf", {ROOT_PART, xml})); }

static void refuse_model(const char *xml, const char *cause) {
    must_refuse_capped(SCRATCH_ZIP("a.3mf", {ROOT_PART, xml}), 32, cause);
}

static void the_root_part_is_found_by_its_relationship(void **state) {
    (void)state;
    Scene *scene = must_load_file(SCRATCH_ZIP(
        "no extension",
        {"3d/My Part.model",
         "\xef\xbb\xbf" MODEL(PLAIN "<object id='2'>" RECTANGLE("", "") "</object>", ITEM)},
        {"_rels/.rels", "<Relationships><Relationship Type='a/thumbnail' Target='/x.png'/>"
                        "<Relationship Type='a/3dmodel' Target='/3D/my%20part.model'/></Relationships>"}));
    assert_string_equal(scene->format, "3mf");
    assert_string_equal(scene->unit, "mm");
    assert_string_equal(scene->parts[0].name, "plate");
    assert_point(scene->up, 0, 0, 1, 0);
    assert_true(scene->materials[0].unpainted);
    assert_surface(scene, 2, 2);
}

static void components_nest_across_parts_and_units(void **state) {
    (void)state;
    Scene *scene = must_load_file(SCRATCH_ZIP(
        "a.3mf", {"3D/Objects/b.model", "<model unit='foot'><resources>" PLAIN "</resources></model>"},
        {ROOT_PART,
         "<model unit='inch' xmlns:q='a/3dmanufacturing/production/2015' requiredextensions='q'><resources>"
         "<object id='2'><components><component objectid='1'/><component objectid='1' "
         "transform='1 0 0 0 1 0 0 0 1 0 0 7'/>"
         "</components></object><object id='1'><components><component "
         "q:path='/3D/Objects/b.model' objectid='1' "
         "transform='0 1 0 -1 0 0 0 0 1 1 0 0'/></components></object></resources>"
         "<build><item objectid='2' transform='2 0 0 0 2 0 0 0 2 100 0 0'/></build></model>"}));
    assert_string_equal(scene->unit, "in");
    assert_true(scene->mesh_count == 1 && scene->part_count == 2);
    assert_point(placed_corner(scene, 1, 0, 1), 102, 48, 14, 1e-9);
    scene_destroy(scene);
}

static void numbers_keep_their_precision_in_any_spelling(void **state) {
    (void)state;
    Scene *scene = load_model(
        MODEL("<object id='1'><mesh><vertices><vertex x='5000000.01' y='+1.' z=' .5 '/>\r"
              "<vertex z='0,5' y='1' x='5000000.03'/><vertex x='5.00000001E+006' y='2' z='5e-1'/></vertices>"
              "<triangles><triangle v3='2' v2='1' v1='0'/></triangles></mesh></object>",
              ITEM));
    assert_point(placed_corner(scene, 0, 0, 0), 5000000.01, 1, 0.5, 1e-6);
    assert_point(placed_corner(scene, 0, 0, 1), 5000000.03, 1, 0.5, 1e-6);
    scene_destroy(scene);
}

static void unknown_resources_are_passed_over(void **state) {
    (void)state;
    assert_surface(
        load_model(MODEL("<s:slicestack id='5'><s:slice><s:vertices><s:vertex x='1' "
                         "y='2'/></s:vertices></s:slice></s:slicestack>"
                         "<object id='1' pid='5' pindex='3'>" RECTANGLE("", "") "</object><x:thing/>",
                         ITEM)),
        2, 2);
}

static void beams_are_lines_with_a_warning(void **state) {
    (void)state;
    Scene *scene = load_model(MODEL("<object id='1'><mesh>" RECTANGLE_VERTICES
                                    "<b:beamlattice><b:beams><b:beam v1='3' v2='1'/>"
                                    "</b:beams></b:beamlattice></mesh></object>",
                                    ITEM));
    assert_int_equal(scene->meshes[0].kind, PRIMITIVE_LINES);
    assert_point(placed_corner(scene, 0, 0, 0), 0, 1, 0, 0);
    assert_warning(scene, "drawn as lines");
    scene_destroy(scene);
}

#define COLOURED(first, second)                                                                        \
    MODEL("<basematerials id='1'><base displaycolor='#FF0000'/><base displaycolor='#0000ff'/><base "   \
          "displaycolor='#00FF0080'/></basematerials>"                                                 \
          "<m:colorgroup id='2'><m:color color='#FFFFFF33'/><m:color color='#102030'/></m:colorgroup>" \
          "<m:compositematerials id='3' matid='1' matindices='0 1'><m:composite values='0.8 "          \
          "0.2'/></m:compositematerials>"                                                              \
          "<m:multiproperties id='4' pids='1 2'><m:multi pindices='1'/></m:multiproperties>"           \
          "<object id='1' pid='1' pindex='0'>" RECTANGLE(first, second) "</object>",                   \
          ITEM)

static void triangles_take_their_own_colour_or_their_objects(void **state) {
    (void)state;
    const struct {
        const char *xml;
        Pixel first, second;
    } cases[] = {{COLOURED("", ""), 0xffff0000, 0xffff0000},
                 {COLOURED("p1='1'", "pid='2' p1='0'"), 0xff0000ff, 0xffffffff},
                 {COLOURED("pid='3' p1='0'", "pid='4' p1='0'"), 0xffcc0033, 0xff7c7cff}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene *scene = load_model(cases[i].xml);
        assert_int_equal(triangle_colour(scene, 0, 0), cases[i].first);
        assert_int_equal(triangle_colour(scene, 0, 1), cases[i].second);
        assert_surface(scene, 2, 2);
    }
}

static void corners_may_differ_and_materials_be_see_through(void **state) {
    (void)state;
    Scene *scene = load_model(COLOURED("p1='2'", "pid='2' p1='1' p2='0' p3='1'"));
    assert_int_equal(scene->part_count, 1);
    assert_memory_equal(scene->meshes[0].colours, ((Pixel[]){0xff102030, 0xffffffff, 0xff102030}),
                        3 * sizeof(Pixel));
    assert_int_equal(triangle_colour(scene, 1, 0), 0x8000ff00);
    assert_true(scene->materials[0].alpha_mode == ALPHA_OPAQUE &&
                scene->materials[1].alpha_mode == ALPHA_BLEND);
    assert_surface(scene, 2, 2);
}

static void textures_come_from_the_archive(void **state) {
    (void)state;
    const char *xml =
        MODEL("<m:texture2d id='2' path='/3D/a.png' tilestyleu='clamp' tilestylev='mirror' filter='nearest'/>"
              "<m:texture2dgroup id='3' texid='2'><m:tex2coord u='2' v='1'/><m:tex2coord u='2' v='0'/>"
              "<m:tex2coord u='0' v='0'/></m:texture2dgroup>"
              "<object id='1'>" RECTANGLE("pid='3' p1='2' p2='1' p3='0'", "") "</object>",
              ITEM);
    Scene *scene = must_load_file(SCRATCH_ZIP(
        "a.3mf", {ROOT_PART, xml}, {"3D/a.png", .path = scratch_png("a.png", (Pixel[]){0}, 1, 1)}));
    assert_int_equal(scene->materials[1].maps[MAP_BASE].texture, 0);
    assert_true(scene->textures[0].wrap_u == WRAP_CLAMP && scene->textures[0].wrap_v == WRAP_MIRROR &&
                scene->textures[0].nearest);
    assert_uvs_follow_positions(scene, 1);
    assert_surface(scene, 2, 2);
    scene = load_model(xml);
    assert_warning(scene, "/3D/a.png: not in the archive");
    scene_destroy(scene);
}

// One stored entry, whose sizes and offset are all in ZIP64's extra fields.
static Bytes zip64(const char *xml, uint64_t declared_size) {
    uint64_t size = strlen(xml);
    uint32_t crc = (uint32_t)crc32(0, (const Bytef *)xml, (uInt)size);
    Bytes file = {0};
    uint64_t directory = 0;
    for (int is_central = 0; is_central < 2; is_central++) {
        directory = file.size;
        bytes_add(&file, is_central ? "PK\1\2\55\0" : "PK\3\4", is_central ? 6 : 4);
        BYTES_ADD(&file, uint16_t, 45, 0, 0, 0, 33); // version, flags, method, time, date
        BYTES_ADD(&file, uint32_t, crc, UINT32_MAX, UINT32_MAX);
        BYTES_ADD(&file, uint16_t, sizeof ROOT_PART - 1, is_central ? 28 : 20);
        if (is_central) BYTES_ADD(&file, uint16_t, 0, 0, 0, 0, 0, UINT16_MAX, UINT16_MAX);
        bytes_print(&file, ROOT_PART);
        BYTES_ADD(&file, uint16_t, 1, is_central ? 24 : 16);
        BYTES_ADD(&file, uint64_t, declared_size, size);
        bytes_add(&file, is_central ? "\0\0\0\0\0\0\0" : xml, is_central ? 8 : size);
    }
    uint64_t end = file.size;
    BYTES_ADD(&file, uint32_t, 0x06064b50, 44, 0, 45 << 16 | 45, 0, 0);
    BYTES_ADD(&file, uint64_t, 1, 1, end - directory, directory);
    BYTES_ADD(&file, uint32_t, 0x07064b50, 0, (uint32_t)end, 0, 1);
    BYTES_ADD(&file, uint32_t, 0x06054b50, 0, UINT32_MAX, UINT32_MAX, UINT32_MAX);
    BYTES_ADD(&file, uint16_t, 0);
    return file;
}

static void zip64_is_read_and_checked(void **state) {
    (void)state;
    const char *xml = MODEL(PLAIN, ITEM);
    Bytes file = zip64(xml, strlen(xml));
    assert_surface(must_load("a.3mf", file.data, file.size), 2, 2);
    for (size_t size = 4; size < file.size; size += 7) must_refuse("a.3mf", file.data, size, "cut short");
    *(char *)memmem(file.data, file.size, "plate", 5) = 's';
    must_refuse("a.3mf", file.data, file.size, "cannot be unpacked");
    free(file.data);
}

static void unpacking_is_limited(void **state) {
    (void)state;
    Bytes file = zip64(MODEL(PLAIN, ITEM), (uint64_t)1 << 40);
    must_refuse_capped(scratch_write("a.3mf", file.data, file.size), 32, "unpacks to more than 64 MiB");
    free(file.data);
    file = zip64(MODEL(PLAIN, ITEM), 10);
    must_refuse("a.3mf", file.data, file.size, "more than the 10 bytes that it declares");
    free(file.data);
}

static void faults_are_named_with_their_part_and_line(void **state) {
    (void)state;
    const char *const faults[][2] = {
        {"<model>\n<resources>" PLAIN, ROOT_PART ": line 2: the XML is cut short"},
        {"<!DOCTYPE model [<!ENTITY a 'aa'>]><model/>", "line 1: a DOCTYPE is not allowed"},
        {"<model unit='furlong'/>", "unknown unit 'furlong'"},
        {"<model xmlns:v='a/volumetric/2022' requiredextensions='v'/>",
         "the required extension a/volumetric/2022"},
        {MODEL("<object id='1'><vertex x='1' y='one'/></object>", ""),
         "line 2: <vertex> y: expected a number, found 'one'"},
        {MODEL("<object id='1'>" RECTANGLE_VERTICES "<triangle v1='0' v2='4'/></object>", ""),
         "line 2: <triangle> refers to vertex 4, but there are 4"},
        {MODEL(PLAIN, "<item objectid='1' transform='1 0 0'/>"),
         "line 3: <item> transform: expected 12 numbers, found 3"},
        {MODEL(PLAIN, ITEM "<item objectid='1' p:path='/gone.model'/>"),
         "line 3: the archive has no part /gone.model"},
        {MODEL(PLAIN, ITEM "<item objectid='2'/>"), ROOT_PART ": there is no object 2"},
        {MODEL(PLAIN "\n" PLAIN, ITEM), "line 3: a second resource with the id 1"},
        {MODEL("<object id='1'><component objectid='1'/></object>", ITEM), "line 2: object 1: holds itself"},
        {COLOURED("", "p1='3'"), "object 1: triangle 1: refers to property 3 of resource 1, which has 3"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) refuse_model(faults[i][0], faults[i][1]);
    must_refuse_capped(SCRATCH_ZIP("a.zip", {"a.stl", "solid"}), 32, "a ZIP archive without a 3MF model");
}

static void refuse_chain(int depth, int copies, const char *cause) {
    Bytes xml = {0};
    bytes_print(&xml, "<model><resources>" PLAIN);
    for (int id = 2; id <= depth; id++) {
        bytes_print(&xml, "<object id='%d'>", id);
        for (int i = 0; i < copies; i++) bytes_print(&xml, "<component objectid='%d'/>", id - 1);
        bytes_print(&xml, "</object>");
    }
    bytes_print(&xml, "</resources><build><item objectid='%d'/></build></model>%c", depth, '\0');
    refuse_model((char *)xml.data, cause);
    free(xml.data);
}

static void nesting_and_instancing_are_limited(void **state) {
    (void)state;
    refuse_chain(1000, 1, "components nest more than 64 deep");
    refuse_chain(40, 2, "more than 1048576 placed objects");
}

static void other_namespaces_are_ignored_and_targets_may_be_relative(void **state) {
    assert_surface(
        must_load_file(SCRATCH_ZIP(
            "a.3mf",
            {"_rels/.rels",
             "<Relationships><Relationship Type='a/3dmodel' Target='./x/../3D/a.model'/></Relationships>"},
            {"3D/parts/b.model", MODEL(PLAIN, "")},
            {"3D/a.model",
             "<model xmlns:v='urn:vendor' v:unit='furlong'><resources><v:object/><object id='1'>"
             "<extra xmlns='urn:other'><vertex/></extra><component objectid='1' p:path='parts/b.model' "
             "v:transform='x'/>"
             "</object></resources><build><item objectid='1'/><v:item/></build></model>"})),
        2, 2);
}

static void mixtures_and_layers_follow_the_materials_extension(void **state) {
    Scene *scene = load_model(MODEL(
        "<basematerials id='2'><base displaycolor='#FFFF00'/><base displaycolor='#0000FE'/></basematerials>"
        "<m:colorgroup id='3'><m:color color='#00FFFF'/></m:colorgroup>"
        "<m:compositematerials id='4' matid='2' matindices='0 1'><m:composite values='0 0 "
        "1'/></m:compositematerials>"
        "<m:multiproperties id='5' pids='2 3' blendmethods='multiply'><m:multi pindices='0 0 "
        "9'/></m:multiproperties>"
        "<object id='1'>" RECTANGLE("pid='4' p1='0'", "pid='5' p1='0'") "</object>",
        ITEM));
    assert_int_equal(triangle_colour(scene, 0, 0), 0xff80807f);
    assert_int_equal(triangle_colour(scene, 0, 1), 0xff00ff00);
    scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_root_part_is_found_by_its_relationship),
        cmocka_unit_test(components_nest_across_parts_and_units),
        cmocka_unit_test(numbers_keep_their_precision_in_any_spelling),
        cmocka_unit_test(unknown_resources_are_passed_over),
        cmocka_unit_test(beams_are_lines_with_a_warning),
        cmocka_unit_test(triangles_take_their_own_colour_or_their_objects),
        cmocka_unit_test(corners_may_differ_and_materials_be_see_through),
        cmocka_unit_test(textures_come_from_the_archive),
        cmocka_unit_test(zip64_is_read_and_checked),
        cmocka_unit_test(unpacking_is_limited),
        cmocka_unit_test(faults_are_named_with_their_part_and_line),
        cmocka_unit_test(nesting_and_instancing_are_limited),
        cmocka_unit_test(other_namespaces_are_ignored_and_targets_may_be_relative),
        cmocka_unit_test(mixtures_and_layers_follow_the_materials_extension),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
