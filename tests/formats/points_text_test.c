#include "base/memory.h"
#include "support/models.h"

#include <string.h>

static void assert_three_points(const char *name, const char *text) {
    Scene *scene = must_load_text(name, text);
    if (scene->meshes[0].primitive_count != 3 || scene->warning_count > 0) fail_msg("misread: %s", text);
    assert_point(placed_corner(scene, 0, 0, 0), 1.5, -2, 0.25, 0);
    assert_point(placed_corner(scene, 0, 1, 0), 1000, 0.5, 6, 0);
    assert_point(placed_corner(scene, 0, 2, 0), 7, 8, 9.75, 0);
    assert_point(scene->up, 0, 0, 1, 0);
    scene_destroy(scene);
}

static void every_way_of_writing_a_table_gives_the_same_points(void **state) {
    (void)state;
    static const char *const forms[] = {
        "1.5 -2 0.25\n1000 0.5 6\n7 8 9.75\n",
        "\xef\xbb\xbf+1.5 -2. .25\r\n\r\n  1E+003\t.5\t\t6 \r\n7 8 9.75",
        "1.5\t\t-2\t0.25\r1000\t0.5\t\t6\r7 8\t9.75\r",
        "1.5,-2,0.25\n1000,0.5,6\n7,8,9.75\n",
        "1.5, -2, 0.25,\n1000, 0.5, 6,\n7, 8, 9.75,\n,,,\n,,,\n",
        "1.5|-2|0.25\n1000|0.5|6\n7|8|9.75\n",
        "1,5;-2;0,25\n1000;0,5;6\n7;8;9,75\n",
        "1,5 -2 0,25\n1000 0,5 6\n7 8 9,75\n",
        "sep=;\nX;Y;Z\n1,5;\u22122;0,25\n1.000,0;0,5;6\n7;8;9,75\n",
        "x;y;z\n1,5;-2;0,25\n1\u00a0000;0,5;6\n7;8;9,75\n",
        "\"x\",\"y\",\"z\"\n\"1,5\",\"-2\",\"0,25\"\n\"1000\",\"0,5\",\"6\"\n\"7\",\"8\",\"9,75\"\n",
        "x,y,z\n1.5,-2,0.25\n\"1,000.0\",0.5,6\n7,8,9.75\n",
        "Scan of the yard, 3 May 2024\n\nx,y,z\nm,m,m\n1.5,-2,0.25\n1000,0.5,6\n7,8,9.75\nTotal,6.5,16\n",
        "Exported 2024 12 25 by the station\n1.5 -2 0.25\n# a pause\n1000 0.5 6\n// another\n7 8 9.75\n",
        "//X Y Z\n3\n1.5 -2 0.25\n1000 0.5 6\n7 8 9.75\n",
        "2\n1.5 -2 0.25\n1000 0.5 6\n1\n7 8 9.75\n",
        "# z [m] y [m] x [m]\n0.25 -2 1.5\n6 0.5 1000\n9.75 8 7\n",
        "No,Northing,Easting,Z (m),Note\n1,-2,1.5,0.25,\"a, b\"\n2,0.5,1000,6,\n3,8,7,9.75,tree\n",
        "id\tnote\tPos X\tPos Y\tPos Z\na b\t\t1.5\t-2\t0.25\nc\t5\t1000\t0.5\t6\nd\te\t7\t8\t9.75\n",
        ",1.5,-2,0.25\n,1000,0.5,6\n,7,8,9.75\n",
        "3\nwater\nO 1.5 -2 0.25\nH 1000 0.5 6\nH 7 8 9.75\n",
        "x,y,z\n1.5,-2,0.25\nx,y,z\n1000,0.5,6\n7,8,9.75\n",
        "\ufeffx,y,z\n1.5,-2,0.25\n\ufeffx,y,z\n1000,0.5,6\n\ufeff7,8,9.75\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) assert_three_points("points.XYZ", forms[i]);
    assert_three_points("no extension \xc3\xa9", forms[0]);
    assert_three_points("points.txt", forms[6]);
    assert_three_points("points.asc", forms[14]);
}

static void extra_columns_give_the_colour(void **state) {
    (void)state;
    static const struct {
        const char *text;
        bool has_normals;
    } forms[] = {
        {"0 0 0 255 51 0\n1 1 1 0 102 204\n", false},
        {"0 0 0 1 0.2 0\n1 1 1 0 0.4 0.8\n", false},
        {"0 0 0 65535 13107 300\n1 1 1 0 26214 52428\n", false},
        {"2\n0 0 0 -1200 255 51 0\n1 1 1 900 0 102 204\n", false},
        {"0 0 0 17 255 51 0\n1 1 1 90 0 102 204\n", false},
        {"0 0 0 255 51 0 255\n1 1 1 0 102 204 255\n", false},
        {"0 0 0 255 51 0 0.5\n1 1 1 0 102 204 0.25\n", false},
        {"0 0 0 255 51 0 0 0.6 -0.8\n1 1 1 0 102 204 1 0 0\n", true},
        {"0 0 0 0 0.6 -0.8 255 51 0\n1 1 1 1 0 0 0 102 204\n", true},
        {"Blue,Green,Red,Intensity,Z,Y,X\n0,51,255,3,0,0,0\n204,102,,4,1,1,1\n", false},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        Scene *scene = must_load_text("points.pts", forms[i].text);
        const Mesh *mesh = &scene->meshes[0];
        if ((mesh->colours[0] & ~1U) != 0xFFFF3300 || mesh->colours[1] != 0xFF0066CC)
            fail_msg("%s", forms[i].text);
        assert_int_equal(mesh->normals != NULL, forms[i].has_normals);
        if (mesh->normals) assert_point(vec3_from_floats(mesh->normals), 0, 0.6, -0.8, 1e-6);
        scene_destroy(scene);
    }
}

static bool is_grey(Pixel p) { return (p & 255) == (p >> 8 & 255) && (p & 255) == (p >> 16 & 255); }

static void without_colour_points_show_intensity_or_else_height(void **state) {
    (void)state;
    static const char *const by_intensity[] = {"0 0 0 900\n0 0 5 -30\n",
                                               "0 0 0 900 0 0 0\n0 0 5 -30 0 0 0\n"};
    for (size_t i = 0; i < COUNT_OF(by_intensity); i++) {
        Scene *scene = must_load_text("points.xyz", by_intensity[i]);
        Pixel colours[] = {shown_colour(scene->meshes, 0), shown_colour(scene->meshes, 1)};
        assert_true(is_grey(colours[0]) && is_grey(colours[1]) && colours[0] > colours[1]);
        scene_destroy(scene);
    }
    static const char *const by_height[] = {"0 0 0\n0 0 5\n", "0 0 0 7\n0 0 5 7\n",
                                            "0 0 0 0 0 0\n0 0 5 0 0 0\n", "0 0 0 0 0 1\n0 0 5 0 0 1\n"};
    for (size_t i = 0; i < COUNT_OF(by_height); i++) {
        Scene *scene = must_load_text("points.xyz", by_height[i]);
        Colour low = colour_from_pixel(shown_colour(scene->meshes, 0)),
               high = colour_from_pixel(shown_colour(scene->meshes, 1));
        assert_true(low.b > low.r && high.r > high.b);
        scene_destroy(scene);
    }
}

static void a_first_column_that_numbers_the_points_is_not_x(void **state) {
    (void)state;
    Scene *scene =
        must_load_text("survey.csv", "101,5.5,6.5,1\n102,5.25,7.5,2\n103,4.5,8.5,3\n104,3.5,9.5,4\n");
    assert_box(part_sums(scene, 0).bounds, ((double[]){3.5, 6.5, 1, 5.5, 9.5, 4}), 0);
    assert_int_equal(scene->warning_count, 1);
    scene_destroy(scene);
}

static void a_long_survey_keeps_its_order_and_its_centimetres(void **state) {
    (void)state;
    enum { COUNT = 100000 };
    Bytes text = {0};
    bytes_print(&text, "0 0 nan\r\n");
    for (int i = 1; i < COUNT; i++)
        bytes_print(&text, "%d.%02d 5403547.51 295.03\r\n%s", 512700 + i / 100, i % 100,
                    i % 999 ? "" : "\r\n");
    Scene *scene = must_load("survey.xyz", text.data, text.size);
    assert_int_equal(part_sums(scene, 0).primitives, COUNT - 1);
    for (size_t i = 1; i < COUNT; i++)
        assert_point(placed_corner(scene, 0, i, 0), 512700 + (double)i / 100, 5403547.51, 295.03, 1e-4);
    assert_box(scene_bounds(scene),
               ((double[]){512700.01, 5403547.51, 295.03, 513699.99, 5403547.51, 295.03}), 1e-8);
    scene_destroy(scene);
    bytes_print(&text, "512700.00 54035");
    must_refuse("survey.xyz", text.data, text.size,
                "line 100101: expected z in column 3, found the end of the line");
    free(text.data);
}

static void a_wrong_row_is_reported_and_never_skipped(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"1 2 3\n4 five 6\n7 8 9\n", "line 2: expected a number for y in column 2, found 'five'"},
        {"1 2 x\n4 5 6\n7 8 9\n", "line 1: expected a number for z in column 3, found 'x'"},
        {"x,y,z\n1,,3\n4,5,6\n7,8,9\n", "line 2: expected y in column 2, found an empty cell"},
        {"x,y,z\n1,2,3\n#N/A,5,6\n7,8,9\n", "line 3: expected a number for x in column 1, found '#N/A'"},
        {"1 2 3 9 9 9\n4 5 6 9 9 9\n7 8 9 9",
         "line 3: expected green in column 5, found the end of the line"},
        {"1,5;2,5;3,5\n1.234;2,5;3,5\n", "line 2: expected a number with a decimal comma like the others"},
        {"x,y,z\n1,5,2,5,3,5\n", "line 1: the header names 3 columns but rows have 6"},
        {"1,2,3m,9,9,9\n4,5,6m,9,9,9\n", "line 1: expected a number for z in column 3, found '3m'"},
        {"x,y,z,r,g,b\n1m,2m,3m,9,9,9\n", "line 2: expected a number for x in column 1, found '1m'"},
        {"4000000000\n1 2 3\n4 5 6\n", "cut short after 2 of 4000000000 points"},
        {"1\n1 2 3\n2\n4 5 6\n", "cut short after 2 of 3 points"},
        {"x,y,z\n", "expected rows of at least three numbers"},
        {"x,y\n1,2\n3,4\n", "expected rows of at least three numbers"},
        {"nan nan nan\n", "no point with finite coordinates"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) must_refuse_text("points.csv", cases[i][0], cases[i][1]);
}

