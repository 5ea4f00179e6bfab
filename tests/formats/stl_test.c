#include "support/models.h"

#include <string.h>

#define FACET "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 1 0\nendloop\nendfacet\n"

// Triangles of area 1, with junk for normals and attributes.
static Bytes binary(const char *header, uint32_t declared, int held) {
    Bytes file = {0};
    bytes_print(&file, "%-80s", header);
    BYTES_ADD(&file, uint32_t, declared);
    for (int i = 0; i < held; i++) {
        float z = (float)(i % 100);
        BYTES_ADD(&file, float, 0, 0, i < 20 ? 0 : NAN, 0, 0, z, 2, 0, z, 0, 1, z);
        BYTES_ADD(&file, uint16_t, (uint16_t)(0x7c1f + i));
    }
    return file;
}

static Scene *load_and_free(const char *name, Bytes file) {
    Scene *scene = must_load(name, file.data, file.size);
    free(file.data);
    return scene;
}

static void binary_is_a_soup_with_z_up(void **state) {
    (void)state;
    Scene *scene = load_and_free("a.stl", binary("", 70000, 70000));
    assert_string_equal(scene->format, "stl");
    assert_null(scene->meshes[0].indices);
    assert_point(scene->up, 0, 0, 1, 0);
    assert_point(placed_corner(scene, 0, 69999, 1), 2, 0, 99, 0);
    assert_box(scene_bounds(scene), ((double[]){0, 0, 0, 2, 1, 99}), 0);
    assert_surface(scene, 70000, 70000);
}

static void binary_may_start_with_solid_and_end_with_stray_bytes(void **state) {
    (void)state;
    assert_surface(load_and_free("a", binary("solid part\nfacet normal", 2, 2)), 2, 2);
    Bytes file = binary("solid part", 2, 2);
    bytes_print(&file, "endsolid\r\n");
    assert_surface(load_and_free("a", file), 2, 2);
}

static void a_binary_header_may_be_utf16(void **state) {
    (void)state;
    Bytes file = binary("\xff\xfes", 2, 2);
    file.data[3] = 0;
    assert_surface(load_and_free("a", file), 2, 2);
}

static void a_count_of_zero_goes_by_the_size(void **state) {
    (void)state;
    Scene *scene = load_and_free("a", binary("solid", 0, 3));
    assert_int_equal(scene->meshes[0].primitive_count, 3);
    assert_warning(scene, "counts no triangles");
    scene_destroy(scene);
}

static void a_count_that_does_not_fit_is_reported(void **state) {
    (void)state;
    Bytes file = binary("solid", 3, 3);
    must_refuse("a.stl", file.data, file.size - 1, "offset 233: the file ends after 2 of the 3 triangles");
    must_refuse("a.stl", file.data, 83, "inside the 84-byte header");
    free(file.data);
    Scene *scene = load_and_free("a.stl", binary("", 1, 3));
    assert_warning(scene, "100 bytes follow");
    scene_destroy(scene);
}

static void text_loads_in_every_style(void **state) {
    (void)state;
    assert_surface(must_load_text("a", "solid\n" FACET "endsolid\nsolid a vertex facet\n" FACET FACET
                                       "endsolid a vertex"),
                   3, 3);
    assert_surface(
        must_load_text(
            "a",
            "\xef\xbb\xbf\r\n SOLID A\r\rFACET NORMAL nan x\r\tOUTER LOOP\rVERTEX 0 0 0\rVertex\t+2. 0 0\r"
            "VERTEX 0 .1E+001 0\rEND LOOP junk\rEND FACET\rEND SOLID A\r\x1a"),
        1, 1);
    assert_surface(must_load_text("a", "solid a facet normal 0 0 1 outer loop vertex 0 0 0 vertex 2 0 0 "
                                       "vertex 0 1 0 endloop endfacet endsolid a"),
                   1, 1);
}

static void joined_files_may_each_have_a_byte_order_mark(void **state) {
    (void)state;
    assert_surface(must_load_text("a", "\ufeffsolid\n" FACET "endsolid\n\ufeffsolid b\n" FACET "endsolid\n"),
                   2, 2);
}

