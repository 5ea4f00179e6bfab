// Each refusal runs with little memory to spare, which shows that it comes before any large allocation.
#include "formats/obj/obj.h"
#include "formats/ply/elements.h"
#include "scene/polygon.h"
#include "support/models.h"

#include <stdio.h>
#include <unistd.h>

#define BINARY "ply\nformat binary_little_endian 1.0\n"
#define XYZ "property char x\nproperty char y\nproperty char z\n"

enum { SPARE_MIB = 32 };

// The file continues with `zeros` bytes that take no room on the disk.
static const char *write_sparse(const char *name, Bytes start, uint64_t zeros) {
    const char *path = scratch_write(name, start.data, start.size);
    assert_int_equal(truncate(path, (off_t)(start.size + zeros)), 0);
    free(start.data);
    return path;
}

static Bytes repeated(const char *start, const char *word, bool numbered, int count) {
    Bytes file = {0};
    bytes_print(&file, "%s", start);
    for (int i = 0; i < count; i++) bytes_print(&file, numbered ? "%s%d" : "%s", word, i);
    return file;
}

static Bytes just(const char *text) { return repeated(text, "", false, 0); }

static Bytes stl_header(uint32_t count) {
    Bytes file = repeated("", " ", false, 80);
    BYTES_ADD(&file, uint32_t, count);
    return file;
}

static void refuse(const char *name, Bytes start, uint64_t zeros, const char *cause) {
    must_refuse_capped(write_sparse(name, start, zeros), SPARE_MIB + (int)(zeros >> 20), cause);
}

static void counts_are_checked_against_the_size(void **state) {
    (void)state;
    refuse("a.stl", stl_header(1000000000), 100, "after 2 of the 1000000000 triangles");
    refuse("a.ply", just(BINARY "element vertex 999999999999999999\n" XYZ "end_header\n"), 6,
           "after 2 of the");
    refuse("a.ply",
           just(BINARY "element vertex 1\n" XYZ
                       "element face 1000000000\nproperty list uchar int vertex_indices\nend_header\n"),
           8, "after 5 of the 1000000000 face");
    refuse(
        "a.ply",
        just(BINARY
             "element vertex 1\n" XYZ
             "element tristrips 1\nproperty list uint int vertex_indices\nend_header\nxyz\xff\xff\xff\xff"),
        8, "after 0 of the 1 tristrips");
    refuse("a.off", just("OFF\n1000000000 1000000000 0\n0 0 0\n"), 0, "after 1 of the 1000000000 vertex");
}

static void more_than_a_mesh_can_index_is_refused(void **state) {
    (void)state;
    refuse("a.stl", stl_header(MESH_MAX_PRIMITIVES + 1), 50 * (MESH_MAX_PRIMITIVES + 1),
           "more than 1431655764 triangles");
    refuse("a.ply", just(BINARY "element vertex 4294967295\n" XYZ "end_header\n"), 3 * (uint64_t)UINT32_MAX,
           "more than 4294967294 vertices");
}

static void the_limits_of_obj_and_ply_hold(void **state) {
    (void)state;
    refuse("a.obj", repeated("v 0 0 0\nf", " 1", false, POLYGON_MAX_CORNERS + 1), 0,
           "line 2: a face has more than 32768 corners");
    refuse("a.off", repeated("OFF\n1 1 0\n0 0 0\n32769", " 0", false, POLYGON_MAX_CORNERS + 1), 0,
           "line 4: a face has more than 32768 corners");
    refuse("a.obj", repeated("v 0 0 0", "\nmtllib ", true, OBJ_MAX_LIBRARIES + 1), 0,
           "more than 1024 material libraries");
    refuse("a.ply", repeated(BINARY, "element a 1\n", false, PLY_MAX_ELEMENTS + 1), 0,
           "more than 256 elements");
    refuse("a.ply", repeated(BINARY "element a 1\n", "property int a\n", false, PLY_MAX_PROPERTIES + 1), 0,
           "more than 4096 properties");
    refuse("a.ply", repeated(BINARY, "comment TextureFile a\n", false, 1025), 0, "more than 1024 textures");
    refuse("a.obj", repeated("v 0 0 0", "\nusemtl ", true, OBJ_MAX_MATERIALS + 1), 0,
           "more than 262144 materials");
}

static void running_out_of_memory_is_a_message(void **state) {
    (void)state;
    if (!memory_can_be_capped()) skip();
    refuse("a.stl", stl_header(10000000), 500000000, "out of memory");
    refuse("a.ply", just(BINARY "element vertex 100000000\n" XYZ "end_header\n"), 300000000, "out of memory");
    must_refuse_capped(write_sparse("a.obj", just("v 0 0 0\n"), 1 << 30), SPARE_MIB, "out of memory");
}

static void the_size_limit_covers_models_and_their_textures(void **state) {
    (void)state;
    LoadDef def = {.max_bytes = 1 << 20};
    Error error;
    assert_null(load_file(write_sparse("big.png", just("x"), 1 << 20), &def, &error));
    assert_non_null(strstr(error.message, "big.png: larger than the size limit of 1 MiB"));
    Scene *scene = load_file(
        scratch_text("a.ply", BINARY "comment TextureFile big.png\nelement vertex 1\n" XYZ "end_header\nxyz"),
        &def, &error);
    assert_warning(scene, "big.png: larger than the size limit");
    scene_destroy(scene);
}

static void a_file_over_4_gb_opens(void **state) {
    (void)state;
    const char *path = write_sparse(
        "a.ply",
        just(BINARY "element padding 5000000000\nproperty uchar a\nelement vertex 1\n" XYZ "end_header\n"),
        5000000000);
    FILE *file = fopen(path, "ab");
    assert_non_null(file);
    fputs("\1\2\3", file);
    fclose(file);
    Scene *scene = must_load_file(path);
    assert_point(placed_corner(scene, 0, 0, 0), 1, 2, 3, 0);
    scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_checked_against_the_size),
        cmocka_unit_test(more_than_a_mesh_can_index_is_refused),
        cmocka_unit_test(the_limits_of_obj_and_ply_hold),
        cmocka_unit_test(running_out_of_memory_is_a_message),
        cmocka_unit_test(the_size_limit_covers_models_and_their_textures),
        cmocka_unit_test(a_file_over_4_gb_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
