// No run costs the user a file.
#include "support/glb.h"
#include "support/program.h"

#define SMALL "swoop --resolution 16,16 "

static void must_spare(const char *file, const char *command) {
    must_run("cp %s kept", file);
    assert_int_equal(run_shell("%s", command).status, 1);
    must_run("cmp %s kept", file);
}

static void a_texture_is_spared_whichever_model_comes_first(void **state) {
    scratch_cuboid("room/a.obj");
    scratch_png("room/a.png", (Pixel[]){0xff102030}, 1, 1);
    scratch_text("room/z.mtl", "newmtl unused\nmap_Ks A.PNG\n");
    scratch_text("room/z.obj", "mtllib z.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    must_spare("room/a.png", SMALL "room -o 'room/{model}.png'");
    assert_true(scratch_exists("room/z.png"));
    must_spare("room/a.png", "ln -s room/a.png link.png && " SMALL "room/z.obj -o link.png");
    scratch_text("all.json", "{\"swoop-scene\":1,\"groups\":{\"g\":[{\"model\":\"room/"
                             "z.obj\"}]},\"objects\":[{\"group\":\"g\"}]}");
    must_run(SMALL "all.json -o all.png");
    must_spare("room/a.png", SMALL "room/a.obj all.json -o 'room/{model}.png'");
}

static void whatever_a_file_refers_to_is_spared(void **state) {
    scratch_png("b.png", (Pixel[]){0xff102030}, 1, 1);
    scratch_cuboid("b.obj");
    scratch_gltf("c.gltf", "'images':[{'uri':'%62.png'}]");
    must_spare("b.png", SMALL "b.obj c.gltf -o '{model}.png'");
    scratch_text("b.asc", "ncols 2\nnrows 2\ncellsize 1\n1 2 3 4\n");
    must_spare("b.png", SMALL "b.asc --drape b.png -o '{model}.png'");
    scratch_text("b.prj", "Projection UTM\n");
    must_spare("b.prj", SMALL "b.asc --depth-output b.prj");
}

static void a_signal_leaves_no_temporary_file(void **state) {
    must_run("mkdir frames && for delay in 0.10 0.13 0.17 0.22; do for signal in INT TERM; do "
             "timeout -s $signal $delay swoop --scene cube --resolution 3000,2000 --anti-aliasing none "
             "--frames 9999 "
             "--depth-output 'frames/{frame}.pfm'; done; done; true");
    assert_string_equal(must_run("ls -A frames | grep -v 'pfm$' || true").out, "");
}

static void a_bare_anti_aliasing_flag_leaves_the_file_name_alone(void **state) {
    scratch_cuboid("box.obj");
    assert_contains(must_run("swoop --anti-aliasing box.obj --info").out, "\"triangles\": 12");
}

static void a_relative_config_home_is_ignored(void **state) {
    scratch_text("here/swoop/config.json", "not JSON");
    must_run("XDG_CONFIG_HOME=here swoop --scene cube --info");
    assert_int_not_equal(run_shell("XDG_CONFIG_HOME=$PWD/here swoop --scene cube --info").status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_texture_is_spared_whichever_model_comes_first),
        cmocka_unit_test(whatever_a_file_refers_to_is_spared),
        cmocka_unit_test(a_signal_leaves_no_temporary_file),
        cmocka_unit_test(a_bare_anti_aliasing_flag_leaves_the_file_name_alone),
        cmocka_unit_test(a_relative_config_home_is_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
