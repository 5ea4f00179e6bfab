#include "support/models.h"

#include <stdlib.h>
#include <string.h>

// An L of area 3 as one polygon, placed twice, in a file whose unit is the centimetre and whose up is +Z.
#define COLLADA(last_index)                                                                                 \
    "<?xml version='1.0'?>\n<COLLADA version='1.4.1'><asset><unit "                                         \
    "meter='0.01'/><up_axis>Z_UP</up_axis></asset>"                                                         \
    "<library_images><image id='i'><init_from>Maps\\Wood.png</init_from></image></library_images>"          \
    "<library_effects><effect id='e'><profile_COMMON><technique sid='t'><lambert><diffuse>"                 \
    "<texture texture='i' "                                                                                 \
    "texcoord='uv'/></diffuse></lambert></technique></profile_COMMON></effect></library_effects>"           \
    "<library_materials><material id='m'><instance_effect url='#e'/></material></library_materials>"        \
    "<library_geometries><geometry id='g'><mesh>"                                                           \
    "<source id='p'><float_array id='a' count='18'>2 0 0 2 1 0 1 1 0 1 2 0 0 2 0 0 0 "                      \
    "0</float_array><technique_common>"                                                                     \
    "<accessor source='#a' count='6' stride='3'><param name='X'/><param name='Y'/><param "                  \
    "name='Z'/></accessor>"                                                                                 \
    "</technique_common></source><vertices id='v'><input semantic='POSITION' source='#p'/></vertices>"      \
    "<polylist count='1' material='s'><input semantic='VERTEX' source='#v' offset='0'/>"                    \
    "<input semantic='TEXCOORD' source='#p' offset='0' set='0'/><vcount>6</vcount><p>0 1 2 3 4 " last_index \
    "</p>"                                                                                                  \
    "</polylist></mesh></geometry></library_geometries><library_visual_scenes><visual_scene id='w'>"        \
    "<node id='first'>" PLACED_L "</node><node id='second'><translate>0 0 5</translate>" PLACED_L "</node>" \
    "</visual_scene></library_visual_scenes><scene><instance_visual_scene url='#w'/></scene></COLLADA>"
#define PLACED_L                                                                                  \
    "<instance_geometry url='#g'><bind_material><technique_common><instance_material symbol='s' " \
    "target='#m'/>"                                                                               \
    "</technique_common></bind_material></instance_geometry>"

static void collada_keeps_its_own_axes_and_unit(void **state) {
    (void)state;
    scratch_png("maps/wood.png", (Pixel[]){0xff804020}, 1, 1);
    Scene *scene = must_load_text("no extension", COLLADA("5"));
    assert_string_equal(scene->format, "collada");
    assert_string_equal(scene->unit, "cm");
    assert_point(scene->up, 0, 0, 1, 0);
    assert_box(measure_scene(scene, NULL).bounds, ((double[]){0, 0, 0, 2, 2, 5}), 0);
    assert_string_equal(scene->parts[1].name, "second");
    assert_int_equal(scene->mesh_count, 1);
    assert_non_null(scene->meshes[0].hidden_edges);
    const Material *material = &scene->materials[scene->meshes[0].material];
    assert_int_equal(material->maps[MAP_BASE].texture, 0);
    assert_int_equal(pixel_from_colour(material->base), 0xffffffff);
    assert_uvs_follow_positions(scene, 0);
    assert_surface(scene, 8, 6);
}

static void damaged_collada_is_refused(void **state) {
    (void)state;
    const char *whole = COLLADA("5");
    must_refuse("a.dae", whole, strlen(whole) - 200, "");
    must_refuse_text("a.dae", COLLADA("6"), "index");
}

// A triangle in a red material. Its corner (2, 0, 0) follows a bone that rises by 4 in a second, and its
// corner (0, 1, 0) morphs by 6 along y meanwhile.
#define CURVE(id, last)                                                                               \
    "AnimationCurve: " #id                                                                            \
    ", \"AnimCurve::\", \"\" {\nKeyTime: *2 {\na: 0,46186158000\n}\nKeyValueFloat: *2 {\na: 0," #last \
    "\n}\n}\n"
