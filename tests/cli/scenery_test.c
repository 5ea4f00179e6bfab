// What surrounds an asset: panoramas, the shadow on the ground, views of single channels, and its own
// cameras.
#include "base/cpu.h"
#include "support/glb.h"
#include "support/program.h"

#include <math.h>

enum { SIDE = 64, MIDDLE = SIDE / 2 * SIDE + SIDE / 2 };

static int red(Pixel pixel) { return (int)(pixel >> 16 & 255); }
static int green(Pixel pixel) { return (int)(pixel >> 8 & 255); }
static int blue(Pixel pixel) { return (int)(pixel & 255); }

static Pixel shoot(const char *arguments, int place) {
    must_run("swoop --resolution 64,64 --anti-aliasing none %s -o seen.png", arguments);
    Pixel *pixels = scratch_read_png("seen.png", SIDE, SIDE), pixel = pixels[place];
    free(pixels);
    return pixel;
}

// The middle half, which lies ahead in the front view, is red. The rest is blue. Both have a radiance of 1.
static void write_panorama(void) {
    Bytes file = {0};
    bytes_print(&file, "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 32 +X 64\n");
    for (int i = 0; i < 32 * 64; i++) {
        bool is_ahead = i % 64 >= 16 && i % 64 < 48;
        BYTES_ADD(&file, uint8_t, is_ahead ? 128 : 0, 0, is_ahead ? 0 : 128, 129);
    }
    scratch_write("sky.hdr", file.data, file.size);
    free(file.data);
    scratch_cuboid("box.obj");
}

#define SKY "box.obj --color white --hdri-file sky.hdr "

static void a_panorama_stays_in_the_world_as_background_and_as_light(void **state) {
    write_panorama();
    Pixel ahead = shoot(SKY "--hdri-skybox --view front", 0),
          behind = shoot(SKY "--hdri-skybox --view back", 0);
    assert_true(red(ahead) > 200 && blue(ahead) < 100);
    assert_true(blue(behind) > 200 && red(behind) < 100);
    // A face is lit by the half that it looks at, which is behind the eye.
    Pixel front = shoot(SKY "--hdri-ambient --view front", MIDDLE),
          back = shoot(SKY "--hdri-ambient --view back", MIDDLE);
    assert_true(blue(front) > red(front) + 100);
    assert_near(red(back), blue(front), 3);
    assert_near(blue(back), red(front), 3);
    assert_int_equal(shoot(SKY "--hdri-ambient --view front", 0), 0xff333333);
    assert_int_equal(shoot(SKY "--hdri-skybox --no-background", 0) >> 24, 0);
}

static void scenery_is_the_same_on_every_instruction_set(void **state) {
    write_panorama();
    const char *view = "swoop " SKY "--hdri-ambient --hdri-skybox --ground-shadow --resolution 70,50";
    must_run("%s --simd scalar --threads 1 -o plain.png", view);
    for (Simd simd = SIMD_AUTO; simd < SIMD_COUNT; simd++)
        if (cpu_supports(simd))
            must_run("%s --simd %s --threads 3 -o a.png && cmp a.png plain.png", view, simd_names[simd]);
}

static void a_bad_panorama_is_named(void **state) {
    write_panorama();
    must_fail(1, "lost.hdr", "swoop box.obj --hdri-file lost.hdr --hdri-ambient -o a.png");
    must_fail(
        1, "short.hdr",
        "head -c 900 sky.hdr >short.hdr && swoop box.obj --hdri-file short.hdr --hdri-ambient -o a.png");
    must_fail(
        1, "EXR",
        "printf 'v/1\\001\\002xxxxxxxx' >a.exr && swoop box.obj --hdri-file a.exr --hdri-ambient -o a.png");
    must_fail(2, "--hdri-ambient", "swoop " SKY "-o a.png");
}

static void the_ground_darkens_near_the_model_and_changes_no_depth(void **state) {
    scratch_cuboid("box.obj");
    const char *view =
        "swoop box.obj --resolution 64,64 --background-color white --view top --pixel-size 0.3";
    must_run("%s -o bare.png --depth-output bare.pfm", view);
    must_run("%s --ground-shadow -o shaded.png --depth-output shaded.pfm && cmp bare.pfm shaded.pfm", view);
    Pixel *bare = scratch_read_png("bare.png", SIDE, SIDE),
          *shaded = scratch_read_png("shaded.png", SIDE, SIDE);
    assert_int_equal(shaded[MIDDLE], bare[MIDDLE]);
    assert_int_equal(bare[MIDDLE + 4], 0xffffffff); // a third of a unit from the wall
    assert_true(green(shaded[MIDDLE + 4]) < 235);
    assert_true(green(shaded[MIDDLE + 4]) < green(shaded[MIDDLE + 12]));
    assert_int_equal(shaded[0], 0xffffffff);
    free(bare), free(shaded);
}

