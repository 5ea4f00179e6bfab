#include "base/memory.h"
#include "support/files.h"
#include "support/geometry.h"

#include <stdio.h>
#include <string.h>

#define FROZEN SWOOP_SOURCE_DIR "/tests/formats/frozen/"

// Single quotes stand for double ones.
static Bytes json(const char *shapes, const char *object_keys, const char *top_keys) {
    Bytes text = {0};
    bytes_print(&text, "{'swoop-scene': 1, 'groups': {'g': [%s]}, 'objects': [{'group': 'g'%s}]%s}", shapes,
                object_keys, top_keys);
    for (char *quote = (char *)text.data; (quote = strchr(quote, '\''));) *quote = '"';
    return text;
}

static Scene *load(const char *shapes, const char *object_keys) {
    Bytes text = json(shapes, object_keys, "");
    Scene *scene = must_load("scene.json", text.data, text.size);
    free(text.data);
    return scene;
}

static const char *save(const char *name, const char *shapes, const char *object_keys) {
    Bytes text = json(shapes, object_keys, "");
    const char *path = scratch_write(name, text.data, text.size);
    free(text.data);
    return path;
}

static const Mesh *mesh_of(const Scene *scene, size_t instance) {
    return &scene->meshes[scene->instances[instance].mesh];
}

static void version_1_keeps_its_geometry_and_motion(void **state) {
    (void)state;
    const double hexagon = sqrt(3) / 2;
    const struct {
        double box[6];
        size_t primitives;
    } at_one_second[] = {
        {{8, -3, -1, 12, 3, 1}, 12},
        {{0, 1, 2, 2, 3, 4}, 6},
        {{-hexagon, -1, -1, hexagon, 1, 1}, 20},
        {{-0.5, -0.5, 2, 3.5, 0.5, 2}, 4},
        {{-0.5, 2.5, -0.5, 0.5, 3.5, 0.5}, 92},
        {{3.25, -0.25, -0.5, 4.25, 0.75, 0.5}, 6},
        {{-0.5, -0.5, -0.5, 0.5, 0.5, 0.5}, 48},
        {{0, 0, 0, 1, 1, 1}, 2},
        {{0.5, -0.5, 4.5, 1.5, 0.5, 5.5}, 12},
        {{-0.5, -0.5, -1, 0.5, 0.5, 1}, 6},
        {{-0.5, 8.5, -1, 0.5, 9.5, 1}, 6},
    };
    Scene *scene = must_load_file(FROZEN "version-1.json");
    assert_near(part_sums(scene, 7).area, 3, 1e-6); // the concave polygon, in the first pose
    scene_pose(scene, 0, 1, NULL);
    assert_int_equal(scene->part_count, COUNT_OF(at_one_second));
    for (size_t part = 0; part < COUNT_OF(at_one_second); part++) {
        assert_box(part_sums(scene, part).bounds, at_one_second[part].box, 1e-6);
        assert_int_equal(part_sums(scene, part).primitives, at_one_second[part].primitives);
    }
    assert_string_equal(scene->parts[0].name, "cube");
    assert_string_equal(scene->parts[1].name, "tower");
    scene_destroy(scene);
}

static void version_1_keeps_its_colours_camera_and_look(void **state) {
    (void)state;
    Scene *scene = must_load_file(FROZEN "version-1.json");
    // Roll, pitch and heading in that order take the cube's +x to -z, +y to -x, and +z to +y.
    const struct {
        Pixel colour;
        float normal[3];
    } faces[6] = {{0xFFFF0000, {0, 0, -1}}, {0xFF00FF00, {0, 0, 1}}, {0xFF0000FF, {-1, 0, 0}},
                  {0xFFFFFF00, {1, 0, 0}},  {0xFF102030, {0, 1, 0}}, {0xFFFFFFFF, {0, -1, 0}}};
    for (size_t face = 0; face < 6; face++) {
        size_t vertex = mesh_corner(mesh_of(scene, 0), 2 * face, 0);
        assert_int_equal(mesh_of(scene, 0)->colours[vertex], faces[face].colour);
        for (size_t axis = 0; axis < 3; axis++)
            assert_near(mesh_of(scene, 0)->normals[3 * vertex + axis], faces[face].normal[axis], 1e-6);
    }
    assert_int_equal(mesh_of(scene, 1)->colours[0], 0xFFD1D1D1);
    assert_false(scene->materials[mesh_of(scene, 1)->material].unlit);
    assert_true(scene->materials[mesh_of(scene, 3)->material].unlit);
    assert_int_equal(pixel_from_colour(scene->materials[mesh_of(scene, 9)->material].base), 0xFFFF0000);
    assert_int_equal(mesh_of(scene, 10)->colours[0], 0xFF102030);

    assert_string_equal(scene->unit, "cm");
    assert_point(scene->up, 0, 0, 1, 0);
    assert_point(scene->camera.position, 1, 2, 3, 0);
    assert_point(scene->camera.focal_point, 1, 7, 3, 1e-9);
    assert_point(scene->camera.view_up, 1, 0, 0, 1e-9);
    assert_true(scene->camera.view_angle == 50 && scene->fly_speed == 7);
    const Look *look = &scene->look;
    assert_true(look->engine == ENGINE_SPAN && look->projection == PROJECTION_ORTHOGRAPHIC);
    assert_true(look->style == STYLE_EDGES && look->shading == SHADING_LAMP);
    assert_true(look->backface == BACKFACE_HIDDEN && look->light_intensity == 2);
    assert_int_equal(pixel_from_colour(look->background), 0xFF102030);
    scene_destroy(scene);

    scene = must_load_file(FROZEN "version-1-part.json");
    assert_point(scene->camera.focal_point, 0, 0, 0, 1e-9);
    assert_point(scene->camera.view_up, 0, 0, 1, 1e-9);
    assert_near(scene->camera.view_angle, 45, 0);
    scene_destroy(scene);
}