static void other_formats_are_not_taken_for_points(void **state) {
    (void)state;
    must_refuse_text("damaged.las", "1 2 3\n4 5 6\n", "expected \"LASF\"");
    must_refuse_text("notes", "To do:\nbuy milk\nring 020 7946 0000\nsleep\n", "not in a format");
}

static void point_numbers_may_have_gaps(void **state) {
    (void)state;
    Scene *scene = must_load_text("a.csv", "1,5000.5,2000.5,10.5,TREE\n2,5001.5,2001.5,10.25,KERB\n"
                                           "7,5002.5,2000.5,11.5,KERB\n100,5003.5,2002.5,10.5,POST\n");
    assert_warning(scene, "column 1 counts the rows");
    assert_point(placed_corner(scene, 0, 2, 0), 5002.5, 2000.5, 11.5, 1e-6);
    scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_writing_a_table_gives_the_same_points),
        cmocka_unit_test(extra_columns_give_the_colour),
        cmocka_unit_test(without_colour_points_show_intensity_or_else_height),
        cmocka_unit_test(a_first_column_that_numbers_the_points_is_not_x),
        cmocka_unit_test(a_long_survey_keeps_its_order_and_its_centimetres),
        cmocka_unit_test(a_wrong_row_is_reported_and_never_skipped),
        cmocka_unit_test(other_formats_are_not_taken_for_points),
        cmocka_unit_test(point_numbers_may_have_gaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
