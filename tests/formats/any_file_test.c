// What holds whatever the format.
#include "base/memory.h"
#include "support/models.h"

#include <string.h>
#include <unistd.h>

static const char *const formats[] = {"stl", "obj", "ply", "off"};

// Two triangles, of which the second has the corners `a`, `b` and `d`.
static Bytes write_model(const char *format, const char *a, const char *b, const char *c, const char *d) {
    Bytes file = {0};
    if (strcmp(format, "stl") == 0) {
        bytes_print(&file, "solid\n");
        for (int i = 0; i < 2; i++)
            bytes_print(
                &file, "facet normal 0 0 0\nouter loop\nvertex %s\nvertex %s\nvertex %s\nendloop\nendfacet\n",
                a, b, i ? d : c);
        bytes_print(&file, "endsolid");
    } else if (strcmp(format, "obj") == 0) {
        bytes_print(&file, "v %s\nv %s\nv %s\nv %s\nf 1 2 3\nf 1 2 4", a, b, c, d);
    } else {
        bytes_print(
            &file,
            strcmp(format, "off") == 0
                ? "OFF\n4 2 0\n"
                : "ply\nformat ascii 1.0\nelement vertex 4\nproperty double x\nproperty double y\n"
                  "property double z\nelement face 2\nproperty list uchar int vertex_indices\nend_header\n");
        bytes_print(&file, "%s\n%s\n%s\n%s\n3 0 1 2\n3 0 1 3", a, b, c, d);
    }
    return file;
}

static Bytes plain_model(const char *format) {
    return write_model(format, "0 0 0", "+2. 0 0", "0 .5 0", "0 0 15E-001");
}

static void line_ends_marks_and_blanks_change_nothing(void **state) {
    (void)state;
    static const char *const styles[][3] = {
        {"", "\r\n", " "}, {"", "\r", "\t"}, {"\xef\xbb\xbf", "\n", " "}, {"\n\n", " \n\n\t\n ", " \t "}};
    for (size_t i = 0; i < COUNT_OF(formats) * COUNT_OF(styles); i++) {
        const char *format = formats[i % COUNT_OF(formats)], *const *style = styles[i / COUNT_OF(formats)];
        Bytes plain = plain_model(format), file = {0};
        bytes_print(&file, "%s", style[0]);
        for (const uint8_t *c = plain.data; *c; c++)
            bytes_print(&file, "%s", *c == '\n' ? style[1] : *c == ' ' ? style[2] : (char[]){(char)*c, 0});
        Scene *scene = must_load("a", file.data, file.size);
        assert_string_equal(scene->format, format);
        assert_surface(scene, 2, 2);
        free(plain.data);
        free(file.data);
    }
}

static void utf16_loads(void **state) {
    (void)state;
    for (int big = 0; big < 2; big++) {
        Bytes plain = plain_model("obj"), file = {0};
        BYTES_ADD(&file, uint16_t, big ? 0xfffe : 0xfeff);
        for (const uint8_t *c = plain.data; *c; c++) BYTES_ADD(&file, uint16_t, (uint16_t)(*c << 8 * big));
        assert_surface(must_load("a", file.data, file.size), 2, 2);
        free(plain.data);
        free(file.data);
    }
}

static void the_content_decides_whatever_the_name(void **state) {
    (void)state;
    static const char *const names[] = {"A.STL",  "a.obj",        "a.Ply",        "a.xyz",
                                        "a.step", "no extension", "Größe 1.2/a b"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        Bytes file = plain_model(formats[i]);
        for (size_t k = 0; k < COUNT_OF(names); k++)
            assert_surface(must_load_file(scratch_write(names[k], file.data, file.size)), 2, 2);
        free(file.data);
    }
    assert_true(load_knows_extension("a.b/C.STL"));
    assert_false(load_knows_extension("a.stl/notes"));
}

static void a_dash_reads_standard_input(void **state) {
    (void)state;
    Bytes file = plain_model("ply");
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], file.data, file.size), file.size);
    close(ends[1]);
    dup2(ends[0], STDIN_FILENO);
    assert_surface(must_load_file("-"), 2, 2);
    Error error;
    assert_null(load_file("-", &(LoadDef){0}, &error));
    assert_string_equal(error.message, "standard input: the file is empty");
    free(file.data);
}

