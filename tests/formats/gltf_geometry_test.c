#include "base/memory.h"
#include "support/glb.h"

#include <meshoptimizer.h>
#include <stdio.h>
#include <string.h>

#define TRIANGLE_VIEW                                                                                        \
    "'bufferViews':[{'buffer':0,'byteLength':36}],'accessors':[{'bufferView':0,'componentType':5126,'type':" \
    "'VEC3','count':3}]," TRIANGLE_MESH("", "")
#define TRIANGLE_BASE64 "AAAAAAAAAAAAAAAAAAAAQAAAAAAAAAAAAAAAAAAAgD8AAAAA"

static void a_triangle_needs_neither_indices_nor_nodes(void **state) {
    (void)state;
    Glb glb = glb_with_triangle();
    Scene *scene = glb_load(&glb, TRIANGLE_MESH("", ""));
    assert_string_equal(scene->format, "gltf");
    assert_string_equal(scene->unit, "m");
    assert_true(scene->materials[0].unpainted);
    assert_point(placed_corner(scene, 0, 0, 1), 2, 0, 0, 0);
    assert_surface(scene, 1, 1);
}

static void buffers_come_from_data_uris_and_escaped_file_names(void **state) {
    (void)state;
    const float corners[] = {0, 0, 0, 2, 0, 0, 0, 1, 0};
    scratch_write("my bin/dätä 1.bin", corners, sizeof corners);
    scratch_write("50%25.bin", corners, sizeof corners);
    const char *const uris[] = {"data:application/octet-stream;base64," TRIANGLE_BASE64,
                                "my%20bin/d%C3%A4t%c3%a4%201.bin", "My Bin/dätä 1.bin", "50%25.bin"};
    for (size_t i = 0; i < COUNT_OF(uris); i++) {
        char json[512];
        snprintf(json, sizeof json, "'buffers':[{'byteLength':36,'uri':'%s'}]," TRIANGLE_VIEW, uris[i]);
        assert_surface(must_load_file(scratch_gltf("no extension", json)), 1, 1);
    }
}

static void json_may_have_a_byte_order_mark_and_any_line_ends(void **state) {
    (void)state;
    assert_surface(
        must_load_text(
            "A.GLTF",
            "\xef\xbb\xbf{\r\n\t\"asset\":{\"version\":\"2.0\"},\r\"buffers\":[{\"uri\":\"data:;"
            "base64," TRIANGLE_BASE64
            "\"}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":3.6E+001}],\"accessors\":[{\"bufferView\":0,"
            "\"componentType\":5126,\"type\":\"VEC3\",\"count\":3.0}],\n\n"
            "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}]}"),
        1, 1);
}

static void interleaved_attributes_are_taken_apart(void **state) {
    (void)state;
    Glb glb = {0};
    const float vertices[] = {0, 0, 5, 0, 0, 0, 0, 0, 6, 2, 0, 0, 0, 0, 7, 0, 1, 0};
    glb_view(&glb, vertices, sizeof vertices, ",'byteStride':24");
    glb_accessor(&glb, "{'bufferView':0,'byteOffset':12,'componentType':5126,'type':'VEC3','count':3}");
    glb_accessor(&glb, "{'bufferView':0,'componentType':5126,'type':'VEC3','count':3}");
    Scene *scene = glb_load(&glb, TRIANGLE_MESH(",'NORMAL':1", ""));
    assert_point(vec3_from_floats(scene->meshes[0].normals + 6), 0, 0, 7, 0);
    assert_surface(scene, 1, 1);
}

static void sparse_values_replace_those_of_a_view_or_zeros(void **state) {
    (void)state;
    for (int has_view = 0; has_view < 2; has_view++) {
        Glb glb = {0};
        glb_view(&glb, (float[]){0, 0, 3, 9, 9, 9, 9, 9, 9}, 36, "");
        glb_view(&glb, (uint16_t[]){1, 2}, 4, "");
        glb_view(&glb, (float[]){4, 0, 0, 0, 5, 0}, 24, "");
        glb_accessor(&glb, has_view ? "{'bufferView':0," : "{");
        bytes_print(&glb.accessors,
                    "'componentType':5126,'type':'VEC3','count':3,'sparse':{'count':2,"
                    "'indices':{'bufferView':1,'componentType':5123},'values':{'bufferView':2}}}");
        Scene *scene = glb_load(&glb, TRIANGLE_MESH("", ""));
        assert_point(placed_corner(scene, 0, 0, 0), 0, 0, 3 * has_view, 0);
        assert_point(placed_corner(scene, 0, 0, 1), 4, 0, 0, 0);
        assert_point(placed_corner(scene, 0, 0, 2), 0, 5, 0, 0);
        scene_destroy(scene);
    }
}