static void write_asset(void) {
    Glb glb = glb_with_triangle();
    GLB_ARRAY(&glb, 1, "", float, 0, 1);
    GLB_ARRAY(&glb, 3, "", float, 0.5F, 0.25F, 4, 0.5F, 0.25F, 8);
    Bytes file = glb_finish(
        &glb,
        TRIANGLE_MESH(
            "", ",'material':0") ",'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[1,0,0,1],"
                                 "'metallicFactor':0.2,'roughnessFactor':0.6},'emissiveFactor':[0,0,1]}],"
                                 "'cameras':[{'type':'perspective','perspective':{'yfov':0.5,'znear':0.1}},"
                                 "{'type':'orthographic','orthographic':{'xmag':2,'ymag':2,'znear':0.1,'zfar'"
                                 ":9}}],"
                                 "'nodes':[{'mesh':0},{'camera':0,'translation':[0.5,0.25,4]},{'camera':1,'"
                                 "translation':[0.5,0.25,3]}],"
                                 "'scenes':[{'nodes':[0,1,2]}],'animations':[{'samplers':[{'input':1,'output'"
                                 ":2}],"
                                 "'channels':[{'sampler':0,'target':{'node':1,'path':'translation'}}]}]");
    scratch_write("asset.glb", file.data, file.size);
    free(file.data);
}

#define CHANNEL "asset.glb --camera-index 0 --channel "

static void a_channel_shows_the_materials_own_numbers(void **state) {
    write_asset();
    assert_int_equal(shoot(CHANNEL "base-color", MIDDLE), 0xffff0000);
    assert_int_equal(shoot(CHANNEL "emissive", MIDDLE), 0xff0000ff);
    assert_int_equal(shoot(CHANNEL "occlusion", MIDDLE), 0xffffffff);
    assert_near(green(shoot(CHANNEL "metallic", MIDDLE)), 0.2 * 255, 1);
    assert_near(green(shoot(CHANNEL "roughness", MIDDLE)), 0.6 * 255, 1);
    Pixel normal = shoot(CHANNEL "normal", MIDDLE);
    assert_near(red(normal), 127.5, 1);
    assert_int_equal(blue(normal), 255);
}

static double camera_entry(const char *file, const char *matrix, size_t row, size_t column) {
    Run run = must_run("cat %s", file);
    json_t *camera = run_json_line(&run, 0);
    double entry =
        json_number_value(json_array_get(json_array_get(json_object_get(camera, matrix), row), column));
    json_decref(camera);
    return entry;
}

static void a_files_cameras_keep_their_lenses_and_their_motion(void **state) {
    write_asset();
    must_run("swoop asset.glb --resolution 64,64 --camera-index 0 --frames 2 --frame-rate 2 "
             "--camera-output 'c{frame}.json'");
    assert_near(camera_entry("c0.json", "intrinsics", 1, 1), 32 / tan(0.25), 1e-3);
    assert_near(camera_entry("c0.json", "pose", 2, 3), 4, 1e-6);
    assert_near(camera_entry("c1.json", "pose", 2, 3), 6, 1e-6);
    must_run("swoop asset.glb --resolution 64,64 --camera-index 1 --camera-output flat.json");
    assert_contains(must_run("cat flat.json").out, "orthographic");
    assert_near(camera_entry("flat.json", "intrinsics", 1, 1), 16, 1e-6);
    must_fail(2, "from 0 to 1", "swoop asset.glb --camera-index 2 -o a.png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_panorama_stays_in_the_world_as_background_and_as_light),
        cmocka_unit_test(scenery_is_the_same_on_every_instruction_set),
        cmocka_unit_test(a_bad_panorama_is_named),
        cmocka_unit_test(the_ground_darkens_near_the_model_and_changes_no_depth),
        cmocka_unit_test(a_channel_shows_the_materials_own_numbers),
        cmocka_unit_test(a_files_cameras_keep_their_lenses_and_their_motion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
