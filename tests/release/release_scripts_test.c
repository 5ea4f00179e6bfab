// What scripts written for 0.1.0 read and write: JSON, exit statuses, scene files and config files. Add to
// these, but change nothing.
#include "support/program.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define TESTS "'" SWOOP_SOURCE_DIR "/tests'/"

static int make_models(void **state) {
    (void)state;
    scratch_cuboid("box.obj");
    must_run("cp " TESTS "release/models/* " TESTS "formats/frozen/* .");
    return 0;
}

// Objects may have gained keys. In `expected`, "<number>" stands for any number.
static bool json_covers(json_t *actual, json_t *expected) {
    if (json_is_integer(expected)) return json_equal(actual, expected);
    if (json_is_real(expected)) {
        double value = json_real_value(expected);
        return json_is_number(actual) &&
               fabs(json_number_value(actual) - value) <= 1e-5 * fmax(1, fabs(value));
    }
    if (json_is_string(expected) && strcmp(json_string_value(expected), "<number>") == 0)
        return json_is_number(actual);
    bool same = actual && json_typeof(actual) == json_typeof(expected);
    if (same && json_is_object(expected)) {
        const char *key;
        json_t *value;
        json_object_foreach(expected, key, value) {
            same &= json_covers(json_object_get(actual, key), value);
        }
        return same;
    }
    if (same && json_is_array(expected)) {
        for (size_t i = 0; i < json_array_size(expected); i++)
            same &= json_covers(json_array_get(actual, i), json_array_get(expected, i));
        return same && json_array_size(actual) == json_array_size(expected);
    }
    return json_equal(actual, expected);
}

// `expected` has single quotes for double ones.
static void assert_line(const Run *run, int line, const char *expected) {
    char text[1024];
    snprintf(text, sizeof text, "%s", expected);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    json_t *wanted = json_loads(text, 0, NULL), *actual = run_json_line(run, line);
    assert_non_null(wanted);
    if (!json_covers(actual, wanted)) fail_msg("expected %s in %s", text, run->out);
    json_decref(wanted);
    json_decref(actual);
}

static void assert_prints(const char *arguments, const char *expected) {
    Run run = must_run("swoop %s", arguments);
    assert_line(&run, 0, expected);
}

static void info_keeps_its_keys(void **state) {
    (void)state;
    Run run = must_run("swoop box.obj moving.gltf coloured.ply textured.obj --info");
    assert_line(&run, 0,
                "{'file': 'box.obj', 'format': 'obj', 'triangles': 12, 'lines': 0, 'points': 0, "
                "'bounds': [0.0, 0.0, 0.0, 2.0, 4.0, 6.0], 'area': 88.0, 'volume': 48.0, 'unit': null, "
                "'watertight': true, 'boundary_edges': 0, 'non_manifold_edges': 0, 'textures': 0, "
                "'animations': 0, 'warnings': []}");
    assert_line(&run, 1, "{'unit': 'm', 'animations': 2, 'watertight': false, 'boundary_edges': 4}");
    assert_line(&run, 2, "{'format': 'ply', 'triangles': 0, 'points': 320}");
    assert_line(&run, 3, "{'textures': 1}");

    scratch_text("fin.obj", "mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 0 -1 0\n"
                            "usemtl a\nf 1 2 3\nf 1 2 4\nf 1 2 5\nl 3 4\n");
    run = must_run("swoop fin.obj --info");
    assert_line(&run, 0, "{'lines': 1, 'non_manifold_edges': 1}");
    assert_contains(run.err, "absent.mtl");
    json_t *info = run_json_line(&run, 0);
    assert_true(json_is_string(json_array_get(json_object_get(info, "warnings"), 0)));
    json_decref(info);
    assert_string_equal(must_run("swoop fin.obj --info --quiet").err, "");
}

