// ESRI grids, SRTM and PNG, and what all terrain shares.
#include "base/memory.h"
#include "support/files.h"
#include "support/geometry.h"
#include "support/models.h"

#include <png.h>
#include <string.h>

#define HEADER "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 5400000\ncellsize 10\n"

static Vec3 vertex(const Scene *scene, size_t instance, size_t index) {
    const Mesh *mesh = &scene->meshes[scene->instances[instance].mesh];
    return affine_point(&scene->instances[instance].transform, vec3_from_floats(mesh->positions + 3 * index));
}

static Scene *load_with(const char *const *paths, size_t count, LoadDef def) {
    Error error;
    Scene *scene = load_files(paths, count, &def, &error);
    if (scene) return scene;
    fail_msg("%s", error.message);
    abort();
}

static void every_way_of_writing_a_grid_puts_north_at_the_top(void **state) {
    (void)state;
    static const char *const forms[] = {
        HEADER "NODATA_value -9999\n1 2 3.5\n4 5 6\n",
        "\xef\xbb\xbfNROWS\t2\r\nNCOLS  3\r\n\r\nXLLCENTER 500005\r\nYLLCENTER 5400005\r\nCELLSIZE "
        "1E+001\r\n +1 2. 3.5 4 5 6",
        "The yard\rncols 3\rnrows 2\rxllcorner 500000,0\ryllcorner 5400000\rdx 10\rdy 10\r1 2\r3,5 4\r\r5 "
        "6\r\r",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        Scene *scene = must_load_text(i ? "grid.txt" : "grid.ASC", forms[i]);
        assert_int_equal(scene->meshes[0].primitive_count, 4);
        assert_point(vertex(scene, 0, 2), 500025, 5400015, 3.5, 0);
        assert_point(vertex(scene, 0, 3), 500005, 5400005, 4, 0);
        assert_box(scene_bounds(scene), ((double[]){500005, 5400005, 1, 500025, 5400015, 6}), 0);
        assert_point(scene->up, 0, 0, 1, 0);
        scene_destroy(scene);
    }
}

static void a_slope_faces_up_with_its_true_normal_and_colours_by_height(void **state) {
    (void)state;
    Scene *scene = must_load_text("grid.asc", HEADER "20 25 30\n0 5 10\n");
    const Mesh *mesh = &scene->meshes[0];
    Vec3 normal = vec3_normalize((Vec3){-0.5, -2, 1});
    for (size_t i = 0; i < 6; i++)
        assert_point(vec3_normalize(vec3_from_floats(mesh->normals + 3 * i)), normal.x, normal.y, normal.z,
                     1e-6);
    for (size_t i = 0; i < 4; i++) {
        Vec3 a = placed_corner(scene, 0, i, 0), b = placed_corner(scene, 0, i, 1),
             c = placed_corner(scene, 0, i, 2);
        assert_point(vec3_normalize(vec3_cross(vec3_sub(b, a), vec3_sub(c, a))), normal.x, normal.y, normal.z,
                     1e-6);
        assert_true(mesh->hidden_edges[i] == 4 && a.x != c.x && a.y != c.y);
    }
    Colour lowest = colour_from_pixel(shown_colour(mesh, 3)),
           highest = colour_from_pixel(shown_colour(mesh, 2));
    assert_true(lowest.g > lowest.r && highest.b > 0.9);
    scene_destroy(scene);
}

static void holes_stay_open_and_cost_only_the_triangles_that_touch_them(void **state) {
    (void)state;
    enum { SIDE = 600 };
    static bool hole[SIDE][SIDE];
    Random random = {5};
    Bytes text = {0};
    bytes_print(&text, "ncols %d\nnrows %d\ncellsize 1\nnodata_value -3.4028234663852886e+38\n", SIDE, SIDE);
    size_t triangles = 0;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            hole[y][x] = random_next(&random) % 5 == 0;
            bytes_print(&text, "%s%c",
                        !hole[y][x] ? "7"
                        : x % 2     ? "-3.40282347e38"
                                    : "nan",
                        x + 1 < SIDE ? ' ' : '\n');
            int holes = x && y ? hole[y][x] + hole[y - 1][x] + hole[y][x - 1] + hole[y - 1][x - 1] : 4;
            triangles += holes == 0 ? 2 : holes == 1;
        }
    }
    Scene *scene = must_load("grid.asc", text.data, text.size);
    assert_int_equal(scene->meshes[0].primitive_count, triangles);
    PartSums sums = part_sums(scene, 0);
    assert_int_equal(sums.primitives, triangles);
    assert_near(sums.volume, 7.0 / 3 * (double)triangles / 2, 1e-3);
    scene_destroy(scene);
    free(text.data);
}

