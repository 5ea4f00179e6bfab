// PCD, in all three encodings, and LAS.
#include "base/memory.h"
#include "support/models.h"

#include <lzf.h>
#include <string.h>

static Bytes pcd_header(const char *encoding, size_t count) {
    Bytes file = {0};
    bytes_print(
        &file,
        "# .PCD v0.7\r\nVERSION .7\r\nFIELDS ring x y z _ rgb\r\nSIZE 2 8 4 2 1 4\r\nTYPE U F F I U F\r\n"
        "COUNT 2 1 1 1 3 1\r\nWIDTH %zu\r\nHEIGHT 1\r\nVIEWPOINT 0 0 0 1 0 0 0\r\nPOINTS %zu\r\nDATA %s\r\n",
        count, count, encoding);
    return file;
}

static const double xs[3] = {5400000.01, NAN, 5400000.03};
static const float ys[3] = {1.5F, 0, -2};
static const int16_t zs[3] = {-7, 0, 9};
static const uint32_t colours[3] = {0x102030, 0, 0xFF8000};

static Bytes binary_pcd(size_t declared) {
    Bytes file = pcd_header("binary", declared);
    for (size_t i = 0; i < 3; i++) {
        bytes_add(&file, "\n\n\n\n", 4);
        BYTES_ADD(&file, double, xs[i]);
        BYTES_ADD(&file, float, ys[i]);
        BYTES_ADD(&file, int16_t, zs[i]);
        bytes_add(&file, "pad", 3);
        BYTES_ADD(&file, uint32_t, colours[i]);
    }
    return file;
}

static Bytes compressed_pcd(bool padded) {
    Bytes file = pcd_header("binary_compressed", 3), columns = {0};
    BYTES_ADD(&columns, uint16_t, 1, 1, 1, 1, 1, 1);
    bytes_add(&columns, xs, sizeof xs);
    bytes_add(&columns, ys, sizeof ys);
    bytes_add(&columns, zs, sizeof zs);
    if (padded) bytes_add(&columns, "padpadpad", 9);
    bytes_add(&columns, colours, sizeof colours);
    uint8_t packed[256];
    uint32_t size = lzf_compress(columns.data, (unsigned)columns.size, packed, sizeof packed);
    BYTES_ADD(&file, uint32_t, size, (uint32_t)columns.size);
    bytes_add(&file, packed, size);
    free(columns.data);
    return file;
}

static Bytes text_pcd(size_t declared) {
    Bytes file = pcd_header("ascii", declared);
    for (size_t i = 0; i < 3; i++) {
        float real;
        memcpy(&real, &colours[i], sizeof real);
        bytes_print(&file, "1 1 %.2f %g %d 0 0 0 %.9g\n", xs[i], ys[i], zs[i], real);
    }
    return file;
}

static void every_pcd_encoding_gives_the_same_points(void **state) {
    (void)state;
    Bytes files[] = {text_pcd(3), binary_pcd(3), compressed_pcd(true), compressed_pcd(false)};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Scene *scene = must_load("cloud", files[i].data, files[i].size);
        assert_string_equal(scene->format, "pcd");
        assert_int_equal(part_sums(scene, 0).primitives, 2);
        assert_point(placed_corner(scene, 0, 0, 0), 5400000.01, 1.5, -7, 1e-6);
        assert_point(placed_corner(scene, 0, 2, 0), 5400000.03, -2, 9, 1e-6);
        assert_int_equal(scene->meshes[0].colours[0], 0xFF102030);
        assert_int_equal(scene->meshes[0].colours[2], 0xFFFF8000);
        scene_destroy(scene);
        free(files[i].data);
    }
}

static void pcd_colours_may_be_whole_numbers_beside_normals(void **state) {
    (void)state;
    Scene *scene =
        must_load_text("cloud.pcd", "FIELDS x y z normal_x normal_y normal_z rgba\nSIZE 4 4 4 4 4 4 4\n"
                                    "TYPE F F F F F F U\nWIDTH 1\nDATA ascii\n1 2 3 0 1 0 4279246896");
    assert_int_equal(scene->meshes[0].colours[0], 0xFF102030);
    assert_point(vec3_from_floats(scene->meshes[0].normals), 0, 1, 0, 0);
    scene_destroy(scene);
}

static void refuse(const char *name, Bytes file, const char *cause) {
    must_refuse_capped(scratch_write(name, file.data, file.size), 16, cause);
    free(file.data);
}