static void every_mode_joins_vertices_as_the_specification_says(void **state) {
    (void)state;
    const char *const expected[] = {"0 1 2 3 4 5", "01 23 45",        "01 12 23 34 45 50", "01 12 23 34 45",
                                    "012 345",     "012 132 234 354", "120 230 340 450"};
    for (int i = 0; i < 2 * (int)COUNT_OF(expected); i++) {
        int mode = i / 2, is_indexed = i % 2;
        Glb glb = {0};
        GLB_ARRAY(&glb, 3, "", uint8_t, 0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 4, 0, 0, 5, 0, 0);
        GLB_ARRAY(&glb, 1, "", uint32_t, 5, 4, 3, 2, 1, 0);
        char json[256], found[64] = "", *end = found;
        snprintf(json, sizeof json, TRIANGLE_MESH("", ",'mode':%d%s"), mode,
                 is_indexed ? ",'indices':1" : "");
        Scene *scene = glb_load(&glb, json);
        for (size_t primitive = 0; primitive < scene->meshes[0].primitive_count; primitive++) {
            if (primitive > 0) *end++ = ' ';
            for (int corner = 0; corner < (int)scene->meshes[0].kind; corner++) {
                int x = (int)placed_corner(scene, 0, primitive, corner).x;
                *end++ = (char)('0' + (is_indexed ? 5 - x : x));
            }
        }
        assert_string_equal(found, expected[mode]);
        scene_destroy(scene);
    }
}

static void quantised_attributes_are_scaled_only_if_normalised(void **state) {
    (void)state;
    Glb glb = {0};
    GLB_ARRAY(&glb, 3, "", int16_t, 0, 0, 0, -2000, 0, 0, 0, 1000, 0);
    GLB_ARRAY(&glb, 3, ",'normalized':true", int8_t, -128, 127, 0, 0, 0, 127, 0, 0, 127);
    Scene *scene =
        glb_load(&glb, "'extensionsRequired':['KHR_mesh_quantization'],"
                       "'nodes':[{'mesh':0,'scale':[0.001,0.001,0.001]}]," TRIANGLE_MESH(",'NORMAL':1", ""));
    assert_point(vec3_from_floats(scene->meshes[0].normals), -1, 1, 0, 0);
    assert_point(placed_corner(scene, 0, 0, 1), -2, 0, 0, 1e-12);
    scene_destroy(scene);
}

static void a_primitive_keeps_only_its_share_of_common_vertices(void **state) {
    (void)state;
    Glb glb = {0};
    GLB_ARRAY(&glb, 3, "", float, 9, 9, 9, 0, 1, 0, 9, 9, 9, 0, 0, 0, 2, 0, 0);
    GLB_ARRAY(&glb, 1, "", uint8_t, 3, 4, 1);
    GLB_ARRAY(&glb, 3, "", float, 0, 0, 0, 0, 0, 1, 0, 0, 2, 0, 0, 3, 0, 0, 4);
    Scene *scene = glb_load(&glb, TRIANGLE_MESH(",'NORMAL':2", ",'indices':1"));
    const Mesh *mesh = &scene->meshes[0];
    assert_int_equal(mesh->vertex_count, 3);
    assert_near(mesh->normals[3 * mesh_corner(mesh, 0, 1) + 2], 4, 0);
    assert_surface(scene, 1, 1);
}

static void nodes_share_a_mesh_and_only_the_chosen_scene_shows(void **state) {
    (void)state;
    Glb glb = glb_with_triangle();
    Scene *scene = glb_load(
        &glb, "'scene':1,'scenes':[{'nodes':[3]},{'nodes':[2]}],'nodes':["
              "{'mesh':0,'name':'wheel','translation':[0,0,1],'rotation':[0,0,1,1],'scale':[3,1,1]},"
              "{'mesh':0},{'children':[1,0],'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,5000000.01,0,0,1]},{'mesh':0}],"
              "'meshes':[{'name':'disc','primitives':[{'attributes':{'POSITION':0}}]}]");
    assert_int_equal(scene->mesh_count, 1);
    assert_int_equal(scene->instance_count, 2);
    assert_string_equal(scene->parts[0].name, "wheel");
    assert_string_equal(scene->parts[1].name, "disc");
    assert_point(placed_corner(scene, 0, 0, 1), 5000000.01, 6, 1, 1e-8);
    assert_point(placed_corner(scene, 1, 0, 1), 5000002.01, 0, 0, 1e-8);
    scene_destroy(scene);
}

static void a_mirrored_solid_is_not_inside_out(void **state) {
    (void)state;
    Glb glb = {0};
    GLB_ARRAY(&glb, 3, "", float, 0, 0, 0, 6, 0, 0, 0, 1, 0, 0, 0, 1);
    GLB_ARRAY(&glb, 1, "", uint8_t, 0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3);
    Scene *scene =
        glb_load(&glb, "'nodes':[{'mesh':0},{'mesh':0,'scale':[-2,1,1]}]," TRIANGLE_MESH("", ",'indices':1"));
    assert_near(measure_scene(scene, NULL).bounds.min.x, -12, 0);
    assert_near(measure_scene(scene, NULL).volume, 1 + 2, 1e-9);
    scene_destroy(scene);
}

