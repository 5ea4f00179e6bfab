#include "base/memory.h"
#include "support/models.h"

#include <string.h>

#define TEXT "ply\nformat ascii 1.0\n"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define LIST "property list uchar int vertex_indices\n"
#define RGB "property uchar red\nproperty uchar green\nproperty uchar blue\n"
// An arrowhead of area 1, which a fan from its first corner overshoots.
#define ARROW "2 0 0\n.5 .5 0\n0 2 0\n0 0 0\n"

static const char *const encodings[] = {"ascii", "binary_little_endian", "binary_big_endian"};

typedef struct {
    const char *name;
    size_t size;
    bool is_float;
} Type;

static const Type uchar = {"uchar", 1, false}, int32 = {"int32", 4, false}, float32 = {"float32", 4, true};

static void put(Bytes *file, int encoding, Type type, double value) {
    if (encoding == 0) {
        bytes_print(file, "%.17g ", value);
        return;
    }
    union {
        int64_t whole;
        float narrow;
        double wide;
        uint8_t bytes[8];
    } number = {.whole = (int64_t)value};
    if (type.is_float && type.size == 4) number.narrow = (float)value;
    if (type.is_float && type.size == 8) number.wide = value;
    for (size_t i = 0; i < type.size; i++)
        bytes_add(file, &number.bytes[encoding == 2 ? type.size - 1 - i : i], 1);
}

static void put_record(Bytes *file, int encoding, Type type, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) put(file, encoding, type, values[i]);
    if (encoding == 0) bytes_print(file, "\n");
}

static Scene *load_and_free(Bytes file) {
    Scene *scene = must_load("a", file.data, file.size);
    free(file.data);
    return scene;
}

static void every_type_loads_in_every_encoding_among_unknown_things(void **state) {
    (void)state;
    static const Type types[] = {{"char", 1, false},   {"uint8", 1, false}, {"short", 2, false},
                                 {"uint16", 2, false}, {"int", 4, false},   {"uint", 4, false},
                                 {"int64", 8, false},  {"float", 4, true},  {"float64", 8, true}};
    for (size_t i = 0; i < 3 * COUNT_OF(types); i++) {
        int encoding = (int)(i % 3);
        Type type = types[i / 3];
        const char *name = type.name;
        double low = name[0] == 'u' ? 0 : -5;
        Bytes file = {0};
        bytes_print(
            &file,
            "ply\nformat %s 1.0\nobj_info x\nelement camera 1\nproperty list %s %s k\n"
            "element face 1\nproperty %s flags\nproperty list %s %s vertex_index\ncomment end_header\n"
            "element vertex 3\nproperty %s z\nproperty %s quality\nproperty %s x\nproperty %s "
            "y\nend_header\n",
            encodings[encoding], name, name, name, name, name, name, name, name, name);
        put_record(&file, encoding, type, (double[]){2, 7, 7}, 3);
        put_record(&file, encoding, type, (double[]){9, 3, 0, 1, 2}, 5);
        for (int k = 0; k < 3; k++)
            put_record(&file, encoding, type, (double[]){low, 9, k == 1 ? 2 : 0, k == 2}, 4);
        Scene *scene = load_and_free(file);
        assert_box(scene_bounds(scene), ((double[]){0, 0, low, 2, 1, low}), 0);
        assert_surface(scene, 1, 1);
    }
}

static void exactly_one_line_ending_precedes_binary_data(void **state) {
    (void)state;
    static const char *const endings[] = {"\n", "\r\n", "\r"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        static const char *const lines[] = {"ply",
                                            "format binary_little_endian 1.0",
                                            "element vertex 1",
                                            "property uchar x",
                                            "property uchar y",
                                            "property uchar z",
                                            "end_header"};
        Bytes file = {0};
        for (size_t k = 0; k < COUNT_OF(lines); k++) bytes_print(&file, "%s%s", lines[k], endings[i]);
        BYTES_ADD(&file, uint8_t, 0x0a, 0x0d, 0);
        Scene *scene = load_and_free(file);
        assert_point(placed_corner(scene, 0, 0, 0), 10, 13, 0, 0);
        scene_destroy(scene);
    }
}