static void text_of_many_chunks_keeps_its_order_and_its_line_numbers(void **state) {
    (void)state;
    Bytes file = {0};
    bytes_print(&file, "solid\r\n");
    for (int i = 0; i < 40000; i++)
        bytes_print(&file,
                    "facet normal 0 0 1\r\nouter loop\r\nvertex 0 0 %d\r\nvertex 2 0 %d\r\nvertex 0 1 "
                    "%d\r\nendloop\r\nendfacet\r\n",
                    i, i, i);
    must_refuse("a.stl", file.data, file.size, "line 280002: expected endsolid, found the end of the file");
    bytes_print(&file, "endsolid");
    Scene *scene = load_and_free("a.stl", file);
    for (size_t i = 0; i < 40000; i += 997) assert_point(placed_corner(scene, 0, i, 2), 0, 1, (double)i, 0);
    assert_surface(scene, 40000, 40000);
}

static void faulty_text_names_the_line(void **state) {
    (void)state;
    must_refuse_text("a.stl", "solid\nfacet\nouter loop\nvertex 0 0 x\n",
                     "line 4: expected a number, found 'x'");
    must_refuse_text("a.stl", "solid\nfacet\nvertex 0 0 0\nvertex 1 0 0\nendloop\nendfacet\nendsolid",
                     "line 6: expected vertex");
    must_refuse_text("a.stl", "solid\nfacet\nvertex 0 0 0\nvertex 1 0 0\nvertex 1 1 0\nvertex 0 1 0\n",
                     "line 6: expected endloop");
    must_refuse_text("a.stl", "solid\n" FACET "facet\nvertex 0 0 0\n",
                     "expected vertex, found the end of the file");
    must_refuse_text("a.stl", "<html>Not found</html>", "line 1: expected facet, found '<html>Not'");
    must_refuse_text("a.stl", "solid\nendsolid\n", "nothing to draw");
}

static void text_may_have_nuls_after_the_name(void **state) {
    (void)state;
    static const char text[] = "solid part\0\0\0\r\n facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 2 "
                               "0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid part\0\0\0\r\n";
    assert_surface(must_load("a", text, sizeof text - 1), 1, 1);
}

static void a_file_of_zeros_is_refused(void **state) {
    (void)state;
    must_refuse("a.stl", (char[5000]){0}, 5000, "nothing but zeros");
}

static Pixel second_facet_colour(const char *header, uint16_t first, uint16_t second) {
    uint8_t file[184] = {[80] = 2};
    memcpy(file, header, strlen(header) + 1);
    memcpy(file + 132, &first, 2);
    memcpy(file + 182, &second, 2);
    Scene *scene = must_load("a.stl", file, sizeof file);
    Pixel colour = scene->meshes[0].face_colours ? scene->meshes[0].face_colours[1] : 0;
    scene_destroy(scene);
    return colour;
}

static void facet_colours_count_only_where_the_file_marks_them(void **state) {
    assert_int_equal(second_facet_colour("COLOR=\1\2\3\xff", 0x8000, 31), 0xffff0000);
    assert_int_equal(second_facet_colour("COLOR=\1\2\3\xff", 31, 0x8000), 0xff010203);
    assert_int_equal(second_facet_colour("COLOR=\1\2\3\xff", 0, 0), 0);
    assert_int_equal(second_facet_colour("", 0, 0x801f), 0xff0000ff);
    assert_int_equal(second_facet_colour("", 0x2020, 0x801f), 0);
    assert_int_equal(second_facet_colour("", 0xcdcd, 0xcdcd), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_is_a_soup_with_z_up),
        cmocka_unit_test(binary_may_start_with_solid_and_end_with_stray_bytes),
        cmocka_unit_test(a_binary_header_may_be_utf16),
        cmocka_unit_test(a_count_of_zero_goes_by_the_size),
        cmocka_unit_test(a_count_that_does_not_fit_is_reported),
        cmocka_unit_test(text_loads_in_every_style),
        cmocka_unit_test(joined_files_may_each_have_a_byte_order_mark),
        cmocka_unit_test(text_of_many_chunks_keeps_its_order_and_its_line_numbers),
        cmocka_unit_test(faulty_text_names_the_line),
        cmocka_unit_test(text_may_have_nuls_after_the_name),
        cmocka_unit_test(a_file_of_zeros_is_refused),
        cmocka_unit_test(facet_colours_count_only_where_the_file_marks_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
