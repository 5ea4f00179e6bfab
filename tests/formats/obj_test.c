#include "support/models.h"

#define CORNERS "v 0 0 0\nv 2 0 0\nv 0 1 0\n"
// An arrowhead of area 1, which a fan from its first corner overshoots.
#define ARROW "v 2 0 0\nv .5 .5 0\nv 0 2 0\nv 0 0 0\n"

static void faces_load_in_every_style(void **state) {
    (void)state;
    static const char *const files[] = {
        CORNERS "f -3 -2 -1",
        "f 1 2 3\n" CORNERS,
        "v 0 0 0 1\nv 2 0 \\\n0 .5\nv 0 1 0 1\nf 1 \\ \r\n 2\\\n3\n",
        "# from C:\\models\\\n" CORNERS "f 1 2 3 # 4 5\ns off\nvp 1\n",
        "  V 0 0 0\n\tv\t2,0 0 0\nv  0  1  0  \n  F\t+1  2  3  \n",
        CORNERS "vt 0\nvn 0 0 0\nf 1/1/1 2//1 3/1\n",
        CORNERS "f 1/ 2// 3//\n",
        CORNERS "usemtl nowhere\ng\nf 1 2 3\n",
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        assert_surface(must_load_text("a", files[i]), 1, 1);
}

static void concave_polygons_keep_their_area_and_their_corners(void **state) {
    (void)state;
    scratch_png("a.png", (Pixel[]){~0U}, 1, 1);
    scratch_text("a.mtl", "newmtl a\nmap_Kd a.png");
    Scene *scene = must_load_text("a.obj", "mtllib a.mtl\nusemtl a\n" ARROW
                                           "vt 0 0\nvt 0 2\nvt .5 .5\nvt 2 0\nf 1/4 2/3 3/2 4/1");
    assert_uvs_follow_positions(scene, 0);
    const Mesh *mesh = &scene->meshes[0];
    assert_int_equal(mesh->vertex_count, 4);
    assert_int_equal(__builtin_popcount(mesh->hidden_edges[0]) + __builtin_popcount(mesh->hidden_edges[1]),
                     2);
    assert_surface(scene, 2, 1);
}

static void corners_keep_their_own_normals(void **state) {
    (void)state;
    Scene *scene = must_load_text("a.obj", CORNERS "vn 0 0 1\nvn 0 0 -1\nf 1//1 2//1 3//1\nf 3//2 2//2 1\n");
    const Mesh *mesh = &scene->meshes[0];
    assert_near(mesh->normals[3 * mesh_corner(mesh, 0, 2) + 2], 1, 0);
    assert_near(mesh->normals[3 * mesh_corner(mesh, 1, 0) + 2], -1, 0);
    assert_near(mesh->normals[3 * mesh_corner(mesh, 1, 2) + 2], 0, 0);
    assert_surface(scene, 2, 2);
}

static void colours_run_to_1_or_to_255(void **state) {
    (void)state;
    Scene *scene = must_load_text("a.obj", "v 0 0 0 1 1 1\nv 2 0 0 0 .2 0\nv 0 1 0 1 0 0\nf 1 2 3");
    assert_memory_equal(scene->meshes[0].colours, ((Pixel[]){0xffffffff, 0xff003300, 0xffff0000}), 12);
    assert_surface(scene, 1, 1);
    scene = must_load_text("a.obj", "v 0 0 0 1 1 1\nv 2 0 0 0 51 0\nv 0 1 0 255 0 0\nf 1 2 3");
    assert_memory_equal(scene->meshes[0].colours, ((Pixel[]){0xff010101, 0xff003300, 0xffff0000}), 12);
    assert_surface(scene, 1, 1);
}

static void lines_and_points_load_and_lone_vertices_are_points(void **state) {
    (void)state;
    Scene *scene = must_load_text("a.obj", CORNERS "v 9 9 9\nl 1 2 -2\np 1 3\nf 1 2 3");
    Measures measures = measure_scene(scene, NULL);
    assert_int_equal(measures.lines, 2);
    assert_int_equal(measures.points, 2);
    assert_box(measures.bounds, ((double[]){0, 0, 0, 2, 1, 0}), 0);
    assert_point(placed_corner(scene, 1, 1, 0), 2, 0, 0, 0);
    assert_point(placed_corner(scene, 1, 1, 1), 0, 1, 0, 0);
    assert_surface(scene, 1, 1);
    scene = must_load_text("a.obj", CORNERS "v nan 0 0");
    assert_int_equal(measure_scene(scene, NULL).points, 3);
    assert_surface(scene, 0, 0);
}

static void groups_become_parts(void **state) {
    (void)state;
    Scene *scene = must_load_text("a.obj", "g unused\n" CORNERS
                                           "o left #1\nf 1 2 3\ng right\nf 1 2 3\no left #1\nf 3 2 1");
    assert_int_equal(scene->part_count, 2);
    assert_string_equal(scene->parts[0].name, "left #1");
    assert_near(part_sums(scene, 0).area, 2, 0);
    assert_surface(scene, 3, 3);
}

static void thousands_of_groups_and_switches_make_a_mesh_a_material(void **state) {
    (void)state;
    scratch_text("two.mtl", "newmtl m0\nKd 1 0 0\nnewmtl m1\nKd 0 1 0\n");
    Bytes file = {0};
    bytes_print(&file, "mtllib two.mtl\n");
    for (int i = 0; i < 60000; i++) {
        int material = i < 20000 ? i % 2 : 1; // the last stays in force over several chunks
        if (i < 20000) bytes_print(&file, "g group%d\nusemtl m%d\n", i, material);
        bytes_print(&file, "v 2 0 %d\nv .5 .5 %d\nv 0 2 %d\nv 0 0 %d\nf -4 -3 \\\n-2 -1\n", material,
                    material, material, material);
    }
    Scene *scene = must_load("a.obj", file.data, file.size);
    free(file.data);
    assert_int_equal(scene->mesh_count, 2);
    for (int i = 0; i < 2; i++) {
        assert_box(scene->meshes[i].bounds, ((double[]){0, 0, i, 2, 2, i}), 0);
        assert_near(scene->materials[scene->meshes[i].material].base.g, i, 0);
    }
    assert_surface(scene, 120000, 60000);
}

static void the_first_fault_of_a_long_file_is_named(void **state) {
    (void)state;
    Bytes file = {0};
    bytes_print(&file, CORNERS);
    for (int line = 4; line < 500000; line++) bytes_print(&file, line % 200000 ? "f 1 2 3\n" : "f 1 2 4\n");
    must_refuse("a.obj", file.data, file.size, "line 200000: vertex 4 does not exist");
    free(file.data);
}

static void faults_name_the_line(void **state) {
    (void)state;
    must_refuse_text("a.obj", CORNERS "f 0 1 2\n", "line 4: vertex 0 does not exist");
    must_refuse_text("a.obj", CORNERS "f -4 1 2\nv 1 1 1", "line 4: vertex -4 does not exist");
    must_refuse_text("a.obj", CORNERS "f 1 2 4294967297\n\n\n\n\n\n", "line 4: vertex 4294967297");
    must_refuse_text("a.obj", CORNERS "vn 0 0 1\nf 1//2 2//1 3//1", "line 5: normal 2 does not exist");
    must_refuse_text("a.obj", CORNERS "f 1 \\\n2 3x", "line 5: expected an index, found '3x'");
    must_refuse_text("a.obj", CORNERS "f 1 2 3\nf 1 2",
                     "line 5: expected another corner, found the end of the file");
    must_refuse_text("a.obj", CORNERS "v 1 2\n", "line 4: expected a number, found the end of the line");
    must_refuse_text("a.obj", "Not found", "line 1: expected an OBJ statement, found 'Not'");
    static const char zeroed[] = CORNERS "f 1 2 3\n\0\0\0\0 3\n";
    must_refuse("a.obj", zeroed, sizeof zeroed - 1, "line 5: expected a statement, found binary data");
}

static void what_is_left_out_gives_one_warning(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {CORNERS "f 1 2 3\ncurv 0 1 1 2\nend\n", "line 5"},
        {CORNERS "f 1 2\nf 1 2 3\nf\n", "line 4: faces and lines with too few"},
        {CORNERS "f 1//1 2//2 3//3\n", "the file has none"}};
    for (size_t i = 0; i < 3; i++) {
        Scene *scene = must_load_text("a.obj", cases[i][0]);
        assert_warning(scene, cases[i][1]);
        assert_int_equal(measure_scene(scene, NULL).triangles, 1);
        scene_destroy(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faces_load_in_every_style),
        cmocka_unit_test(concave_polygons_keep_their_area_and_their_corners),
        cmocka_unit_test(corners_keep_their_own_normals),
        cmocka_unit_test(colours_run_to_1_or_to_255),
        cmocka_unit_test(lines_and_points_load_and_lone_vertices_are_points),
        cmocka_unit_test(groups_become_parts),
        cmocka_unit_test(thousands_of_groups_and_switches_make_a_mesh_a_material),
        cmocka_unit_test(the_first_fault_of_a_long_file_is_named),
        cmocka_unit_test(faults_name_the_line),
        cmocka_unit_test(what_is_left_out_gives_one_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