// At 60 degrees north, a degree of longitude is 55,800 m and one of latitude 111,412 m.
static void cells_in_degrees_get_their_true_proportions(void **state) {
    (void)state;
    const char *path = scratch_text(
        "north.asc", "ncols 2\nnrows 2\nxllcorner 10\nyllcorner 59.99\ncellsize 0.01\n1 2\n3 40\n");
    Scene *scene = must_load_file(path);
    assert_point(bounds_size(scene_bounds(scene)), 558.00, 1114.12, 39, 0.01);
    assert_int_equal(scene->warning_count, 1);
    scene_destroy(scene);
    scratch_text("north.prj", "PROJCS[\"site\",GEOGCS[\"WGS 84\"]]");
    scene = must_load_file(path);
    assert_point(bounds_size(scene_bounds(scene)), 0.01, 0.01, 39, 1e-6);
    scene_destroy(scene);
}

static const char *save_hgt(const char *name) {
    static const uint8_t heights[18] = {0x80, 0, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFE};
    return scratch_write(name, heights, sizeof heights);
}

static void srtm_tiles_are_placed_by_their_names_and_join(void **state) {
    (void)state;
    const char *paths[] = {save_hgt("S60W123.hgt"), save_hgt("s59w123.SRTMGL1.HGT"), save_hgt("tile.hgt")};
    Scene *scene = load_with(paths, 2, (LoadDef){0});
    assert_int_equal(scene->meshes[0].primitive_count, 7);
    assert_true(vertex(scene, 0, 1).z == 258 && vertex(scene, 0, 8).z == -2);
    assert_point(vec3_sub(vertex(scene, 0, 2), vertex(scene, 0, 6)), 56640, 111404, 0, 10);
    assert_true(vertex(scene, 0, 2).x < 0 && vertex(scene, 0, 2).y < 0);
    assert_point(vec3_sub(vertex(scene, 0, 2), vertex(scene, 1, 8)), 0, 0, 2, 0.01);
    assert_int_equal(scene->warning_count, 0);
    scene_destroy(scene);
    scene = must_load_file(paths[2]);
    assert_int_equal(scene->warning_count, 1);
    scene_destroy(scene);
    must_refuse("N00E000.hgt", "\0\1\0\2\0\3", 6, "offset 6: cut short");
}

static void on_write(png_structp png, png_bytep data, size_t size) {
    bytes_add(png_get_io_ptr(png), data, size);
}
static void on_flush(png_structp png) { (void)png; }

// Without `pixels` the file ends as its data starts.
static Bytes make_png(uint32_t width, uint32_t height, int depth, int type, int interlace,
                      const char *pixels) {
    Bytes file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, on_write, on_flush);
    png_set_IHDR(png, info, width, height, depth, type, interlace, 0, 0);
    png_set_gAMA(png, info, 0.45455);
    png_write_info(png, info);
    if (pixels) {
        png_write_image(png,
                        (png_bytep[]){(png_bytep)pixels, (png_bytep)pixels + png_get_rowbytes(png, info)});
        png_write_end(png, info);
    } else {
        bytes_add(&file, "\0\0\1\0IDAT", 8);
    }
    png_destroy_write_struct(&png, &info);
    return file;
}

static void a_grey_png_keeps_every_bit(void **state) {
    (void)state;
    const struct {
        int depth, type, interlace;
        const char *pixels;
        double first, last;
        size_t triangles;
    } forms[] = {{16, PNG_COLOR_TYPE_GRAY, 0, "\x80\x01\x80\x02\x80\x03\xff\xff", 32769, 65535, 2},
                 {16, PNG_COLOR_TYPE_GRAY, 1, "\x80\x01\x80\x02\x80\x03\xff\xff", 32769, 65535, 2},
                 {8, PNG_COLOR_TYPE_GRAY, 0, "\x01\x02\x03\xc8", 1, 200, 2},
                 {8, PNG_COLOR_TYPE_GRAY_ALPHA, 0, "\x01\xff\x02\0\x03\xff\xc8\xff", 1, 200, 1},
                 {8, PNG_COLOR_TYPE_RGB, 0, "\1\1\1\2\2\2\3\3\3\4\4\4", 1, 4, 2}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        Bytes file = make_png(2, 2, forms[i].depth, forms[i].type, forms[i].interlace, forms[i].pixels);
        Scene *scene = must_load("heights", file.data, file.size);
        double cell = (forms[i].last - forms[i].first) / 0.15;
        assert_int_equal(scene->meshes[0].primitive_count, forms[i].triangles);
        assert_point(vertex(scene, 0, 0), 0, cell, forms[i].first, 0.01);
        assert_point(vertex(scene, 0, 3), cell, 0, forms[i].last, 0.01);
        scene_destroy(scene);
        free(file.data);
    }
}