static void the_flags_for_opening_show_in_the_figures(void **state) {
    (void)state;
    assert_prints("--scene wave --wave-points 3 --info", "{'file': 'wave', 'triangles': 8}");
    assert_prints("terrain.asc --info", "{'triangles': 198, 'bounds': [1.0, 1.0, 2.0, 23.0, 19.0, 8.0]}");
    assert_prints("terrain.asc --cell-size 4 --vertical-scale 2 --info",
                  "{'bounds': ['<number>', '<number>', 2.0, '<number>', '<number>', 8.0], 'area': "
                  "1625.2242}"); // true heights
    assert_prints("box.obj --max-size 1 --info", "{'triangles': 12}");
    must_fail(1, "ring.obj", "swoop ring.obj --max-size 0.001 --info");
}

static void formats_keep_their_names_and_extensions(void **state) {
    (void)state;
    static const char *const files[][2] = {
        {"3mf/bambu.3mf", "3mf"},      {"asc/metres.asc", "asc"},  {"geotiff/strips.tif", "geotiff"},
        {"glb/draco.glb", "gltf"},     {"hgt/N01E002.hgt", "hgt"}, {"las/version-1-2.las", "las"},
        {"off/plain.off", "off"},      {"pcd/binary.pcd", "pcd"},  {"png/grey-16.png", "png"},
        {"scene/small.json", "scene"}, {"stl/binary.stl", "stl"},  {"xyz/plain.xyz", "xyz"},
    };
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        char expected[64];
        snprintf(expected, sizeof expected, "{'format': '%s'}", files[i][1]);
        Run run = must_run("swoop --info " TESTS "fuzz/corpus/%s", files[i][0]);
        assert_line(&run, 0, expected);
    }
    must_run(
        "swoop --list-readers >list && for name in ply off stl obj scene las pcd asc png geotiff hgt xyz "
        "gltf 3mf fbx collada 3ds dxf ifc assimp; do grep -q \"^$name \" list || { echo $name >&2; exit 1; "
        "}; "
        "done");
    must_run(
        "sed 's/.*://' list >extensions && for name in ply off coff noff stl obj json las pcd asc png tif "
        "tiff hgt xyz pts csv tsv xyzn xyzrgb gltf glb vrm 3mf fbx dae zae 3ds dxf ifc ac amf ase b3d iqm "
        "lwo lxo md2 md3 md5mesh ms3d pmx sib smd x xgl; do grep -qw $name extensions || "
        "{ echo $name >&2; exit 1; }; done");
    must_run("swoop --version | grep -Eqx 'swoop [0-9]+[.][0-9]+[.][0-9]+'");
}

static void bench_keeps_its_keys(void **state) {
    (void)state;
    assert_prints(
        "box.obj --bench 3 --resolution 32,32 --threads 2 --simd scalar",
        "{'frames': 3, 'threads': 2, 'simd': 'scalar', 'mean_ms': '<number>', 'median_ms': '<number>', "
        "'max_ms': '<number>', 'load_ms': '<number>', 'peak_mib': '<number>', 'clusters': '<number>', "
        "'primitives': '<number>', 'stages_ms': {'animation': '<number>', 'serial': '<number>', "
        "'geometry': '<number>', 'visibility': '<number>', 'shading': '<number>', "
        "'effects': '<number>'}}");
    // The last frame is back at the camera, and is not anti-aliased.
    must_run("swoop ring.obj --resolution 32,32 --bench 3 -o a.png && "
             "swoop ring.obj --resolution 32,32 --anti-aliasing none -o - | cmp - a.png");
}

static void a_comparison_keeps_its_keys_and_its_status(void **state) {
    (void)state;
#define UNLIT "box.obj --resolution 32,32 --anti-aliasing none --shading unlit "
    must_run("swoop " UNLIT "--color 1,1,1 -o a.png");
    assert_prints(UNLIT "--color 1,1,1 --reference a.png",
                  "{'reference': 'a.png', 'difference': 0.0, 'threshold': 0.04, 'passed': true}");
    assert_prints(UNLIT "--color 0.6,0.6,0.6 --reference a.png --reference-threshold 0.5",
                  "{'difference': 0.4, 'threshold': 0.5, 'passed': true}");
    Run run = run_shell("swoop " UNLIT "--color 0.6,0.6,0.6 --reference a.png");
    assert_int_equal(run.status, 3);
    assert_line(&run, 0, "{'passed': false}");
}