static void solids_face_outward_even_when_mirrored(void **state) {
    (void)state;
    const struct {
        const char *keys;
        double volume;
    } solids[] = {{"'cube'", 1},
                  {"'pyramid'", 1.0 / 3},
                  {"'hexagonal-prism'", 3 * sqrt(3) / 8},
                  {"'cylinder', 'segments': 256", PI / 4},
                  {"'cone', 'segments': 256", PI / 12},
                  {"'sphere', 'segments': 255", PI / 6}};
    for (size_t i = 0; i < 2 * COUNT_OF(solids); i++) {
        char shape[200];
        snprintf(shape, sizeof shape, "{'primitive': %s, 'scale': [%d, 2, 3], 'position': [1, 1, 1]}",
                 solids[i / 2].keys, i % 2 ? -1 : 1);
        Scene *scene = load(shape, "");
        assert_near(part_sums(scene, 0).volume, 6 * solids[i / 2].volume, 2e-3);
        const Mesh *mesh = mesh_of(scene, 0);
        for (size_t v = 0; v < mesh->vertex_count; v++) {
            Vec3 outward = vec3_sub(vec3_from_floats(mesh->positions + 3 * v), (Vec3){1, 1, 1});
            assert_true(vec3_dot(outward, vec3_from_floats(mesh->normals + 3 * v)) > 0);
        }
        scene_destroy(scene);
    }
}

static void objects_share_their_groups_one_mesh(void **state) {
    (void)state;
    Scene *scene = load("{'primitive': 'cube', 'color': '#ff0000'}, {'primitive': 'pyramid'}",
                        ", 'repeat': [{'count': 100, 'step': [2, 0, 0]}, {'count': 100, 'step': [0, 3, 0]}]");
    assert_int_equal(scene->instance_count, 10000);
    assert_int_equal(scene->mesh_count, 1);
    assert_int_equal(scene->meshes[0].primitive_count, 18);
    assert_int_equal(scene->animator_count, 0);
    assert_box(scene_bounds(scene), ((double[]){-0.5, -0.5, -0.5, 198.5, 297.5, 0.5}), 1e-9);
    scene_destroy(scene);
}

static void a_model_is_loaded_once_however_it_is_placed(void **state) {
    (void)state;
    save("parts/box.json", "{'primitive': 'cube'}", "");
    Scene *scene =
        load("{'model': 'parts/box.json'}, {'model': 'parts/box.json', 'position': [0, 0, 4]}", "");
    assert_int_equal(scene->mesh_count, 1);
    assert_box(part_sums(scene, 0).bounds, ((double[]){-0.5, -0.5, -0.5, 0.5, 0.5, 4.5}), 1e-9);
    scene_destroy(scene);
}

static void shapes_in_survey_coordinates_keep_their_detail(void **state) {
    (void)state;
    Scene *scene = load("{'primitive': 'cube', 'scale': 0.02, 'position': [5400000.25, 0, 0]}", "");
    assert_box(part_sums(scene, 0).bounds, ((double[]){5400000.24, -0.01, -0.01, 5400000.26, 0.01, 0.01}),
               1e-6);
    scene_destroy(scene);
}

static void assert_stands(Scene *scene, double seconds, double x, double y, double heading) {
    scene_pose(scene, 0, seconds, NULL);
    const Affine *transform = &scene->instances[0].transform;
    assert_point(affine_column(transform, 3), x, y, 0, 1e-9);
    assert_point(affine_column(transform, 0), cos(radians(heading)), sin(radians(heading)), 0, 1e-9);
}