#define IDENTITY "*16 {\na: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1\n}\n"
static const char fbx[] =
    "; FBX 7.4.0 project file\nFBXHeaderExtension:  {\nFBXVersion: 7400\n}\n"
    "GlobalSettings:  {\nProperties70:  {\nP: \"UpAxis\", \"int\", \"Integer\", \"\",2\nP: \"FrontAxis\", "
    "\"int\", \"Integer\", \"\",1\n"
    "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",2.54\nP: \"TimeMode\", \"enum\", \"\", "
    "\"\",11\n}\n}\n"
    "Objects:  {\n"
    "Geometry: 1, \"Geometry::\", \"Mesh\" {\nVertices: *9 {\na: 0,0,0,2,0,0,0,1,0\n}\nPolygonVertexIndex: "
    "*3 {\na: 0,1,-3\n}\n"
    "LayerElementMaterial: 0 {\nMappingInformationType: \"AllSame\"\nReferenceInformationType: "
    "\"IndexToDirect\"\nMaterials: *1 {\na: 0\n}\n}\n"
    "Layer: 0 {\nLayerElement:  {\nType: \"LayerElementMaterial\"\nTypedIndex: 0\n}\n}\n}\n"
    "Model: 2, \"Model::sail\", \"Mesh\" {\n}\nModel: 3, \"Model::bone\", \"LimbNode\" {\n}\n"
    "Material: 4, \"Material::red\", \"\" {\nShadingModel: \"lambert\"\nProperties70:  {\nP: "
    "\"DiffuseColor\", \"Color\", \"\", \"A\",1,0,0\n}\n}\n"
    "Deformer: 5, \"Deformer::\", \"Skin\" {\n}\n"
    "Deformer: 6, \"SubDeformer::\", \"Cluster\" {\nIndexes: *1 {\na: 1\n}\nWeights: *1 {\na: "
    "1\n}\nTransform: " IDENTITY "TransformLink: " IDENTITY "}\n"
    "Deformer: 7, \"Deformer::\", \"BlendShape\" {\n}\nDeformer: 8, \"SubDeformer::tall\", "
    "\"BlendShapeChannel\" {\n}\n"
    "Geometry: 9, \"Geometry::tall\", \"Shape\" {\nIndexes: *1 {\na: 2\n}\nVertices: *3 {\na: "
    "0,6,0\n}\nNormals: *3 {\na: 0,0,0\n}\n}\n"
    "AnimationStack: 10, \"AnimStack::hoist\", \"\" {\n}\nAnimationLayer: 11, \"AnimLayer::\", \"\" {\n}\n"
    "AnimationCurveNode: 12, \"AnimCurveNode::T\", \"\" {\n}\nAnimationCurveNode: 13, "
    "\"AnimCurveNode::DeformPercent\", \"\" {\n}\n" CURVE(14, 4)
        CURVE(15, 100) "}\n"
                       "Connections:  {\nC: \"OO\",2,0\nC: \"OO\",3,0\nC: \"OO\",1,2\nC: \"OO\",4,2\nC: "
                       "\"OO\",5,1\nC: \"OO\",6,5\nC: \"OO\",3,6\n"
                       "C: \"OO\",7,1\nC: \"OO\",8,7\nC: \"OO\",9,8\nC: \"OO\",11,10\nC: \"OO\",12,11\nC: "
                       "\"OO\",13,11\n"
                       "C: \"OP\",12,3, \"Lcl Translation\"\nC: \"OP\",13,8, \"DeformPercent\"\nC: "
                       "\"OP\",14,12, \"d|Z\"\nC: \"OP\",15,13, \"d|DeformPercent\"\n}\n";

static void fbx_skins_and_morphs_move(void **state) {
    (void)state;
    Scene *scene = must_load_text("A.FBX", fbx);
    assert_string_equal(scene->format, "fbx");
    assert_string_equal(scene->unit, "in");
    assert_point(scene->up, 0, 0, 1, 0);
    assert_string_equal(scene->parts[0].name, "sail");
    assert_int_equal(pixel_from_colour(scene->materials[scene->meshes[0].material].base), 0xffff0000);
    assert_int_equal(scene_clip_count(scene), 1);
    assert_string_equal(scene->animators[0].clips[0].name, "hoist");
    assert_near(scene->animators[0].clips[0].seconds, 1, 1e-6);
    assert_near(measure_scene(scene, NULL).area, 1, 1e-6);
    scene_pose(scene, 0, 0.25, NULL);
    assert_point(placed_corner(scene, 0, 0, 0), 0, 0, 0, 1e-5);
    assert_point(placed_corner(scene, 0, 0, 1), 2, 0, 1, 1e-5);
    assert_point(placed_corner(scene, 0, 0, 2), 0, 2.5, 0, 1e-5);
    scene_destroy(scene);
}