static void a_pcd_that_does_not_add_up_is_refused(void **state) {
    (void)state;
    refuse("a.pcd", binary_pcd(1000000000), "cut short after 3 of 1000000000 points");
    refuse("a.pcd", text_pcd(1000000000), "cut short after 3 of 1000000000 points");
    refuse("a.pcd", binary_pcd(5000000000), "line 7: a count of 5000000000 is over the limit");
    Bytes file = compressed_pcd(true);
    file.size--;
    refuse("a.pcd", file, "cut short in the compressed points");
    file = pcd_header("binary_compressed", 100000000);
    BYTES_ADD(&file, uint32_t, 4, 2500000000, 0);
    refuse("a.pcd", file, "4 compressed bytes cannot hold 2500000000");
    file = pcd_header("binary_compressed", 3);
    BYTES_ADD(&file, uint32_t, 4, 75, 0xFFFFFFFF);
    refuse("a.pcd", file, "the compressed points are damaged");
    file = pcd_header("binary_compressed", 3);
    BYTES_ADD(&file, uint32_t, 4, 60, 0);
    refuse("a.pcd", file, "60 bytes do not match 3 points of 25 bytes");
    refuse("a.pcd", pcd_header("zip", 3),
           "line 11: expected ascii, binary or binary_compressed, found 'zip'");
    must_refuse_text("a.pcd", "FIELDS x y\nPOINTS 1\nDATA ascii\n1 2\n",
                     "line 1: expected the fields x, y and z");
    must_refuse_text("a.pcd", "FIELDS x y z\nSIZE 4 4\nPOINTS 1\nDATA ascii\n", "line 2: expected a count");
    must_refuse_text("a.pcd", "FIELDS x y z\nSIZE 4 4 3\nPOINTS 1\nDATA ascii\n",
                     "z cannot have a size of 3");
    must_refuse_text("a.pcd", "FIELDS x y z\nPOINTS 1\n", "expected a DATA line");
}

typedef struct {
    uint8_t minor, format;
    uint16_t record_size, colour_offset;
    uint16_t colour[3], intensity; // of the second point; the first has zeros
    uint64_t declared;
} LasDef;

#define PUT(bytes, type, ...) memcpy(bytes, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

static Bytes las(LasDef def) {
    uint8_t header[440] = "LASF", records[2][80] = {{0}};
    uint16_t header_size = def.minor == 4 ? 375 : def.minor == 3 ? 235 : 227;
    PUT(header + 24, uint8_t, 1, def.minor);
    PUT(header + 94, uint16_t, header_size);
    PUT(header + 96, uint32_t, header_size + 54);
    header[104] = def.format;
    PUT(header + 105, uint16_t, def.record_size);
    PUT(header + (def.minor == 4 ? 247 : 107), uint64_t, def.declared);
    PUT(header + 131, double, 0.01, 0.01, 0.001, 500000, 5400000, 0);
    PUT(records[0], int32_t, 1, -2, 3000);
    PUT(records[1], int32_t, 4, 5, 6000);
    PUT(records[1] + 12, uint16_t, def.intensity);
    if (def.colour_offset) memcpy(records[1] + def.colour_offset, def.colour, sizeof def.colour);
    Bytes file = {0};
    bytes_add(&file, header, header_size + 54);
    bytes_add(&file, records[0], def.record_size);
    bytes_add(&file, records[1], def.record_size);
    return file;
}

// Returns the second point's colour.
static Pixel load_las(LasDef def) {
    Bytes file = las(def);
    Scene *scene = must_load("survey", file.data, file.size);
    assert_int_equal(scene->meshes[0].primitive_count, 2);
    assert_int_equal(scene->warning_count, def.declared == 0);
    assert_point(placed_corner(scene, 0, 0, 0), 500000.01, 5399999.98, 3, 1e-6);
    assert_point(placed_corner(scene, 0, 1, 0), 500000.04, 5400000.05, 6, 1e-6);
    assert_point(scene->up, 0, 0, 1, 0);
    Pixel colour = shown_colour(scene->meshes, 1);
    scene_destroy(scene);
    free(file.data);
    return colour;
}

static void every_las_version_and_point_format_is_read(void **state) {
    (void)state;
    static const uint8_t formats[11][3] = {{1, 20, 0},  {1, 28, 0},  {2, 26, 20}, {2, 34, 28},
                                           {3, 57, 0},  {3, 63, 28}, {4, 30, 0},  {4, 36, 30},
                                           {4, 38, 30}, {4, 59, 0},  {4, 67, 30}};
    for (uint8_t format = 0; format < 11; format++) {
        for (int extra = 0; extra <= 5; extra += 5) {
            const uint8_t *f = formats[format];
            Pixel colour =
                load_las((LasDef){f[0], format, (uint16_t)(f[1] + extra), f[2], {0xFFFF, 0x8080, 0}, 9, 2});
            assert_int_equal(colour, f[2] ? 0xFFFF8000 : 0xFFFFFFFF);
        }
    }
}

static void las_points_are_visible_whatever_their_colours(void **state) {
    (void)state;
    assert_int_equal(load_las((LasDef){2, 2, 26, 20, {255, 128, 0}, 0, 2}), 0xFFFF8000);
    assert_int_equal(load_las((LasDef){2, 2, 26, 20, {0, 0, 0}, 9, 2}), 0xFFFFFFFF);
    Colour highest = colour_from_pixel(load_las((LasDef){2, 2, 26, 20, {0, 0, 0}, 0, 2}));
    assert_true(highest.r > 0.8 && highest.b < 0.4);
}