static void failures_keep_their_statuses(void **state) {
    (void)state;
    scratch_text("bad.obj", "v 0 0 0\nf 1 2 3\n");
    must_fail(1, "absent.obj", "swoop absent.obj --info");
    must_fail(1, "bad.obj", "swoop bad.obj -o a.png");
    must_fail(1, "absent/a.png", "swoop box.obj --resolution 8,8 -o absent/a.png");
    must_fail(1, "absent.png", "swoop box.obj --resolution 8,8 --reference absent.png");
    must_fail(1, "display", "swoop box.obj");
    must_fail(1, "bad.obj", "swoop bad.obj box.obj --resolution 8,8 -o 'batch-{model}.png'");
    assert_true(scratch_exists("batch-box.png"));
    must_fail(2, "--shading", "swoop box.obj --shadin flat");
    must_fail(2, "raster", "swoop box.obj --engine rastre");
    must_fail(2, "--resolution", "swoop box.obj --resolution 0,0");
    must_fail(2, "--output", "swoop box.obj --output");
}

static void a_scene_file_of_version_1_opens_whole(void **state) {
    (void)state;
    assert_prints("version-1.json --info",
                  "{'format': 'scene', 'triangles': 216, 'bounds': [-1.0, -3.0, -1.0, 12.0, 9.5, 5.5], "
                  "'area': 148.825538, 'volume': 55.791645, 'unit': 'cm', 'animations': 1, 'warnings': []}");
    assert_prints("version-1.json --info --animation-time 1", "{'lines': 2, 'triangles': 212}");
}

static void a_config_file_with_every_key_opens_whole(void **state) {
    (void)state;
    must_run(
        "swoop terrain.asc --cell-size 3 --vertical-scale 1.5 --drape checker.png --resolution 64,48 "
        "--camera-position 40,-50,60 --camera-focal-point 15,5,5 --camera-view-up 0,0,1 --up +Z "
        "--camera-view-angle 40 --camera-orthographic --engine span --shading flat --edges --color 1,0.5,0.5 "
        "--background-color '#202830' --backface-type hidden --anti-aliasing none --ambient-occlusion "
        "--shadows --light-intensity 0.8 --grid --axis --section 1,0,0,25 -o a.png --depth-output a.pfm");
    // --quiet would hide the warning about a key that is no longer known.
    Run run = must_run("mkdir -p all/swoop && cp " TESTS "release/config-0.1.0.json all/swoop/config.json && "
                       "XDG_CONFIG_HOME=$PWD/all swoop terrain.asc --quiet=false && "
                       "cmp a.png configured.png && cmp a.pfm configured.pfm");
    assert_string_equal(run.err, "");
}

static void the_config_file_is_found_and_yields_to_flags(void **state) {
    (void)state;
    scratch_text(".config/swoop/config.json", "\xEF\xBB\xBF{\"wave-points\": 3, \"no-such-key\": 1}\r\n");
    Run run = must_run("unset XDG_CONFIG_HOME; swoop --info && swoop --info --wave-points 2 && "
                       "swoop --info --no-config");
    assert_line(&run, 0, "{'triangles': 8}");
    assert_line(&run, 1, "{'triangles': 2}");
    assert_line(&run, 2, "{'triangles': 4802}");
    assert_contains(run.err, "no-such-key");
    scratch_text("wrong/swoop/config.json", "{\"engine\": 7}");
    must_fail(2, "config.json", "XDG_CONFIG_HOME=$PWD/wrong swoop --info");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(info_keeps_its_keys),
        cmocka_unit_test(the_flags_for_opening_show_in_the_figures),
        cmocka_unit_test(formats_keep_their_names_and_extensions),
        cmocka_unit_test(bench_keeps_its_keys),
        cmocka_unit_test(a_comparison_keeps_its_keys_and_its_status),
        cmocka_unit_test(failures_keep_their_statuses),
        cmocka_unit_test(a_scene_file_of_version_1_opens_whole),
        cmocka_unit_test(a_config_file_with_every_key_opens_whole),
        cmocka_unit_test(the_config_file_is_found_and_yields_to_flags),
    };
    return cmocka_run_group_tests(tests, make_models, NULL);
}
