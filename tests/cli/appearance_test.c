// What formats say about how a surface looks, seen in pictures from the real program.
#include "support/glb.h"
#include "support/program.h"

// The row through the middle of a picture of 64 by 64.
static void shoot(const char *file, const char *flags, Pixel row[64]) {
    must_run("swoop %s --view front %s --resolution 64,64 --anti-aliasing none --no-background -o seen.png",
             file, flags);
    Pixel *pixels = scratch_read_png("seen.png", 64, 64);
    for (int x = 0; x < 64; x++) row[x] = pixels[32 * 64 + x];
    free(pixels);
}

static int count_shades(const char *file) {
    Pixel row[64];
    shoot(file, "--shading smooth", row);
    int count = 0;
    for (int x = 1; x < 64; x++) count += row[x] >> 24 && row[x] != row[x - 1];
    return count;
}

static const char *save_ridge(double height, const char *left, const char *right) {
    Bytes file = {0};
    bytes_print(&file,
                "v -2 -1 0\nv 0 -1 %g\nv 0 1 %g\nv -2 1 0\nv 1 -1 0\nv 1 1 0\n%s\nf 1 2 3 4\n%s\nf 2 5 6 3\n",
                height, height, left, right);
    const char *path = scratch_write("ridge.obj", file.data, file.size);
    free(file.data);
    return path;
}

static void smoothing_groups_overrule_the_crease_angle(void **state) {
    assert_true(count_shades(save_ridge(0.4, "", "")) > 2);
    assert_int_equal(count_shades(save_ridge(0.4, "s off", "")), 2);
    assert_int_equal(count_shades(save_ridge(0.4, "s 1", "s 2")), 2);
    assert_int_equal(count_shades(save_ridge(1.5, "", "")), 2);
    assert_true(count_shades(save_ridge(1.5, "s 1", "")) > 5);
}

static void a_material_library_with_d_0_throughout_is_opaque_and_bumps_show(void **state) {
    scratch_png("bumps.png", (Pixel[]){0xff2080d0, 0xffe080d0}, 2, 1);
    scratch_text("wall.mtl", "newmtl a\nKd 1 1 1\nd 0\nmap_Bump -bm 1 bumps.png\n");
    scratch_text("wall.obj", "mtllib wall.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 "
                             "0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
    Pixel row[64];
    shoot("wall.obj", "", row);
    assert_int_equal(row[18] >> 24, 255);
    assert_true(abs((int)(row[18] & 255) - (int)(row[46] & 255)) > 20);
}

static const char *save_glb(Glb *glb, const char *json) {
    Bytes file = glb_finish(glb, json);
    const char *path = scratch_write("a.glb", file.data, file.size);
    free(file.data);
    return path;
}

static void gltf_is_flat_without_normals_one_sided_and_mixed_as_light(void **state) {
    Glb glb = {0};
    GLB_ARRAY(&glb, 3, "", float, -2, 1, 0, -2, -1, 0, 0, 1, 0.2F, 0, -1, 0.2F, 1, 1, 0, 1, -1, 0);
    assert_int_equal(count_shades(save_glb(&glb, TRIANGLE_MESH("", ",'mode':5"))), 2);
    glb = (Glb){0};
    GLB_ARRAY(&glb, 3, "", float, -1, 1, 0, -1, -1, 0, 1, 1, 0, 1, -1, 0);
    GLB_ARRAY(&glb, 3, "", float, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1);
    const char *path =
        save_glb(&glb, TRIANGLE_MESH(",'COLOR_0':1", ",'mode':5,'material':0") ",'materials':[{}]");
    Pixel row[64];
    shoot(path, "--shading unlit", row);
    assert_near(row[32] & 255, 189, 2);
    shoot(path, "--camera-position 0,0,-9", row);
    assert_int_equal(row[32] >> 24, 0);
    shoot(path, "--camera-position 0,0,-9 --backface-type visible", row);
    assert_int_equal(row[32] >> 24, 255);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smoothing_groups_overrule_the_crease_angle),
        cmocka_unit_test(a_material_library_with_d_0_throughout_is_opaque_and_bumps_show),
        cmocka_unit_test(gltf_is_flat_without_normals_one_sided_and_mixed_as_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
