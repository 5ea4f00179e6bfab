#include "base/memory.h"
#include "support/models.h"

#include <string.h>

static Scene *load_with(const char *name, const void *data, size_t size, LoadDef def) {
    Error error;
    Scene *scene = load_bytes(data, size, scratch_path(name), &def, &error);
    if (!scene) fail_msg("%s", error.message);
    return scene;
}

static Scene *load_all(const char *name, const char *text) {
    return load_with(name, text, strlen(text), (LoadDef){.all_fields = true});
}

static const Field *field_of(const Mesh *mesh, const char *name) {
    const Field *field = mesh_find_field(mesh, name, FIELD_ON_POINTS);
    if (!field) fail_msg("no field %s", name);
    return field;
}

static void assert_value(const Mesh *mesh, const char *name, size_t index, double expected) {
    double value = field_value(field_of(mesh, name), index, FIELD_MAGNITUDE);
    if (value != expected && !(isnan(value) && isnan(expected)))
        fail_msg("%s[%zu] is %.17g, not %.17g", name, index, value, expected);
}

// Two points: one of zeros, and then `record`.
static Bytes las(uint8_t format, const uint8_t *record, uint16_t size) {
    uint8_t header[227] = "LASF";
    header[24] = 1, header[25] = 2, header[94] = header[96] = sizeof header;
    header[104] = format, header[105] = (uint8_t)size, header[107] = 2;
    memcpy(header + 131, (double[]){1, 1, 1}, 3 * sizeof(double));
    Bytes file = {0};
    bytes_add(&file, header, sizeof header);
    bytes_add(&file, (uint8_t[80]){0}, size);
    bytes_add(&file, record, size);
    return file;
}

typedef struct {
    const char *name;
    double value;
} Named;

static const double gps_time = 387654321.123456;

static void check_las(Bytes file, const Named *values, size_t count) {
    Scene *scene = load_with("a.las", file.data, file.size, (LoadDef){.all_fields = true});
    assert_int_equal(scene->meshes->field_count, count);
    for (size_t i = 0; i < count; i++) assert_value(scene->meshes, values[i].name, 1, values[i].value);
    const Field *classes = field_of(scene->meshes, "classification");
    assert_true(classes->categorical && classes->type == SCALAR_UINT8 && classes->min == 0 &&
                classes->max > 0);
    assert_false(field_of(scene->meshes, "gps_time")->categorical);
    scene_destroy(scene);
    free(file.data);
}

static void las_attributes_of_the_first_formats(void **state) {
    (void)state;
    uint8_t record[28] = {[12] = 0x34, 0x12, 2 | 5 << 3 | 1 << 6, 9 | 1 << 5 | 1 << 7, 0xF6, 200, 0x01, 0x80};
    memcpy(record + 20, &gps_time, sizeof gps_time);
    const Named values[] = {
        {"intensity", 0x1234},      {"return_number", 2},       {"number_of_returns", 5},
        {"scan_direction_flag", 1}, {"edge_of_flight_line", 0}, {"classification", 9},
        {"synthetic", 1},           {"key_point", 0},           {"withheld", 1},
        {"scan_angle_rank", -10},   {"user_data", 200},         {"point_source_id", 0x8001},
        {"gps_time", gps_time}};
    check_las(las(1, record, sizeof record), values, COUNT_OF(values));
}

static void las_attributes_of_the_extended_formats(void **state) {
    (void)state;
    uint8_t record[38] = {
        [12] = 7, 0, 11 | 13 << 4, 1 << 1 | 1 << 3 | 2 << 4 | 1 << 7, 200, 3, 0x18, 0xFC, 5, 0, [36] = 1, 2};
    memcpy(record + 22, &gps_time, sizeof gps_time);
    const Named values[] = {{"intensity", 7},
                            {"return_number", 11},
                            {"number_of_returns", 13},
                            {"synthetic", 0},
                            {"key_point", 1},
                            {"withheld", 0},
                            {"overlap", 1},
                            {"scanner_channel", 2},
                            {"scan_direction_flag", 0},
                            {"edge_of_flight_line", 1},
                            {"classification", 200},
                            {"user_data", 3},
                            {"scan_angle", -1000},
                            {"point_source_id", 5},
                            {"gps_time", gps_time},
                            {"nir", 0x201}};
    check_las(las(8, record, sizeof record), values, COUNT_OF(values));
}