#define SQUARE_PATH "'points': [[0, 0, 0], [4, 0, 0], [4, 4, 0], [0, 4, 0], [0, 0, 0]], 'speed': 2"

static void a_path_is_a_loop_with_rounded_corners(void **state) {
    (void)state;
    Scene *scene = load("{'primitive': 'cube'}", ", 'path': {" SQUARE_PATH ", 'rounding': 1}");
    assert_stands(scene, 1, 2, 0, 0);
    assert_stands(scene, 2, 3.75, 0.25, 45);
    assert_stands(scene, 3, 4, 2, 90);
    assert_stands(scene, 6, 0.25, 3.75, 225);
    assert_stands(scene, 8, 0.25, 0.25, -45);
    assert_stands(scene, 801, 2, 0, 0);
    assert_stands(scene, -1, 0, 2, -90);
    assert_false(scene_steer(scene, (Steering){1, 0, 1}));
    scene_destroy(scene);
}

static void steering_takes_over_from_where_the_object_is(void **state) {
    (void)state;
    Scene *scene = load("{'primitive': 'cube'}", ", 'path': {" SQUARE_PATH "}, 'driven': {'speed': 3}");
    assert_true(scene_steer(scene, (Steering){0, 0, 1}));
    assert_stands(scene, 3, 4, 2, 90);
    scene_steer(scene, (Steering){1, 0, 2});
    assert_stands(scene, 3, 4, 8, 90);
    assert_stands(scene, 50, 4, 8, 90);
    scene_steer(scene, (Steering){0, 1, 1});
    scene_steer(scene, (Steering){-0.5, 0, 2});
    assert_stands(scene, 50, 7, 8, 180);
    // Half a circle to the right, six units long.
    for (int frame = 0; frame < 7; frame++) scene_steer(scene, (Steering){1, -1, 2.0 / 7});
    assert_stands(scene, 50, 7, 8 + 12 / PI, 0);
    scene_destroy(scene);
}

