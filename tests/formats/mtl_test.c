#include "base/memory.h"
#include "support/models.h"

#include <sys/stat.h>

#define MODEL "v 0 0 0\nv 2 0 0\nv 0 1 0\nvt 0 0\nvt 2 0\nvt 0 1\nusemtl old oak\nf 1/1 2/2 3/3\n"

static const Pixel brown = 0xff804020;

static Scene *load_with(const char *statements) {
    Bytes library = {0};
    bytes_print(&library, "newmtl unused\r\nmap_Kd none.png\r\n\r\nnewmtl old oak \r\n%s", statements);
    scratch_write("model/my library.mtl", library.data, library.size);
    free(library.data);
    scratch_png("model/Maps/Old Oak.png", &brown, 1, 1);
    return must_load_text("model/a.obj", "mtllib My Library.MTL\n" MODEL);
}

static const Material *material_of(const Scene *scene) {
    return &scene->materials[scene->meshes[0].material];
}

static Pixel first_texel(const Scene *scene) {
    assert_int_not_equal(material_of(scene)->maps[MAP_BASE].texture, NO_TEXTURE);
    const Texture *texture = &scene->textures[material_of(scene)->maps[MAP_BASE].texture];
    return texture->texels[texture->width + 3];
}

static void the_texture_is_found_however_it_is_named(void **state) {
    (void)state;
    scratch_png("model/textures/1 2.png", &brown, 1, 1);
    static const char *const statements[] = {"map_Kd Maps/Old Oak.png",
                                             "\tmap_kd .\\Maps\\Old Oak.png  ",
                                             "map_Kd C:\\Users\\me\\maps\\OLD OAK.PNG",
                                             "map_Kd /home/nobody/Maps/Old Oak.png",
                                             "map_Kd \"Maps\\\\Old Oak.png\"",
                                             "map_Kd 1 2.png",
                                             "map_Kd -s 2 2 1 Maps/Old Oak.png",
                                             "map_Kd -bm 1 -o 1 -mm 0 1 -blendu off Maps/Old Oak.png",
                                             "Kd 0 0 0\nmap_Kd Maps/Old Oak.png",
                                             "map_Kd Maps/Old Oak.png\nKd 0 0 0"};
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        Scene *scene = load_with(statements[i]);
        assert_int_equal(first_texel(scene), brown);
        assert_int_equal(pixel_from_colour(material_of(scene)->base), 0xffffffff);
        assert_int_equal(scene->images_decoded, 1);
        assert_uvs_follow_positions(scene, 0);
        assert_surface(scene, 1, 1);
    }
}

static void joined_files_may_each_have_a_byte_order_mark(void **state) {
    (void)state;
    scratch_text("model/joined.mtl", "\ufeffnewmtl ash\nKd 0 0 1\n\ufeffnewmtl old oak\nKd 1 0 0\n");
    Scene *scene =
        must_load_text("model/a.obj", "\ufeffmtllib joined.mtl\n\ufeff# C:\\\n" MODEL "\ufeff" MODEL);
    assert_int_equal(scene->warning_count, 0);
    assert_int_equal(pixel_from_colour(material_of(scene)->base), 0xffff0000);
    assert_surface(scene, 2, 2);
}

static void a_tga_loads_and_so_does_a_png_named_as_one(void **state) {
    (void)state;
    static const uint8_t tga[] = {0, 0, 2, [12] = 1, 0, 1, 0, 24, 0, 0x20, 0x40, 0x80};
    scratch_write("model/true.TGA", tga, sizeof tga);
    scratch_png("model/false.tga", &brown, 1, 1);
    for (int i = 0; i < 2; i++) {
        Scene *scene = load_with(i ? "map_Kd true.tga" : "map_Kd false.tga");
        assert_int_equal(first_texel(scene), brown);
        assert_surface(scene, 1, 1);
    }
}

static void scale_and_offset_count_from_the_bottom_of_the_image(void **state) {
    (void)state;
    Scene *scene = load_with("map_Kd -s 2 3 1 -o .5 .25 0 -clamp on Maps/Old Oak.png");
    // The file's (0, 0), which is our (0, 1), goes to its (0.5, 0.25), which is our (0.5, 0.75).
    assert_memory_equal(material_of(scene)->maps[MAP_BASE].transform, ((float[]){2, 0, 0.5F, 0, 3, -2.25F}),
                        24);
    assert_int_equal(scene->textures[0].wrap_u, WRAP_CLAMP);
    scene_destroy(scene);
}

static void d_wins_over_tr_and_a_lone_tr_1_is_opaque(void **state) {
    (void)state;
    static const struct {
        const char *statements;
        float alpha;
    } cases[] = {{"d .25", 0.25F},  {"Tr .25", 0.75F},       {"Tr 1", 1}, {"Tr 0", 1}, {"d 1\nTr 1", 1},
                 {"Tr .5\nd 1", 1}, {"d .25\nTr .25", 0.25F}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene *scene = load_with(cases[i].statements);
        assert_near(material_of(scene)->base.a, cases[i].alpha, 0);
        assert_int_equal(material_of(scene)->alpha_mode, cases[i].alpha < 1 ? ALPHA_BLEND : ALPHA_OPAQUE);
        scene_destroy(scene);
    }
}