static void fbx_that_is_cut_short_is_refused(void **state) {
    (void)state;
    for (size_t size = 100; size < sizeof fbx - 3; size += 150) must_refuse("a.fbx", fbx, size, "");
}

static void add_chunk(Bytes *file, uint16_t id, uint32_t size) {
    BYTES_ADD(file, uint16_t, id);
    BYTES_ADD(file, uint32_t, size);
}

static void three_ds_stands_on_z_and_must_be_whole(void **state) {
    (void)state;
    Bytes file = {0};
    add_chunk(&file, 0x4d4d, 86);
    add_chunk(&file, 0x3d3d, 80);
    add_chunk(&file, 0x4000, 74);
    bytes_add(&file, "a", 2);
    add_chunk(&file, 0x4100, 66);
    add_chunk(&file, 0x4110, 44);
    BYTES_ADD(&file, uint16_t, 3);
    BYTES_ADD(&file, float, 0, 0, 0, 2, 0, 0, 0, 0, 1);
    add_chunk(&file, 0x4120, 16);
    BYTES_ADD(&file, uint16_t, 1, 0, 1, 2, 0);
    Scene *scene = must_load("no extension", file.data, file.size);
    assert_string_equal(scene->format, "3ds");
    assert_point(scene->up, 0, 0, 1, 0);
    assert_box(measure_scene(scene, NULL).bounds, ((double[]){0, 0, 0, 2, 0, 1}), 1e-6);
    assert_surface(scene, 1, 1);
    must_refuse("a.3ds", file.data, 80, "offset 80: cut short; the header promises 86 bytes");
    free(file.data);
}

// An MD5 mesh looks for its animation in a file of the same name.
static void other_formats_go_by_extension_and_their_companions_count_against_the_size_limit(void **state) {
    (void)state;
    const char *path = scratch_text(
        "a.md5mesh",
        "MD5Version 10\ncommandline \"\"\nnumJoints 1\nnumMeshes 1\n"
        "\njoints {\n\t\"root\" -1 ( 0 0 0 ) ( 0 0 0 )\n}\n"
        "\nmesh {\n\tnumverts 3\n\tvert 0 ( 0 0 ) 0 1\n"
        "\tvert 1 ( 0 0 ) 1 1\n\tvert 2 ( 0 0 ) 2 1\n\tnumtris 1\n\ttri 0 0 1 2\n"
        "\tnumweights 3\n\tweight 0 0 1 ( 0 0 0 )\n\tweight 1 0 1 ( 2 0 0 )\n\tweight 2 0 1 ( 0 1 0 )\n"
        "}\n\n\n");
    Scene *scene = must_load_file(path);
    assert_string_equal(scene->format, "assimp");
    assert_near(measure_scene(scene, NULL).area, 1, 1e-6);
    scene_destroy(scene);
    char large[2000] = "";
    scratch_write("a.md5anim", large, sizeof large);
    Error error;
    assert_null(load_file(path, &(LoadDef){.max_bytes = 1000}, &error));
    assert_non_null(strstr(error.message, "a.md5anim: larger than the size limit"));
}

static void an_fbx_node_may_be_invisible_and_its_material_clear(void **state) {
    const char *bone = strstr(fbx, "}\nModel: 3"), *colour = strstr(fbx, "P: \"DiffuseColor\"");
    Bytes file = {0};
    bytes_print(&file, "%.*sProperties70: {\nP: \"Visibility\", \"Visibility\", \"\", \"A\",0\n}\n%.*s",
                (int)(bone - fbx), fbx, (int)(colour - bone), bone);
    bytes_print(&file,
                "P: \"TransparencyFactor\", \"Number\", \"\", \"A\",0.75\nP: \"TransparentColor\", "
                "\"Color\", \"\", \"A\",1,1,1\n%s",
                colour);
    Scene *scene = must_load("a.fbx", file.data, file.size);
    assert_true(scene->instances[0].suspended);
    assert_near(scene->materials[scene->meshes[0].material].base.a, 0.25, 1e-6);
    scene_destroy(scene);
    free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(collada_keeps_its_own_axes_and_unit),
        cmocka_unit_test(damaged_collada_is_refused),
        cmocka_unit_test(fbx_skins_and_morphs_move),
        cmocka_unit_test(fbx_that_is_cut_short_is_refused),
        cmocka_unit_test(three_ds_stands_on_z_and_must_be_whole),

        cmocka_unit_test(other_formats_go_by_extension_and_their_companions_count_against_the_size_limit),
        cmocka_unit_test(an_fbx_node_may_be_invisible_and_its_material_clear),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
