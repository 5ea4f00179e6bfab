// Faces that are wound against their neighbours.
#include "support/program.h"

#include <string.h>

// A cube of side 2. Bit i of `flipped` turns its side i, and each side may be a mesh of its own.
static void save_cube(const char *name, unsigned flipped, bool in_parts) {
    static const int sides[6][4] = {{1, 3, 4, 2}, {5, 6, 8, 7}, {1, 2, 6, 5},
                                    {3, 7, 8, 4}, {1, 5, 7, 3}, {2, 4, 8, 6}};
    Bytes file = {0};
    for (int i = 0; i < 8; i++) bytes_print(&file, "v %d %d %d\n", 5 + 2 * (i & 1), i & 2, i / 4 * 2);
    for (int i = 0; i < 6; i++) {
        bytes_print(&file, "o %d\nf", in_parts ? i : 0);
        for (int k = 0; k < 4; k++) bytes_print(&file, " %d", sides[i][flipped >> i & 1 ? 3 - k : k]);
        bytes_print(&file, "\n");
    }
    scratch_write(name, file.data, file.size);
    free(file.data);
}

static void the_fewest_are_counted_and_the_volume_is_mended(void **state) {
    for (unsigned flipped = 0; flipped < 64; flipped += 3) {
        save_cube("cube.obj", flipped, flipped % 2);
        Run run = must_run("swoop cube.obj --info");
        json_t *info = run_json_line(&run, 0);
        int turned = __builtin_popcount(flipped), fewest = turned > 3 ? 6 - turned : turned;
        assert_near(json_number_at(info, "flipped_triangles"), 2 * fewest, 0);
        assert_near(json_number_at(info, "volume"), 8, 1e-9);
        assert_int_equal(strstr(run.err, "wound against") != NULL, fewest > 0);
        json_decref(info);
    }
}

static void a_section_is_filled_as_if_they_were_mended(void **state) {
    const unsigned cases[] = {0, 1, 20, 61};
    for (int i = 0; i < 4; i++) {
        save_cube("cube.obj", cases[i], false);
        must_run("swoop cube.obj --section 0,0,1,1 --shading unlit --anti-aliasing none --resolution 60,60 "
                 "-o %d.png && cmp 0.png %d.png",
                 i, i);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fewest_are_counted_and_the_volume_is_mended),
        cmocka_unit_test(a_section_is_filled_as_if_they_were_mended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