static void cell_size_vertical_scale_and_drape_apply(void **state) {
    (void)state;
    Bytes file = make_png(2, 2, 8, PNG_COLOR_TYPE_GRAY, 0, "\x01\x02\x03\x04");
    const char *path = scratch_write("heights.png", file.data, file.size);
    const char *drape = scratch_png("map.png", (Pixel[]){0xFFFF0000, 0xFF0000FF}, 1, 2);
    Scene *scene =
        load_with(&path, 1, (LoadDef){.cell_size = 30, .vertical_scale = 2.5, .drape_path = drape});
    assert_box(scene_bounds(scene), ((double[]){0, 0, 2.5, 30, 30, 10}), 0);
    const Mesh *mesh = &scene->meshes[0];
    assert_true(scene->materials[0].maps[MAP_BASE].texture == 0 && scene->images_decoded == 1 &&
                mesh->colouring.kind == COLOUR_BY_NOTHING);
    assert_memory_equal(mesh->uvs[0], ((float[]){0.25F, 0.25F, 0.75F, 0.25F, 0.25F, 0.75F}),
                        6 * sizeof(float));
    scene_destroy(scene);

    path = scratch_text("grid.asc", HEADER "1 2 3\n4 5 6\n");
    scene = load_with(&path, 1, (LoadDef){.cell_size = 2, .drape_path = scratch_path("absent.jpg")});
    assert_point(bounds_size(scene_bounds(scene)), 4, 2, 5, 0);
    assert_true(scene->warning_count == 1 && strstr(scene->warnings[0], "absent.jpg") &&
                scene->meshes[0].colouring.kind == COLOUR_BY_COORDINATE);
    scene_destroy(scene);
    free(file.data);
}

static void refuse_png(Bytes file, const char *cause) {
    must_refuse_capped(scratch_write("bad.png", file.data, file.size), 16, cause);
    free(file.data);
}

static void bad_terrain_is_refused_without_a_large_allocation(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {HEADER "1 2 3\n4 5", "line 7: cut short after 5 of 6 heights"},
        {HEADER "1 2 3\n4 x 6\n", "line 7: expected a height, found 'x'"},
        {HEADER "1 2 3\n4 5 6\n7\n", "line 8: expected the end"},
        {HEADER "-9999 -9999 -9999 -9999 -9999 -9999", "every cell is marked as having no data"},
        {"ncols 16000\nnrows 16000\ncellsize 1\n1 2\n", "cut short after 2 of 256000000 heights"},
        {"ncols 20000\nnrows 20000\ncellsize 1\n1 2\n",
         "line 1: 20000 by 20000 cells are more than the limit"},
        {"ncols 2\nnrows -2\ncellsize 1\n", "line 2: expected a count of cells, found '-2'"},
        {"ncols 2\nnrows 2\ncellsize 0\n", "line 3: expected a cell size above 0"},
        {"ncols 2\nnrows 2\n1 2 3 4\n", "line 3: expected cellsize"},
        {"ncols 4\nnrows 1\ncellsize 1\n1 2 3 4\n", "at least 2 by 2 cells"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        must_refuse_capped(scratch_text("bad.asc", cases[i][0]), 16, cases[i][1]);
    refuse_png(make_png(2, 2, 8, PNG_COLOR_TYPE_RGB, 0, "\1\1\1\2\2\2\3\3\3\4\5\6"),
               "pixel (1, 1) is in colour");
    refuse_png(make_png(16000, 16000, 16, PNG_COLOR_TYPE_GRAY, 0, NULL), "too few bytes for 16000 by 16000");
    refuse_png(make_png(20000, 20000, 16, PNG_COLOR_TYPE_GRAY, 0, NULL), "more than the limit");
    refuse_png(make_png(2, 2, 16, PNG_COLOR_TYPE_GRAY, 0, NULL), "offset 57: cut short");
}

static void browsing_passes_over_photographs_and_other_json(void **state) {
    (void)state;
    Bytes file = make_png(2, 2, 8, PNG_COLOR_TYPE_GRAY, 0, "\x01\x02\x03\x04");
    assert_true(load_suits_browsing(scratch_write("heights.png", file.data, file.size)));
    assert_false(load_suits_browsing(scratch_png("photograph.png", (Pixel[]){0xFFFF0000}, 1, 1)));
    assert_true(load_suits_browsing(scratch_text("scene.json", "{\"swoop-scene\": 1}")));
    assert_false(load_suits_browsing(scratch_text("package.json", "{\"name\": 1}")));
    assert_true(load_suits_browsing(scratch_text("damaged.las", "")));
    free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_writing_a_grid_puts_north_at_the_top),
        cmocka_unit_test(a_slope_faces_up_with_its_true_normal_and_colours_by_height),
        cmocka_unit_test(holes_stay_open_and_cost_only_the_triangles_that_touch_them),
        cmocka_unit_test(cells_in_degrees_get_their_true_proportions),
        cmocka_unit_test(srtm_tiles_are_placed_by_their_names_and_join),
        cmocka_unit_test(a_grey_png_keeps_every_bit),
        cmocka_unit_test(cell_size_vertical_scale_and_drape_apply),
        cmocka_unit_test(bad_terrain_is_refused_without_a_large_allocation),
        cmocka_unit_test(browsing_passes_over_photographs_and_other_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
