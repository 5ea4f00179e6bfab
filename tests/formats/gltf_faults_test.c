#include "base/memory.h"
#include "support/glb.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { SPARE_MIB = 32 };

static void a_file_cut_anywhere_is_refused(void **state) {
    (void)state;
    Glb glb = glb_with_triangle();
    Bytes file = glb_finish(&glb, TRIANGLE_MESH("", ""));
    for (size_t size = 4; size < file.size; size++) must_refuse("a.glb", file.data, size, "cut short");
    file.data[14] = 1;
    must_refuse("a.glb", file.data, file.size, "offset 12: a chunk of");
    free(file.data);
    must_refuse_text("a.gltf", "{\"asset\":\r\n{\"version\":\r\n\"2.", "line 3: bad JSON");
}

static void a_fault_in_the_structure_is_named_with_its_place(void **state) {
    (void)state;
    const char *const faults[][2] = {
        {TRIANGLE_MESH("", ",'indices':1"),
         "meshes[0].primitives[0]: index 2 refers to vertex 3, but there are 3"},
        {TRIANGLE_MESH("", ",'indices':2"), "4 corners do not make whole triangles"},
        {TRIANGLE_MESH("", ",'indices':9"), "indices: refers to accessors[9], but there are 4"},
        {TRIANGLE_MESH("", ",'indices':0"), "accessors[0]: expected the type SCALAR, found 'VEC3'"},
        {TRIANGLE_MESH(",'NORMAL':3", ""), "NORMAL has 2 elements, but there are 3 vertices"},
        {TRIANGLE_MESH("", ",'mode':7"), "unknown mode 7"},
        {TRIANGLE_MESH("", ",'material':-1"), "expected an index into materials"},
        {TRIANGLE_MESH("", ",'extensions':{'KHR_draco_mesh_compression':{'bufferView':0}}"),
         "bufferViews[0]: cannot decode the Draco data"},
        {"'nodes':[{'children':[1]},{'children':[0]}]", "is its own ancestor"},
        {"'nodes':[{'children':[1,1]},{}]", "nodes[0]: its child nodes[1] already has a parent"},
        {"'nodes':[{'scale':[1,1]}]", "nodes[0]: scale: expected a list of 3 numbers"},
        {"'nodes':[{}]", "nothing to draw"},
        {"'extensionsRequired':['KHR_materials_sheen','ACME_voxels']",
         "does not read the extension ACME_voxels"},
        {"'asset':{'version':'1.0'}", "glTF 1.0; swoop reads version 2"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        Glb glb = glb_with_triangle();
        GLB_ARRAY(&glb, 1, "", uint8_t, 0, 1, 3);
        GLB_ARRAY(&glb, 1, "", uint8_t, 0, 1, 2, 0);
        GLB_ARRAY(&glb, 3, "", float, 0, 0, 1, 0, 0, 1);
        glb_refuse(&glb, faults[i][0], faults[i][1]);
    }
}

static void refuse_buffer(const char *uri, const char *cause) {
    char json[512];
    snprintf(json, sizeof json,
             "'buffers':[{'byteLength':36,'uri':'%s'}],'bufferViews':[{'buffer':0,'byteLength':4}]", uri);
    must_refuse_capped(scratch_gltf("a.gltf", json), SPARE_MIB, cause);
}

static void a_buffer_must_be_whole_and_a_regular_file(void **state) {
    (void)state;
    scratch_text("short.bin", "12345678");
    assert_int_equal(mkfifo(scratch_path("pipe.bin"), 0600), 0);
    refuse_buffer("short.bin", "buffers[0]: short.bin: cut short at byte 8 of 36");
    refuse_buffer("gone.bin", "gone.bin: no such file");
    refuse_buffer("pipe.bin", "pipe.bin: no such file");
    refuse_buffer("data:;base64,AA*A", "character 3 of the data URI's content is not base64");
}

static void a_buffer_counts_against_the_size_limit(void **state) {
    (void)state;
    char large[2000] = "";
    scratch_write("large.bin", large, sizeof large);
    Error error;
    assert_null(
        load_file(scratch_gltf("a.gltf", "'buffers':[{'uri':'large.bin'}],'bufferViews':[{'buffer':0}]"),
                  &(LoadDef){.max_bytes = 1000}, &error));
    assert_non_null(strstr(error.message, "large.bin: larger than the size limit"));
}

static void refuse_capped(Glb *glb, const char *json, const char *cause) {
    Bytes file = glb_finish(glb, json);
    must_refuse_capped(scratch_write("a.glb", file.data, file.size), SPARE_MIB, cause);
    free(file.data);
}

static void counts_are_checked_before_anything_is_allocated(void **state) {
    (void)state;
    const char *const faults[][2] = {
        {"{'bufferView':0,'componentType':5126,'type':'VEC3','count':4000000000}",
         "accessors[1]: 4000000000 elements end at byte 48000000000, but bufferViews[0] has only 36"},
        {"{'componentType':5126,'type':'VEC3','count':4000000000}", "expands to more than 256 MiB"},
        {"{'componentType':5126,'type':'VEC3','count':1e30}", "count: expected a whole number"},
        {"{'componentType':5126,'type':'VEC3','count':3,'sparse':{'count':9,'indices':{'bufferView':0,'"
         "componentType':5125},"
         "'values':{'bufferView':0}}}",
         "sparse: values: 9 elements end at byte 108"},
        {"{'componentType':5126,'type':'VEC3','count':3,'sparse':{'count':1,'indices':{'bufferView':0,'"
         "byteOffset':15,"
         "'componentType':5121},'values':{'bufferView':0}}}",
         "sparse: replaces element 64, but there are 3"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        Glb glb = glb_with_triangle();
        glb_accessor(&glb, faults[i][0]);
        refuse_capped(&glb, TRIANGLE_MESH(",'NORMAL':1", ""), faults[i][1]);
    }
}

static void decompression_is_limited(void **state) {
    (void)state;
    const char *const faults[][2] = {{"'count':4000000000,'byteStride':12", "expands to more than 256 MiB"},
                                     {"'count':3,'byteStride':7", "do not suit the mode"},
                                     {"'count':3,'byteStride':12", "the compressed data is damaged"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        Glb glb = glb_with_triangle();
        char more[256];
        snprintf(
            more, sizeof more,
            ",'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteLength':36,'mode':'ATTRIBUTES',%s}}",
            faults[i][0]);
        glb_view(&glb, "", 1, more);
        refuse_capped(&glb, TRIANGLE_MESH("", ""), faults[i][1]);
    }
}

// Headers for a mesh of 100 million triangles, and for a cloud of 400 million points.
static void draco_counts_are_checked_before_decoding(void **state) {
    (void)state;
    const char headers[][32] = {"DRACO\2\2\1\1\0\0\0\x80\xe1\xeb\x17\x80\xc2\xd7\x2f\1\x80\xc2\xd7\x2f",
                                "DRACO\2\3\0\0\0\0\0\x84\xd7\x17\1\1\0\x09\3\0\0\2"};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        Glb glb = glb_with_triangle();
        glb_view(&glb, headers[i], sizeof headers[i], "");
        refuse_capped(&glb,
                      TRIANGLE_MESH("", ",'extensions':{'KHR_draco_mesh_compression':{'bufferView':1}}"),
                      "bufferViews[1]: expands to more than 256 MiB");
    }
}

static void instancing_is_limited(void **state) {
    (void)state;
    Glb glb = glb_with_triangle();
    glb_accessor(&glb, "{'componentType':5126,'type':'VEC3','count':4194305}");
    refuse_capped(&glb,
                  "'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'SCALE':1}}}}]"
                  "," TRIANGLE_MESH("", ""),
                  "nodes[0]: more than 4194304 placed meshes");
}

static void running_out_of_memory_is_a_message(void **state) {
    (void)state;
    if (!memory_can_be_capped()) skip();
    Glb glb = glb_with_triangle();
    glb_accessor(&glb, "{'componentType':5126,'type':'VEC3','count':15000000}");
    refuse_capped(&glb, TRIANGLE_MESH(",'NORMAL':1", ""), "out of memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(a_fault_in_the_structure_is_named_with_its_place),
        cmocka_unit_test(a_buffer_must_be_whole_and_a_regular_file),
        cmocka_unit_test(a_buffer_counts_against_the_size_limit),
        cmocka_unit_test(counts_are_checked_before_anything_is_allocated),
        cmocka_unit_test(decompression_is_limited),
        cmocka_unit_test(draco_counts_are_checked_before_decoding),
        cmocka_unit_test(instancing_is_limited),
        cmocka_unit_test(running_out_of_memory_is_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