static void only_the_fields_that_are_asked_for_are_read(void **state) {
    (void)state;
    Bytes file = las(0, (uint8_t[20]){[8] = 1, [15] = 6}, 20);
    Scene *scene = load_with("a.las", file.data, file.size, (LoadDef){0});
    assert_int_equal(scene->meshes->field_count, 0);
    scene_destroy(scene);
    scene = load_with("a.las", file.data, file.size,
                      (LoadDef){.field_names = (const char *[]){"classification", "absent", NULL}});
    assert_int_equal(scene->meshes->field_count, 1);
    assert_value(scene->meshes, "classification", 1, 6);
    scene_destroy(scene);
    free(file.data);
}

static void csv_columns_keep_their_names_and_digits(void **state) {
    (void)state;
    const char *const files[] = {
        "id,x,y,z,Code,GPS "
        "time,Classification\n1,0,0,0,oak,387654321.123456,2\n2,1,0,0,ash,n/a,6\n3,0,1,0,elm,5.5\n",
        "//id;x;y;z;Code;GPS "
        "time;Classification\r\n1;0;0;0;oak;387654321,123456;2\r\n2;1;0;0;ash;;6\r\n3;0;1;0;elm;5,5;\r\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Scene *scene = load_all("a.csv", files[i]);
        const Mesh *mesh = scene->meshes;
        assert_int_equal(mesh->field_count, 3);
        assert_value(mesh, "id", 2, 3);
        assert_value(mesh, "GPS time", 0, gps_time);
        assert_value(mesh, "GPS time", 1, NAN);
        assert_value(mesh, "Classification", 1, 6);
        assert_value(mesh, "Classification", 2, NAN);
        assert_true(field_of(mesh, "Classification")->categorical);
        assert_true(field_of(mesh, "GPS time")->min == 5.5 && field_of(mesh, "GPS time")->max == gps_time);
        scene_destroy(scene);
    }
}

static void columns_without_a_header_are_numbered(void **state) {
    (void)state;
    Scene *scene = load_all("a.xyz", "0.5 0.5 0.5 -7 -3.5\n1.5 0.5 0.5 -8 4.5\n");
    assert_int_equal(scene->meshes->field_count, 2);
    assert_value(scene->meshes, "intensity", 1, -8);
    assert_value(scene->meshes, "column_5", 0, -3.5);
    scene_destroy(scene);
}

static void pcd_fields_may_be_vectors(void **state) {
    (void)state;
    for (int binary = 0; binary < 2; binary++) {
        Bytes file = {0};
        bytes_print(&file,
                    "FIELDS x y z _ flow ring\nSIZE 4 4 4 1 4 2\nTYPE F F F U F U\nCOUNT 1 1 1 2 2 1\nPOINTS "
                    "2\nDATA %s\n",
                    binary ? "binary" : "ascii\n0 0 0 0 0 3 4 60000\n1 0 0 0 0 6 8 60001");
        for (int i = 0; binary && i < 2; i++) {
            BYTES_ADD(&file, float, i, 0, 0);
            BYTES_ADD(&file, uint8_t, 0, 0);
            BYTES_ADD(&file, float, 3 + 3 * i, 4 + 4 * i);
            BYTES_ADD(&file, uint16_t, 60000 + i);
        }
        Scene *scene = load_with("a.pcd", file.data, file.size, (LoadDef){.all_fields = true});
        const Field *flow = field_of(scene->meshes, "flow");
        assert_int_equal(scene->meshes->field_count, 2);
        assert_true(flow->components == 2 && flow->min == 5 && flow->max == 10 &&
                    field_value(flow, 1, 1) == 8);
        assert_value(scene->meshes, "ring", 1, 60001);
        scene_destroy(scene);
        free(file.data);
    }
}

#define SQUARE_AND_TRIANGLE(more)                                                                            \
    "ply\nformat ascii 1.0\n" more                                                                           \
    "element vertex 5\nproperty float x\nproperty float y\nproperty float z\n"                               \
    "property float quality\nelement face 3\nproperty list uchar int vertex_indices\nproperty int quality\n" \
    "property int texnumber\nend_header\n0 0 0 0\n1 0 0 10\n1 1 0 11\n0 1 0 1\n2 0 0 20\n4 0 1 2 3 7 1\n2 "  \
    "0 1 8 0\n3 1 4 2 9 0\n"