static void survey_coordinates_keep_their_centimetres_and_share_one_space(void **state) {
    (void)state;
    const char *paths[COUNT_OF(formats)];
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        Bytes file = write_model(formats[i], "512345.01 5412345.01 300.01", "512345.03 5412345.01 300.01",
                                 "512345.01 5412345.02 300.01", "512345.01 5412345.01 300.02");
        paths[i] = scratch_write(formats[i], file.data, file.size);
        free(file.data);
    }
    Error error;
    Scene *scene = load_files(paths, COUNT_OF(paths), &(LoadDef){0}, &error);
    assert_non_null(scene);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        assert_point(placed_corner(scene, i, 0, 2), 512345.01, 5412345.02, 300.01, 1e-4);
    assert_box(measure_scene(scene, NULL).bounds,
               ((double[]){512345.01, 5412345.01, 300.01, 512345.03, 5412345.02, 300.02}), 1e-9);
    scene_destroy(scene);
    paths[2] = scratch_path("absent");
    assert_null(load_files(paths, COUNT_OF(paths), &(LoadDef){0}, &error));
    assert_non_null(strstr(error.message, "absent: No such file"));
}

static void a_nan_vertex_or_a_degenerate_face_spoils_nothing_else(void **state) {
    (void)state;
    static const char *const spoilers[] = {"nan 5 5", "5 1e300 5", "-1.#IND00 5 5", "2 0 0"};
    for (size_t i = 0; i < COUNT_OF(formats) * COUNT_OF(spoilers); i++) {
        Bytes file = write_model(formats[i % COUNT_OF(formats)], "0 0 0", "2 0 0", "0 1 0",
                                 spoilers[i / COUNT_OF(formats)]);
        Scene *scene = must_load("a", file.data, file.size);
        assert_box(measure_scene(scene, NULL).bounds, ((double[]){0, 0, 0, 2, 1, 0}), 0);
        assert_surface(scene, 2, 1);
        free(file.data);
    }
    must_refuse_text("a.obj", "v nan nan nan\nf 1 1 1\n", "nothing to draw");
}

static void formats_that_we_lack_are_named(void **state) {
    (void)state;
    must_refuse_text("a.SLDPRT", "anything", "does not read SolidWorks files");
    must_refuse_text("a.stl", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
    must_refuse_text("a", "Dear reader,", "not in a format that swoop reads");
}

static void progress_is_told_and_cancelling_stops_the_load(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        Bytes file = plain_model(formats[i]);
        Progress progress = {.cancelled = false};
        Error error;
        assert_surface(load_bytes(file.data, file.size, "a", &(LoadDef){.progress = &progress}, &error), 2,
                       2);
        assert_near(progress_fraction(&progress), 1, 0);
        progress.cancelled = true;
        assert_null(load_bytes(file.data, file.size, "a", &(LoadDef){.progress = &progress}, &error));
        assert_string_equal(error.message, "a: cancelled");
        free(file.data);
    }
}

static void utf16_may_start_in_any_script(void **state) {
    (void)state;
    static const uint16_t text[] = u"\ufeff\u6d4b\u91cf\r\nx,y,z\r\n1,2,3\r\n4,5,6\r\n";
    Scene *scene = must_load("a.csv", text, sizeof text - sizeof *text);
    assert_box(measure_scene(scene, NULL).bounds, ((double[]){1, 2, 3, 4, 5, 6}), 0);
    scene_destroy(scene);
}

static void a_second_ply_joined_to_the_first_is_not_dropped_silently(void **state) {
    (void)state;
    Bytes one = plain_model("ply"), two = {0};
    bytes_print(&two, "%s\n%s", one.data, one.data);
    must_refuse("a.ply", two.data, two.size, "more than the records that its header counts");
    free(one.data);
    free(two.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_ends_marks_and_blanks_change_nothing),
        cmocka_unit_test(utf16_loads),
        cmocka_unit_test(the_content_decides_whatever_the_name),
        cmocka_unit_test(a_dash_reads_standard_input),
        cmocka_unit_test(survey_coordinates_keep_their_centimetres_and_share_one_space),
        cmocka_unit_test(a_nan_vertex_or_a_degenerate_face_spoils_nothing_else),
        cmocka_unit_test(formats_that_we_lack_are_named),
        cmocka_unit_test(progress_is_told_and_cancelling_stops_the_load),
        cmocka_unit_test(utf16_may_start_in_any_script),
        cmocka_unit_test(a_second_ply_joined_to_the_first_is_not_dropped_silently),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
