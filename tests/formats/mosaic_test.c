// Terrain that lies where its files say: world files, tiles and drapes, through the real program.
#include "support/geometry.h"
#include "support/program.h"

#define FROM_ABOVE                                                                                 \
    "swoop --view top --camera-orthographic --shading unlit --no-background --anti-aliasing none " \
    "--resolution 100,100 "

// A tile 40 wide of the plane z = x.
static void save_tile(const char *name, int left, int bottom, int cell) {
    Bytes file = {0};
    int side = 40 / cell;
    bytes_print(&file, "ncols %d\nnrows %d\nxllcorner %d\nyllcorner %d\ncellsize %d\n", side, side, left,
                bottom, cell);
    for (int i = 0; i < side * side; i++) bytes_print(&file, "%g\n", left + (i % side + 0.5) * cell);
    scratch_write(name, file.data, file.size);
    free(file.data);
}

static void save_tiles(void) {
    save_tile("a.asc", 0, 0, 4);
    save_tile("b.asc", 40, 0, 4);
    save_tile("c.asc", 0, 40, 4);
    save_tile("d.asc", 40, 40, 2);
}

static void tiles_of_any_cell_size_join_under_one_ramp(void **state) {
    save_tiles();
    must_run(FROM_ABOVE "?.asc -o tiles.png");
    Pixel *pixels = scratch_read_png("tiles.png", 100, 100);
    for (int y = 10; y < 90; y++)
        for (int x = 10; x < 90; x++) {
            assert_int_equal(pixels[100 * y + x] >> 24, 255);
            assert_near(pixels[100 * y + x] >> 8 & 255, pixels[100 * 89 + x] >> 8 & 255, 4);
            assert_near(pixels[100 * y + x] >> 8 & 255, pixels[100 * y + x - 1] >> 8 & 255, 10);
        }
    free(pixels);
}

static void a_drape_lies_across_tiles_where_its_world_file_says(void **state) {
    save_tiles();
    scratch_png("photo.png", (Pixel[]){0xffff0000, 0xff0000ff}, 2, 1);
    scratch_text("photo.PGW", "20,0\r\n0\r\n0\r\n-20\r\n30\r\n40\r\n");
    must_run(FROM_ABOVE "?.asc --drape photo.png -o draped.png && " FROM_ABOVE "?.asc -o bare.png");
    Pixel *draped = scratch_read_png("draped.png", 100, 100), *bare = scratch_read_png("bare.png", 100, 100);
    assert_int_equal(draped[100 * 50 + 30], 0xffff0000);
    assert_int_equal(draped[100 * 50 + 70], 0xff0000ff);
    assert_int_equal(draped[100 * 50 + 20], bare[100 * 50 + 20]);
    assert_int_equal(draped[100 * 30 + 50], bare[100 * 30 + 50]);
    free(draped);
    free(bare);
    scratch_text("photo.PGW", "1 0 0 -1 9000 9000");
    assert_contains(must_run(FROM_ABOVE "?.asc --drape photo.png -o draped.png").err, "lie off the terrain");
}

static void files_beside_a_grid_place_and_scale_it(void **state) {
    const char *path =
        scratch_png("hill.png", (Pixel[]){0xff0a0a0a, 0xff141414, 0xff1e1e1e, 0xff282828}, 2, 2);
    scratch_text("hill.wld", "10\n0\n0\n-10\n1005\n2015\n");
    scratch_text("hill.prj",
                 "COMPD_CS[\"x\",PROJCS[\"a [b\",GEOGCS[\"g\",UNIT[\"degree\",0.017]],UNIT[\"foot\",0.3048]],"
                 "VERT_CS[\"h\",UNIT[\"metre\",1]]]");
    scratch_text("hill.png.aux.xml",
                 "<PAMDataset><PAMRasterBand band=\"1\"><Scale>0.3048</Scale></PAMRasterBand></PAMDataset>");
    Scene *scene = must_load_file(path);
    assert_box(scene_bounds(scene), ((double[]){1005, 2005, 10, 1015, 2015, 40}), 1e-5);
    assert_string_equal(scene->unit, "ft");
    scene_destroy(scene);
}

static void exaggeration_changes_the_picture_but_no_figure(void **state) {
    save_tiles();
    must_run(
        "swoop a.asc --info --vertical-scale 4 -o tall.png >tall && swoop a.asc --info -o flat.png >flat && "
        "cmp tall flat && ! cmp -s tall.png flat.png");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_of_any_cell_size_join_under_one_ramp),
        cmocka_unit_test(a_drape_lies_across_tiles_where_its_world_file_says),
        cmocka_unit_test(files_beside_a_grid_place_and_scale_it),
        cmocka_unit_test(exaggeration_changes_the_picture_but_no_figure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