// Two textures split the file into two meshes, each with vertices of its own.
static void ply_fields_follow_their_vertices_and_faces(void **state) {
    (void)state;
    const char *const files[] = {
        SQUARE_AND_TRIANGLE(""),
        SQUARE_AND_TRIANGLE("comment TextureFile a.png\ncomment TextureFile b.png\n")};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Scene *scene = load_all("a.ply", files[i]);
        assert_int_equal(scene->mesh_count, i + 1);
        for (const Mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
            assert_int_equal(mesh->field_count, 2);
            for (size_t v = 0; v < mesh->vertex_count; v++)
                assert_value(mesh, "quality", v, 10 * mesh->positions[3 * v] + mesh->positions[3 * v + 1]);
            const Field *cells = mesh_find_field(mesh, "quality", FIELD_ON_CELLS);
            assert_int_equal(cells->domain, FIELD_ON_CELLS);
            for (size_t t = 0; t < mesh->primitive_count; t++)
                assert_true(field_value(cells, t, 0) == (mesh->hidden_edges[t] ? 7 : 9));
        }
        scene_destroy(scene);
    }
}

static void add_value(Bytes *file, const void *value, size_t size, bool big_endian) {
    for (size_t i = 0; i < size; i++)
        bytes_add(file, (const uint8_t *)value + (big_endian ? size - 1 - i : i), 1);
}

// More points than one batch, in both byte orders, with and without a list that makes the records a walk.
static void binary_ply_fields_keep_their_type(void **state) {
    (void)state;
    enum { COUNT = 300 };
    for (int variant = 0; variant < 4; variant++) {
        bool big = variant & 1, has_list = variant & 2;
        Bytes file = {0};
        bytes_print(
            &file,
            "ply\nformat binary_%s_endian 1.0\nelement vertex %d\nproperty float x\nproperty float y\n"
            "property float z\n%sproperty short Depth\nend_header\n",
            big ? "big" : "little", COUNT, has_list ? "property list uchar uchar views\n" : "");
        for (int i = 0; i < COUNT; i++) {
            for (int axis = 0; axis < 3; axis++) add_value(&file, &(float){i}, 4, big);
            if (has_list) bytes_add(&file, (uint8_t[]){i % 2, 0}, 1 + i % 2);
            add_value(&file, &(int16_t){-i}, 2, big);
        }
        Scene *scene = load_with("a.ply", file.data, file.size, (LoadDef){.all_fields = true});
        assert_int_equal(scene->meshes->field_count, 1);
        assert_true(scene->meshes->fields->type == SCALAR_INT16 && scene->meshes->fields->min == 1 - COUNT);
        for (int i = 0; i < COUNT; i++)
            assert_value(scene->meshes, "Depth", i, -scene->meshes->positions[3 * i]);
        scene_destroy(scene);
        free(file.data);
    }
}

static void a_cloud_names_its_colouring_in_the_terms_of_its_file(void **state) {
    (void)state;
    Scene *scene = must_load_text("a.csv", "x,y,z,Amplitude\n0,0,0,30\n1,0,0,10\n");
    const Mesh *mesh = scene->meshes;
    assert_null(mesh->colours);
    assert_true(mesh->colouring.kind == COLOUR_BY_FIELD && mesh->colouring.low == 10 &&
                mesh->colouring.high == 30);
    assert_string_equal(mesh->fields[mesh->colouring.field].name, "Amplitude");
    scene_destroy(scene);

    scene = must_load_text("a.xyz", "0 0 5000\n1 0 5008\n");
    Colouring by = scene->meshes->colouring;
    assert_true(by.kind == COLOUR_BY_COORDINATE && by.component == 2 && by.low == 5000 && by.high == 5008);
    assert_true(scene->meshes->positions[2] + by.origin == 5000);
    scene_destroy(scene);

    // A depth camera's y points down, so its ramp runs the other way.
    scene = must_load_text("a.pcd", "FIELDS x y z\nWIDTH 1\nHEIGHT 2\nDATA ascii\n0 5000 0\n0 5008 0\n");
    by = scene->meshes->colouring;
    assert_true(by.component == 1 && by.low == 5008 && by.high == 5000 &&
                scene->meshes->positions[1] + by.origin == 5000);
    scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(las_attributes_of_the_first_formats),
        cmocka_unit_test(las_attributes_of_the_extended_formats),
        cmocka_unit_test(only_the_fields_that_are_asked_for_are_read),
        cmocka_unit_test(csv_columns_keep_their_names_and_digits),
        cmocka_unit_test(columns_without_a_header_are_numbered),
        cmocka_unit_test(pcd_fields_may_be_vectors),
        cmocka_unit_test(ply_fields_follow_their_vertices_and_faces),
        cmocka_unit_test(a_cloud_names_its_colouring_in_the_terms_of_its_file),
        cmocka_unit_test(binary_ply_fields_keep_their_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