static void mistakes_are_named_with_their_place(void **state) {
    (void)state;
#define CUBE "{'primitive': 'cube'}"
    static const char *const cases[][4] = {
        {"{'primitive': 'ball'}", "", "", "groups.g[0].primitive: expected cube, pyramid, "},
        {CUBE ", {'primitive': 'cube', 'colour': 'red'}", "", "",
         "groups.g[1]: unknown key \"colour\"; expected"},
        {"{'primitive': 'cube', 'color': 'red'}", "", "", "groups.g[0].color: expected \"#rrggbb\", "},
        {"{'primitive': 'cube', 'color': [255, 0, 0]}", "", "", "from 0 to 1"},
        {"{'primitive': 'cube', 'colors': [[0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0]]}", "", "",
         "list of 6 colours"},
        {"{'primitive': 'cube', 'scale': 'big'}", "", "",
         "scale: expected a number or [x, y, z], found \"big\""},
        {"{'primitive': 'cube', 'scale': [1, 0, 1]}", "", "", "other than 0"},
        {"{'primitive': 'cube', 'position': [1, 2]}", "", "", "expected [x, y, z], found a list of 2"},
        {"{'primitive': 'cube', 'position': [1, 2, 1e30]}", "", "", "position[2]: expected a number from"},
        {"{'primitive': 'cube', 'segments': 5}", "", "", "segments: expected only on a cylinder"},
        {"{'primitive': 'cone', 'segments': 3.5}", "", "",
         "expected a whole number from 3 to 256, found 3.5"},
        {"{'polygons': [[[0, 0, 0], [1, 0, 0]]]}", "", "", "polygons[0]: expected a list of 3 to 256 points"},
        {"{'scale': 2}", "", "", "groups.g[0]: expected a shape with one of the keys"},
        {"{'group': 'h'}", "", "", "expected the name of one of the groups, found \"h\""},
        {"{'group': 'g'}", "", "", "groups.g[0]: the group \"g\" includes itself"},
        {"{'model': 'absent.stl'}", "", "", "groups.g[0]: expected the path of a file, but \"absent.stl\""},
        {"", "", "", "groups.g: expected a list of 1 or more shapes"},
        {CUBE, ", 'heading': null", "", "objects[0].heading: expected a number, found null"},
        {CUBE, ", 'poses': ['g']", "", "objects[0]: expected \"group\" or \"poses\", but not both"},
        {CUBE, ", 'driven': {}", "", "objects[0].driven: expected the key \"speed\""},
        {CUBE, ", 'path': {'points': [[1, 1, 1], [1, 1, 1]], 'speed': 1}", "", "two different points"},
        {CUBE, "", ", 'lights': []", "top level: unknown key \"lights\""},
        {CUBE, "", ", 'look': {'engine': 'gpu'}", "look.engine: expected raster, span or ray, found \"gpu\""},
        {CUBE, "", ", 'camera': {'position': [0, 0, 0], 'focal-point': [0, 0, 0]}", "camera.focal-point"},
        {CUBE, "", ",\n\n'objects': []", "line 3, column 9: duplicate object key"},
        {CUBE, "", ",\n", "line 2, column 1: "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Bytes text = json(cases[i][0], cases[i][1], cases[i][2]);
        must_refuse("wrong.json", text.data, text.size, cases[i][3]);
        free(text.data);
    }
    must_refuse_text("new.json", "{\"fog\": 1, \"swoop-scene\": 2}", "version 2 needs a newer swoop");
    must_refuse_text("other.json", "{\"name\": 1}", "not a scene file");
}

static void the_content_decides_whatever_the_name_and_byte_order_mark(void **state) {
    (void)state;
    Scene *scene =
        must_load_text("scene", "\xef\xbb\xbf\r\n {\"objects\": [{\"group\": \"g\"}],\r\n"
                                "\"groups\": {\"g\": [{\"primitive\": \"cube\"}]}, \"swoop-scene\": 1.0}");
    assert_string_equal(scene->format, "scene");
    assert_int_equal(part_sums(scene, 0).primitives, 12);
    scene_destroy(scene);
}

static void a_scene_that_includes_itself_is_refused(void **state) {
    (void)state;
    must_refuse_capped(save("self.json", "{'model': './self.json'}", ""), 32, "includes itself");
    save("pong.json", "{'model': 'ping.json'}", "");
    must_refuse_capped(save("ping.json", "{'model': 'pong.json'}", ""), 32, "includes itself");
}

// Each group holds the next one `copies` times.
static const char *save_nest(int depth, int copies) {
    Bytes shapes = {0};
    for (int level = 1; level < depth; level++)
        bytes_print(&shapes, "{'group': '%d', 'repeat': [{'count': %d, 'step': [1, 0, 0]}]}], '%d': [", level,
                    copies, level);
    bytes_print(&shapes, CUBE);
    const char *path = save("nest.json", (const char *)shapes.data, "");
    free(shapes.data);
    return path;
}

static void limits_are_enforced_before_anything_large_is_made(void **state) {
    (void)state;
    Scene *scene = must_load_file(save_nest(32, 1));
    assert_int_equal(part_sums(scene, 0).primitives, 12);
    scene_destroy(scene);
    must_refuse_capped(save_nest(33, 1), 32, "nested more than 32 deep");
    must_refuse_capped(save_nest(30, 1000), 32, "more than 4194304 corners");
#define ROW "{'count': 2000, 'step': [1, 0, 0]}"
    must_refuse_capped(save("many.json", CUBE, ", 'repeat': [" ROW "," ROW "," ROW "]"), 32,
                       "4194304 copies");
    must_refuse_capped(
        save("many.json", CUBE ", {'primitive': 'cube', 'unlit': true}", ", 'repeat': [" ROW "," ROW "]"), 32,
        "objects[0]: more than 4194304 placed meshes");
    if (memory_can_be_capped())
        must_refuse_capped(save("many.json", CUBE, ", 'repeat': [" ROW "," ROW "]"), 32, "out of memory");

    enum { TOO_LONG = (32 << 20) + 1 };
    char *text = memset(memory_array(TOO_LONG, 1), ' ', TOO_LONG);
    text[0] = '{';
    must_refuse_capped(scratch_write("long.json", text, TOO_LONG), 48, "at most 32 MiB");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_1_keeps_its_geometry_and_motion),
        cmocka_unit_test(version_1_keeps_its_colours_camera_and_look),
        cmocka_unit_test(solids_face_outward_even_when_mirrored),
        cmocka_unit_test(objects_share_their_groups_one_mesh),
        cmocka_unit_test(a_model_is_loaded_once_however_it_is_placed),
        cmocka_unit_test(shapes_in_survey_coordinates_keep_their_detail),
        cmocka_unit_test(a_path_is_a_loop_with_rounded_corners),
        cmocka_unit_test(steering_takes_over_from_where_the_object_is),
        cmocka_unit_test(mistakes_are_named_with_their_place),
        cmocka_unit_test(the_content_decides_whatever_the_name_and_byte_order_mark),
        cmocka_unit_test(a_scene_that_includes_itself_is_refused),
        cmocka_unit_test(limits_are_enforced_before_anything_large_is_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