static void gpu_instances_are_placed_within_their_node(void **state) {
    (void)state;
    Glb glb = glb_with_triangle();
    GLB_ARRAY(&glb, 3, "", float, 0, 0, 0, 0, 0, 5);
    GLB_ARRAY(&glb, 4, ",'normalized':true", int8_t, 0, 0, 0, 127, 0, 0, 127, 0);
    GLB_ARRAY(&glb, 3, "", float, 1, 1, 1, 3, 1, 1);
    Scene *scene =
        glb_load(&glb, "'nodes':[{'mesh':0,'translation':[0,7,0],'extensions':{'EXT_mesh_gpu_instancing':"
                       "{'attributes':{'TRANSLATION':1,'ROTATION':2,'SCALE':3}}}}]," TRIANGLE_MESH("", ""));
    assert_int_equal(scene->mesh_count, 1);
    assert_point(placed_corner(scene, 1, 0, 1), -6, 7, 5, 1e-12);
    assert_surface(scene, 2, 4);
}

static void a_tree_may_be_of_any_depth(void **state) {
    (void)state;
    enum { DEPTH = 50000 };
    Bytes json = {0};
    bytes_print(&json, TRIANGLE_MESH("", "") ",'nodes':[{'mesh':0}");
    for (int i = 0; i < DEPTH; i++) bytes_print(&json, ",{'children':[%d],'translation':[0,0,1]}", i);
    bytes_add(&json, "]", 2);
    Glb glb = glb_with_triangle();
    Scene *scene = glb_load(&glb, (char *)json.data);
    assert_point(placed_corner(scene, 0, 0, 0), 0, 0, DEPTH, 0);
    scene_destroy(scene);
    free(json.data);
}

static void add_compressed(Glb *glb, const uint8_t *packed, size_t size, const char *how) {
    char more[256];
    snprintf(more, sizeof more,
             ",'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteOffset':%zu,'byteLength':%zu,%s}}",
             glb->binary.size, size, how);
    glb_view(glb, packed, size, more);
}

static void meshopt_compression_and_filters_are_undone(void **state) {
    (void)state;
    // The exponential filter's numbers have a power of two in the top byte, and a mantissa below it.
    const uint32_t corners[] = {0, 0, 0, 0x01000001, 0, 0, 0, 0xff000002, 0}, indices[] = {0, 1, 2};
    for (int is_sequence = 0; is_sequence < 2; is_sequence++) {
        Glb glb = {0};
        uint8_t packed[512];
        add_compressed(&glb, packed, meshopt_encodeVertexBuffer(packed, sizeof packed, corners, 3, 12),
                       "'mode':'ATTRIBUTES','filter':'EXPONENTIAL','count':3,'byteStride':12");
        add_compressed(&glb, packed,
                       (is_sequence ? meshopt_encodeIndexSequence
                                    : meshopt_encodeIndexBuffer)(packed, sizeof packed, indices, 3),
                       is_sequence ? "'mode':'INDICES','count':3,'byteStride':2"
                                   : "'mode':'TRIANGLES','count':3,'byteStride':2");
        glb_accessor(&glb, "{'bufferView':0,'componentType':5126,'type':'VEC3','count':3}");
        glb_accessor(&glb, "{'bufferView':1,'componentType':5123,'type':'SCALAR','count':3}");
        assert_surface(glb_load(&glb, "'extensionsRequired':['EXT_meshopt_compression']," TRIANGLE_MESH(
                                          "", ",'indices':1")),
                       1, 1);
    }
}

// The file holds a square of side 2 in the linear colour (255, 0, 55). Its third triangle had no area, so the
// encoder dropped it.
static void draco_compression_is_undone(void **state) {
    (void)state;
    Scene *scene = must_load_file(SWOOP_SOURCE_DIR "/tests/fuzz/corpus/glb/draco.glb");
    assert_int_equal(scene->meshes[0].vertex_count, 4);
    assert_int_equal(scene->meshes[0].colours[3], 0xffff0080);
    assert_surface(scene, 3, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_triangle_needs_neither_indices_nor_nodes),
        cmocka_unit_test(buffers_come_from_data_uris_and_escaped_file_names),
        cmocka_unit_test(json_may_have_a_byte_order_mark_and_any_line_ends),
        cmocka_unit_test(interleaved_attributes_are_taken_apart),
        cmocka_unit_test(sparse_values_replace_those_of_a_view_or_zeros),
        cmocka_unit_test(every_mode_joins_vertices_as_the_specification_says),
        cmocka_unit_test(quantised_attributes_are_scaled_only_if_normalised),
        cmocka_unit_test(a_primitive_keeps_only_its_share_of_common_vertices),
        cmocka_unit_test(nodes_share_a_mesh_and_only_the_chosen_scene_shows),
        cmocka_unit_test(a_mirrored_solid_is_not_inside_out),
        cmocka_unit_test(gpu_instances_are_placed_within_their_node),
        cmocka_unit_test(a_tree_may_be_of_any_depth),
        cmocka_unit_test(meshopt_compression_and_filters_are_undone),
        cmocka_unit_test(draco_compression_is_undone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
