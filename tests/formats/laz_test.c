// The seeds of the fuzzer are small files that LASzip wrote from the points of oracle/laszip_test.c.
#include "base/file.h"
#include "base/memory.h"
#include "support/models.h"
#include "support/test.h"

#include <jansson.h>
#include <stdio.h>

static Bytes read_seed(const char *name) {
    char path[4096];
    snprintf(path, sizeof path, SWOOP_SOURCE_DIR "/tests/fuzz/corpus/laz/%s", name);
    File file;
    Error error;
    assert_true(file_open(&file, path, (FileDef){0}, &error));
    Bytes bytes = {0};
    bytes_add(&bytes, file.bytes, file.size);
    file_close(&file);
    return bytes;
}

static Scene *load_seed(const char *name, const LoadDef *def) {
    Bytes bytes = read_seed(name);
    Error error = {""};
    Scene *scene = load_bytes(bytes.data, bytes.size, name, def, &error);
    assert_string_equal(error.message, "");
    free(bytes.data);
    return scene;
}

static void each_layer_alone_gives_what_the_plain_file_holds(void **state) {
    const char *const names[][2] = {{"format-5.las", "format-5.laz"}, {"format-10.las", "format-10.laz"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Scene *plain = load_seed(names[i][0], &(LoadDef){.all_fields = true});
        const Mesh *expected = plain->meshes;
        assert_true(expected->field_count >= 15);
        for (const Field *field = expected->fields; field < expected->fields + expected->field_count;
             field++) {
            Scene *packed =
                load_seed(names[i][1], &(LoadDef){.field_names = (const char *[]){field->name, NULL}});
            assert_int_equal(packed->meshes->field_count, 1);
            assert_memory_equal(packed->meshes->fields->values, field->values,
                                expected->vertex_count * field_stride(field));
            assert_memory_equal(packed->meshes->colours, expected->colours,
                                expected->vertex_count * sizeof(Pixel));
            for (size_t point = 0; point < expected->vertex_count; point++)
                assert_near(
                    vec3_distance(placed_corner(plain, 0, point, 0), placed_corner(packed, 0, point, 0)), 0,
                    0.009);
            scene_destroy(packed);
        }
        const Field *width = mesh_find_field(expected, "width", FIELD_ON_POINTS);
        assert_near(remainder(field_value(width, 7, 0) - 5, 0.1), 0, 1e-9);
        scene_destroy(plain);
    }
}

static void damage_gets_its_place_and_cause(void **state) {
    const char *const names[] = {"format-5.laz", "format-10.laz"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Bytes file = read_seed(names[i]);
        size_t start = SCALAR_AT(uint32_t, file.data + 96);
        must_refuse("a.laz", file.data, file.size - 100, "cut short before the table of chunks");
        memset(file.data + start + 220, 0x5A, 40);
        must_refuse("a.laz", file.data, file.size, "chunk 1 of 2, from point 0 on, is damaged");
        memset(file.data + start, 0, 8);
        must_refuse("a.laz", file.data, file.size, "as if the writer was interrupted");
        free(file.data);
    }
}

static void assert_figures(const char *name, const json_t *figures) {
    Error error = {""};
    Scene *scene = load_file(shared_model(name), &(LoadDef){.all_fields = true}, &error);
    assert_string_equal(error.message, "");
    Measures measures = measure_scene(scene, NULL);
    assert_int_equal(measures.points, json_integer_value(json_object_get(figures, "points")));
    const json_t *bounds = json_object_get(figures, "bounds"), *range;
    for (size_t i = 0; i < json_array_size(bounds); i++)
        assert_near(vec3_dot(i < 3 ? measures.bounds.min : measures.bounds.max, vec3_axis((int)i % 3, 1)),
                    json_number_value(json_array_get(bounds, i)), 1e-5);
    const char *key;
    json_object_foreach(json_object_get(figures, "fields"), key, range) {
        const Field *field = mesh_find_field(scene->meshes, key, FIELD_ON_POINTS);
        assert_near(field->min, json_number_value(json_array_get(range, 0)), 0);
        assert_near(field->max, json_number_value(json_array_get(range, 1)), 0);
    }
    scene_destroy(scene);
}

static void real_surveys_have_their_known_figures(void **state) {
    json_t *all = json_load_file(shared_model("expected-2.json"), 0, NULL), *figures;
    const char *name;
    int count = 0;
    json_object_foreach(all, name, figures) {
        if (strncmp(name, "survey/", 7) != 0) continue;
        assert_figures(name, figures);
        count++;
    }
    assert_true(count > 0);
    json_decref(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_layer_alone_gives_what_the_plain_file_holds),
        cmocka_unit_test(damage_gets_its_place_and_cause),
        cmocka_unit_test(real_surveys_have_their_known_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