// Arrowheads one above the other. Each is one face, or two triangles if it comes before `first_polygon`.
static Bytes stack(int encoding, int count, int first_polygon) {
    Bytes file = {0};
    bytes_print(&file,
                "ply\nformat %s 1.0\nelement vertex %d\n" XYZ RGB "element face %d\n" LIST "end_header\n",
                encodings[encoding], 4 * count, count + first_polygon);
    for (int i = 0; i < 4 * count; i++) {
        static const double outline[4][2] = {{2, 0}, {0.5, 0.5}, {0, 2}, {0, 0}};
        for (int axis = 0; axis < 3; axis++)
            put(&file, encoding, float32, axis < 2 ? outline[i % 4][axis] : i >> 2);
        put_record(&file, encoding, uchar, (double[]){i % 256, 1, 2}, 3);
    }
    for (int i = 0; i < count; i++) {
        put(&file, encoding, uchar, i < first_polygon ? 3 : 4);
        if (i < first_polygon) {
            put_record(&file, encoding, int32, (double[]){4 * i, 4 * i + 1, 4 * i + 3}, 3);
            put(&file, encoding, uchar, 3);
        } else {
            put(&file, encoding, int32, 4 * i);
        }
        put_record(&file, encoding, int32, (double[]){4 * i + 1, 4 * i + 2, 4 * i + 3}, 3);
    }
    return file;
}

static void many_blocks_load_whether_or_not_the_faces_are_alike(void **state) {
    (void)state;
    enum { COUNT = 45000 };
    static const int cases[][2] = {{1, COUNT}, {1, COUNT - 1}, {1, 0}, {2, COUNT}, {0, 100}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene *scene = load_and_free(stack(cases[i][0], COUNT, cases[i][1]));
        assert_near(placed_corner(scene, 0, 2 * COUNT - 1, 0).z, COUNT - 1, 0);
        assert_int_equal(scene->meshes[0].colours[4 * COUNT - 1],
                         pixel_from_bytes((4 * COUNT - 1) % 256, 1, 2, 255));
        assert_surface(scene, 2 * COUNT, COUNT);
    }
}

static void strips_expand_with_one_winding(void **state) {
    (void)state;
    Scene *scene =
        must_load_text("a", TEXT "element vertex 4\n" XYZ "element tristrips 1\n" LIST "end_header\n"
                                 "0 0 0\n2 0 0\n0 1 0\n2 1 0\n10 0 1 2 3 3 -1 -1 0 1 2\n");
    for (size_t i = 0; i < 3; i++) {
        Vec3 a = placed_corner(scene, 0, i, 0);
        assert_near(
            vec3_cross(vec3_sub(placed_corner(scene, 0, i, 1), a), vec3_sub(placed_corner(scene, 0, i, 2), a))
                .z,
            2, 0);
    }
    assert_surface(scene, 3, 3);
}

static void without_faces_it_is_points_or_its_edges(void **state) {
    (void)state;
    Scene *scene = must_load_text("a", TEXT "element vertex 1\n" XYZ
                                            "property float nx\nproperty float ny\nproperty float nz\n"
                                            "property float red\nproperty float green\nproperty float blue\n"
                                            "element face 0\nend_header\n1 2 3 0 1 0 1 .2 0");
    assert_int_equal(scene->meshes[0].kind, PRIMITIVE_POINTS);
    assert_int_equal(scene->meshes[0].colours[0], 0xffff3300);
    assert_near(scene->meshes[0].normals[1], 1, 0);
    scene_destroy(scene);
    scene = must_load_text(
        "a", TEXT "element vertex 4\n" XYZ
                  "element edge 1\nproperty int vertex1\nproperty int vertex2\nend_header\n" ARROW "2 0");
    assert_int_equal(measure_scene(scene, NULL).lines, 1);
    assert_point(placed_corner(scene, 0, 0, 0), 0, 2, 0, 0);
    scene_destroy(scene);
}

