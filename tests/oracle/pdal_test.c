// PDAL turns seeded points into each format, and real files into text. swoop must read both sides alike.
#include "support/program.h"

typedef struct {
    Vec3 position;
    double intensity;
} Point;

static int compare_points(const void *a, const void *b) {
    return compare_doubles(&((const Point *)a)->position.x, &((const Point *)b)->position.x);
}

static Point *read_points(const char *path, size_t *count) {
    Error error = {""};
    Scene *scene = load_file(path, &(LoadDef){.all_fields = true}, &error);
    assert_string_equal(error.message, "");
    Bytes points = {0};
    for (size_t instance = 0; instance < scene->instance_count; instance++) {
        const Mesh *mesh = &scene->meshes[instance];
        const Field *intensity = mesh_find_field(mesh, "intensity", FIELD_ON_POINTS);
        for (size_t i = 0; i < mesh->vertex_count; i++) {
            Point point = {placed_corner(scene, instance, i, 0),
                           intensity ? field_value(intensity, i, 0) : 0};
            if (vec3_is_finite(point.position)) bytes_add(&points, &point, sizeof point);
        }
    }
    scene_destroy(scene);
    *count = points.size / sizeof(Point);
    return (Point *)points.data;
}

static void assert_same_points(const char *first, const char *second, bool sorts, bool has_same_intensity) {
    size_t counts[2];
    Point *a = read_points(first, &counts[0]), *b = read_points(second, &counts[1]);
    assert_int_equal(counts[0], counts[1]);
    if (sorts) qsort(b, counts[1], sizeof *b, compare_points);
    for (size_t i = 0; i < counts[0]; i++) {
        assert_near(vec3_distance(a[i].position, b[i].position), 0, 2e-4);
        if (has_same_intensity) assert_near(a[i].intensity, b[i].intensity, 0);
    }
    free(a);
    free(b);
}

static void what_pdal_writes_is_read(void **state) {
    Bytes text = {0};
    bytes_print(&text, "X,Y,Z,Intensity\n");
    Random random = {5};
    for (int i = 0; i < 150000; i++)
        bytes_print(&text, "%.2f,%.2f,%.2f,%u\n", 4000 + i * 0.01, random_between(&random, 500, 900),
                    random_between(&random, 0, 9), random_next(&random) % 65536);
    const char *source = scratch_write("a.csv", text.data, text.size);
    free(text.data);
    must_run("for to in a.laz a.copc.laz a.e57; do " PDAL_PROGRAM
             " translate a.csv $to --writers.e57.double_precision=true 2>/dev/null || " PDAL_PROGRAM
             " translate a.csv $to; done");
    assert_same_points(source, scratch_path("a.laz"), false, true);
    assert_same_points(source, scratch_path("a.copc.laz"), true, true);
    assert_same_points(source, scratch_path("a.e57"), false, false);
}

static void real_files_are_read_as_pdal_reads_them(void **state) {
    const char *const names[] = {"survey/autzen_trim.laz", "survey/append-bug.laz", "survey/A_moved_B.e57",
                                 "survey/bunnyInt32.e57", "survey/tinyCartesianFloatRgb.e57"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *path = shared_model(names[i]);
        must_run(PDAL_PROGRAM " translate '%s' b.csv --writers.text.precision=7", path);
        assert_same_points(path, scratch_path("b.csv"), false, strstr(path, ".laz"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_pdal_writes_is_read),
        cmocka_unit_test(real_files_are_read_as_pdal_reads_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