static void a_separate_mask_becomes_the_alpha(void **state) {
    (void)state;
    scratch_png("model/mask.png", (Pixel[]){0xff404040, 0xffffffff}, 2, 1);
    Scene *scene = load_with("map_Kd Maps/Old Oak.png\nmap_d mask.png");
    assert_int_equal(first_texel(scene), 0x40804020);
    assert_int_equal(material_of(scene)->alpha_mode, ALPHA_MASK);
    scene_destroy(scene);
}

static void a_texture_that_fails_is_one_warning_and_the_model_shows(void **state) {
    (void)state;
    scratch_text("model/broken.png", "not an image");
    assert_int_equal(mkfifo(scratch_path("model/pipe.png"), 0600), 0);
    static const Pixel wide[TEXTURE_MAX_SIDE + 1];
    scratch_png("model/huge.png", wide, TEXTURE_MAX_SIDE + 1, 1);
    scratch_write("model/huge.tga", (uint8_t[]){0, 0, 2, [12] = 0, 0x60, 0, 0x60, 24, 0}, 18);
    scratch_write("model/huge.bmp",
                  (uint8_t[54]){'B', 'M', [10] = 54, [14] = 40, [18] = 1, [23] = 0x60, [26] = 1, [28] = 24},
                  54);
    static const char *const cases[][2] = {
        {"Kd 0 0 0\nmap_Kd gone.png\nmap_Ke gone.png", "gone.png: no such file"},
        {"map_Kd broken.png", "broken.png: cannot be decoded"},
        {"map_Kd huge.png", "huge.png: more than 16384 pixels a side"},
        {"map_Kd huge.tga", "huge.tga: more than"},
        {"map_Kd huge.bmp", "huge.bmp: more than"},
        {"map_Kd pipe.png", "pipe.png"},
        {"map_Kd Maps", "Maps"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene *scene = load_with(cases[i][0]);
        assert_warning(scene, cases[i][1]);
        assert_int_equal(material_of(scene)->maps[MAP_BASE].texture, NO_TEXTURE);
        assert_true(material_of(scene)->base.g > 0.5F);
        scene_destroy(scene);
    }
}

static void a_missing_library_or_material_is_one_warning(void **state) {
    (void)state;
    Scene *scene = must_load_text("a.obj", "mtllib not here.mtl\n" MODEL);
    assert_warning(scene, "not here.mtl");
    scene_destroy(scene);
    scratch_text("first.mtl", "newmtl pine\n");
    scene = must_load_text("a.obj", "mtllib first.mtl\n" MODEL);
    assert_warning(scene, "old oak is not in first.mtl");
    scene_destroy(scene);
}

static void several_libraries_load_with_textures_beside_them(void **state) {
    (void)state;
    scratch_text("first.mtl", "newmtl pine\n");
    scratch_text("sub/second.mtl", "\xef\xbb\xbfnewmtl old oak\rKd .2\rmap_Kd beside.png");
    scratch_png("sub/beside.png", &brown, 1, 1);
    Scene *scene = must_load_text("a.obj", "mtllib first.mtl sub\\second.mtl\n" MODEL);
    assert_int_equal(first_texel(scene), brown);
    assert_int_equal(pixel_from_colour(material_of(scene)->base), 0xff333333);
    assert_surface(scene, 1, 1);
}

static void a_comment_may_follow_a_file_name_that_holds_the_same_sign(void **state) {
    (void)state;
    scratch_png("noted/Map #1.png", &brown, 1, 1);
    static const char library[] = "newmtl old oak\nmap_Kd Map #1.png # the bark\n";
    scratch_write("noted/a.mtl", library, sizeof library - 1);
    Scene *scene = must_load_text("noted/a.obj", "mtllib a.mtl\t#by hand\n" MODEL);
    assert_int_equal(first_texel(scene), brown);
    assert_surface(scene, 1, 1);
}

static void a_library_may_be_utf16(void **state) {
    (void)state;
    static const uint16_t library[] = u"\ufeffnewmtl old oak\r\nKd 1 0 0\r\n";
    scratch_write("wide/a.mtl", library, sizeof library - sizeof *library);
    Scene *scene = must_load_text("wide/a.obj", "mtllib a.mtl\n" MODEL);
    assert_int_equal(pixel_from_colour(material_of(scene)->base), 0xffff0000);
    assert_surface(scene, 1, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_texture_is_found_however_it_is_named),
        cmocka_unit_test(joined_files_may_each_have_a_byte_order_mark),
        cmocka_unit_test(a_tga_loads_and_so_does_a_png_named_as_one),
        cmocka_unit_test(scale_and_offset_count_from_the_bottom_of_the_image),
        cmocka_unit_test(d_wins_over_tr_and_a_lone_tr_1_is_opaque),
        cmocka_unit_test(a_separate_mask_becomes_the_alpha),
        cmocka_unit_test(a_texture_that_fails_is_one_warning_and_the_model_shows),
        cmocka_unit_test(a_missing_library_or_material_is_one_warning),
        cmocka_unit_test(several_libraries_load_with_textures_beside_them),
        cmocka_unit_test(a_comment_may_follow_a_file_name_that_holds_the_same_sign),
        cmocka_unit_test(a_library_may_be_utf16),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