static void a_las_count_of_zero_is_taken_from_the_size(void **state) {
    (void)state;
    assert_int_equal(load_las((LasDef){.minor = 2, .record_size = 20, .intensity = 1}), 0xFFFFFFFF);
}

static void a_las_that_does_not_add_up_is_refused(void **state) {
    (void)state;
    refuse("a.las", las((LasDef){.minor = 2, .record_size = 20, .declared = 4000000000}),
           "offset 321: cut short after 2 of 4000000000 points");
    refuse("a.las", las((LasDef){.minor = 4, .record_size = 20, .declared = UINT64_MAX}),
           "cut short after 2 of");
    refuse("a.las", las((LasDef){.minor = 2, .format = 3, .record_size = 20, .declared = 2}),
           "takes 34 bytes, not 20");
    refuse("a.las", las((LasDef){.minor = 2, .format = 11, .record_size = 20, .declared = 2}), "offset 104");
    refuse("a.las", las((LasDef){.minor = 2, .format = 0x80, .record_size = 20, .declared = 2}),
           "no record says how");
    Bytes file = las((LasDef){.minor = 2, .record_size = 20, .declared = 2});
    for (size_t size = 4; size < file.size; size += 7) must_refuse("a.las", file.data, size, "cut short");
    PUT(file.data + 139, double, 0);
    refuse("a.las", file, "offset 139: the scale or offset of y");
}

static void points_past_the_count_give_a_warning_and_padding_none(void **state) {
    (void)state;
    Bytes files[] = {binary_pcd(1), las((LasDef){.minor = 2, .record_size = 20, .declared = 1})};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Scene *scene = must_load("cloud", files[i].data, files[i].size);
        assert_warning(scene, "follow the 1 points that the header counts");
        scene_destroy(scene);
        free(files[i].data);
    }
    Bytes padded[] = {binary_pcd(3), las((LasDef){.minor = 4, .record_size = 20, .declared = 2})};
    bytes_add(&padded[0], (char[100]){0}, 100);
    PUT(padded[1].data + 235, uint64_t, padded[1].size);
    bytes_add(&padded[1], (char[100]){"an extended record"}, 100);
    for (size_t i = 0; i < COUNT_OF(padded); i++) {
        Scene *scene = must_load("cloud", padded[i].data, padded[i].size);
        assert_int_equal(scene->warning_count, 0);
        scene_destroy(scene);
        free(padded[i].data);
    }
}

static void withheld_points_are_left_out_in_old_and_new_formats(void **state) {
    for (int is_new = 0; is_new < 2; is_new++) {
        Bytes file =
            las((LasDef){.minor = 4, .format = (uint8_t)(6 * is_new), .record_size = 30, .declared = 2});
        file.data[file.size - 15] = is_new ? 4 : 128;
        file.data[file.size - 45] = is_new ? 128 : 4;
        Scene *scene = must_load("a.las", file.data, file.size);
        assert_near(scene_bounds(scene).max.z, 3, 1e-9);
        assert_warning(scene, "withheld");
        scene_destroy(scene);
        free(file.data);
    }
}

static void a_las_in_degrees_and_feet_is_shown_in_metres(void **state) {
    static const char wkt[] = "COMPOUNDCRS[\"c\",GEOGCRS[\"g\",ANGLEUNIT[\"degree\",0.017]],VERTCRS[\"v\","
                              "LENGTHUNIT[\"foot\",0.3048]]]";
    Bytes file = las((LasDef){.minor = 4, .format = 6, .record_size = 30, .declared = 2});
    uint8_t head[60] = "..LASF_Projection";
    PUT(head + 18, uint16_t, 2112, sizeof wkt);
    PUT(file.data + 131, double, 1e-5, 1e-5, 0.001, 10, 60, 0, 10, 10, 60, 60, 6, 3);
    PUT(file.data + 235, uint64_t, file.size, 1 | 2ULL << 32);
    bytes_add(&file, head, sizeof head);
    bytes_add(&file, wkt, sizeof wkt);
    Scene *scene = must_load("a.las", file.data, file.size);
    assert_point(bounds_size(scene_bounds(scene)), 3 * 0.558, 7 * 1.11412, 3 * 0.3048, 1e-3);
    assert_string_equal(scene->unit, "m");
    scene_destroy(scene);
    free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pcd_encoding_gives_the_same_points),
        cmocka_unit_test(pcd_colours_may_be_whole_numbers_beside_normals),
        cmocka_unit_test(a_pcd_that_does_not_add_up_is_refused),
        cmocka_unit_test(every_las_version_and_point_format_is_read),
        cmocka_unit_test(las_points_are_visible_whatever_their_colours),
        cmocka_unit_test(a_las_count_of_zero_is_taken_from_the_size),
        cmocka_unit_test(a_las_that_does_not_add_up_is_refused),
        cmocka_unit_test(points_past_the_count_give_a_warning_and_padding_none),
        cmocka_unit_test(withheld_points_are_left_out_in_old_and_new_formats),
        cmocka_unit_test(a_las_in_degrees_and_feet_is_shown_in_metres),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