static void texture_coordinates_load_from_vertices_and_from_faces(void **state) {
    (void)state;
    scratch_png("my skin.png", (Pixel[]){~0U}, 1, 1);
    static const char *const names[][2] = {{"s", "t"}, {"u", "v"}, {"texture_u", "texture_v"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Bytes file = {0};
        bytes_print(&file,
                    TEXT "comment TextureFile my skin.png\nelement vertex 3\n" XYZ
                         "property float %s\nproperty float %s\n"
                         "element face 1\n" LIST "end_header\n0 0 0 0 0\n2 0 0 2 0\n0 1 0 0 1\n3 0 1 2",
                    names[i][0], names[i][1]);
        Scene *scene = load_and_free(file);
        assert_uvs_follow_positions(scene, 0);
        assert_surface(scene, 1, 1);
    }
    Scene *scene = must_load_text(
        "a", TEXT "comment TextureFile my skin.png\ncomment TextureFile MY SKIN.png\nelement vertex 4\n" XYZ
                  "element face 2\nproperty list uchar float texcoord\n" LIST
                  "property int texnumber\nend_header\n" ARROW
                  "8 2 0 .5 .5 0 2 0 0 4 0 1 2 3 1\n6 0 0 2 0 0 2 3 3 0 2 0\n");
    assert_int_equal(scene->materials[scene->meshes[1].material].maps[MAP_BASE].texture, 1);
    assert_uvs_follow_positions(scene, 0);
    assert_uvs_follow_positions(scene, 1);
    assert_surface(scene, 3, 3);
}

static void a_face_colours_all_its_triangles(void **state) {
    (void)state;
    Scene *scene =
        must_load_text("a", TEXT "element vertex 4\n" XYZ "element face 3\n" LIST RGB "end_header\n" ARROW
                                 "4 0 1 2 3 1 2 3\n2 0 1 9 9 9\n3 0 2 3 4 5 6\n");
    assert_memory_equal(scene->meshes[0].face_colours, ((Pixel[]){0xff010203, 0xff010203, 0xff040506}), 12);
    assert_warning(scene, "fewer than three corners");
    Measures measures = measure_scene(scene, NULL);
    assert_int_equal(measures.triangles, 3);
    assert_near(measures.area, 3, 3e-6);
    scene_destroy(scene);
}

static void faults_name_the_line(void **state) {
#define HEADER TEXT "element vertex 4\n" XYZ "element face 1\n" LIST "end_header\n"
    (void)state;
    must_refuse_text("a.ply", HEADER ARROW, "line 14: the file ends after 0 of the 1 face records");
    must_refuse_text("a.ply", HEADER ARROW "3 0 1 4", "line 14: vertex 4 does not exist");
    must_refuse_text("a.ply", HEADER ARROW "3 0 -1 2", "line 14: vertex -1 does not exist");
    must_refuse_text("a.ply", HEADER ARROW "3 0 1\n",
                     "line 14: expected a number, found the end of the line");
    must_refuse_text("a.ply", HEADER ARROW "-3 0 1 2\n", "line 14: expected the length of a list, found -3");
    must_refuse_text("a.ply", HEADER ARROW "3 0 1 2\n3 0 1 3", "line 15: the file holds more than");
    must_refuse_text("a.ply", TEXT "element vertex -1\n", "line 3: expected a count, found '-1'");
    must_refuse_text("a.ply", TEXT "element vertex 1\nproperty real x\n", "line 4: expected a type");
    must_refuse_text("a.ply", TEXT "element vertex 1\n" XYZ, "line 7: expected end_header");
    must_refuse_text("a.ply", TEXT "element vertex 1\nproperty float x\nend_header\n1", "no x, y and z");
}

static void binary_faults_name_the_offset(void **state) {
    (void)state;
    Bytes file = stack(1, 2, 2);
    size_t body = (size_t)(strstr((char *)file.data, "end_header") + 11 - (char *)file.data);
    for (size_t size = body; size < file.size; size++)
        must_refuse("a.ply", file.data, size, "the file ends after");
    file.data[file.size - 4] = 8;
    must_refuse("a.ply", file.data, file.size, "offset 401: vertex 8 does not exist");
    free(file.data);
}

static void bytes_after_the_records_are_padding_a_remark_or_a_wrong_count(void **state) {
    (void)state;
    Bytes file = stack(1, 1, 1);
    BYTES_ADD(&file, char, '\r', '\n', 0);
    assert_surface(must_load("a", file.data, file.size), 2, 1);
    bytes_print(&file, "signed");
    Scene *scene = must_load("a", file.data, file.size);
    assert_warning(scene, "9 bytes follow");
    scene_destroy(scene);
    strstr((char *)file.data, "face 2")[5] = '1';
    must_refuse("a.ply", file.data, file.size - 9, "the file holds more than");
    free(file.data);
}

static void off_loads_in_every_style(void **state) {
    (void)state;
    static const char *const files[] = {"OFF\n4 1 0\n" ARROW "4 0 1 2 3", "OFF4 1 0\n" ARROW "4 0 1 2 3 7\n",
                                        "# an arrow\nOFF # a comment\n\n# counts\n4 1\n" ARROW
                                        "# faces\n4 0 1 2 3 # one\n# the end",
                                        "4 1 4\n" ARROW "4 0 1 2 3"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Scene *scene = must_load_text("a.off", files[i]);
        assert_null(scene->meshes[0].face_colours);
        assert_surface(scene, 2, 1);
    }
    must_refuse_text("a.off", "OFF\n5 1 0\n" ARROW, "line 7: the file ends after 4 of the 5 vertex records");
    must_refuse_text("a.off", "OFF\n4 x", "line 2: expected the count of faces, found 'x'");
}

static void faces_without_a_third_corner_give_a_warning(void **state) {
    (void)state;
    Scene *scene = must_load_text("a.off", "OFF\n4 3 0\n" ARROW "2 0 1\n4 0 1 2 3\n1 2\n");
    assert_warning(scene, "fewer than three corners");
    assert_int_equal(scene->meshes[0].primitive_count, 2);
    scene_destroy(scene);
}

static void off_has_colours_and_normals(void **state) {
    (void)state;
    Scene *scene = must_load_text(
        "a", "CNOFF\n3 1 0\n0 0 0 0 0 1 1 1 1 255\n2 0 0 0 0 1 255 0 0 255\n0 1 0 0 0 1 0 0 51\n3 0 1 2");
    assert_memory_equal(scene->meshes[0].colours, ((Pixel[]){0xff010101, 0xffff0000, 0xff000033}), 12);
    assert_near(scene->meshes[0].normals[8], 1, 0);
    assert_surface(scene, 1, 1);
    scene = must_load_text("a", "OFF\n4 1 0\n" ARROW "4 0 1 2 3 1 .2 0 1");
    assert_int_equal(scene->meshes[0].face_colours[1], 0xffff3300);
    assert_surface(scene, 2, 1);
}

static void a_text_record_may_run_over_several_lines(void **state) {
    assert_surface(
        must_load_text(
            "a.ply",
            "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
            "element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0\n0\n2 0 0\n0 1 0\n3\n0 "
            "1 2\n"),
        1, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_loads_in_every_encoding_among_unknown_things),
        cmocka_unit_test(exactly_one_line_ending_precedes_binary_data),
        cmocka_unit_test(many_blocks_load_whether_or_not_the_faces_are_alike),
        cmocka_unit_test(strips_expand_with_one_winding),
        cmocka_unit_test(without_faces_it_is_points_or_its_edges),
        cmocka_unit_test(texture_coordinates_load_from_vertices_and_from_faces),
        cmocka_unit_test(a_face_colours_all_its_triangles),
        cmocka_unit_test(faults_name_the_line),
        cmocka_unit_test(binary_faults_name_the_offset),
        cmocka_unit_test(bytes_after_the_records_are_padding_a_remark_or_a_wrong_count),
        cmocka_unit_test(off_loads_in_every_style),
        cmocka_unit_test(faces_without_a_third_corner_give_a_warning),
        cmocka_unit_test(off_has_colours_and_normals),
        cmocka_unit_test(a_text_record_may_run_over_several_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
