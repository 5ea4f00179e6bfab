#include "base/memory.h"
#include "support/files.h"
#include "support/geometry.h"

#include <stdio.h>
#include <string.h>
#include <tiffio.h>

enum { WIDTH = 20, HEIGHT = 18, TILE = 16 };

typedef struct {
    const char *mode; // for TIFFOpen
    uint16_t format, bits, compression, predictor, bands, photometric;
    bool tiled, planar;
    const double *scale, *tie, *matrix;
    uint16_t keys[3][2];
    const char *no_data, *metadata;
    uint32_t claimed_side;
    bool sparse; // the last tile is left out
} TiffDef;

// From 0 to 93; signed samples hold 40 less.
static int height_at(int x, int y) { return 4 * x + y; }

static void put_sample(const TiffDef *def, uint8_t *row, size_t index, int value) {
    int64_t bits = value;
    if (def->format == SAMPLEFORMAT_IEEEFP && def->bits == 64) {
        memcpy(&bits, &(double){value}, 8);
    } else if (def->format == SAMPLEFORMAT_IEEEFP) {
        uint32_t single;
        memcpy(&single, &(float){(float)value}, 4);
        bits = def->bits == 32 || value == 0
                   ? single
                   : (single >> 31 << 15) | (((single & 0x7FFFFFFF) >> 13) - (112 << 10));
    }
    if (def->bits % 8 == 0) memcpy(row + index * def->bits / 8, &bits, def->bits / 8);
    for (size_t i = 0, at = index * def->bits; def->bits % 8 && i < def->bits; i++, at++)
        row[at / 8] |= (uint8_t)(((uint64_t)bits >> (def->bits - 1 - i) & 1) << (7 - at % 8));
}

static void write_geo_tags(TIFF *tiff, const TiffDef *def) {
    static const TIFFFieldInfo fields[] = {{33550, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "scale"},
                                           {33922, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "tie"},
                                           {34264, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, "matrix"},
                                           {34735, -1, -1, TIFF_SHORT, FIELD_CUSTOM, 1, 1, "keys"},
                                           {42112, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "metadata"},
                                           {42113, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, "no data"}};
    TIFFMergeFieldInfo(tiff, fields, COUNT_OF(fields));
    uint16_t keys[4][4] = {{1, 1, 0, 3}};
    for (int i = 0; i < 3; i++) memcpy(keys[i + 1], (uint16_t[]){def->keys[i][0], 0, 1, def->keys[i][1]}, 8);
    if (def->keys[0][0]) TIFFSetField(tiff, 34735, 16, keys);
    if (def->scale) TIFFSetField(tiff, 33550, 3, def->scale);
    if (def->tie) TIFFSetField(tiff, 33922, 6, def->tie);
    if (def->matrix) TIFFSetField(tiff, 34264, 16, def->matrix);
    if (def->metadata) TIFFSetField(tiff, 42112, def->metadata);
    if (def->no_data) TIFFSetField(tiff, 42113, def->no_data);
}

static void write_blocks(TIFF *tiff, const TiffDef *def) {
    int width = def->tiled ? TILE : WIDTH, across = def->tiled ? 2 : 1,
        step = def->planar ? 1 : int_max(def->bands, 1);
    size_t row_size = ((size_t)(width * step) * def->bits + 7) / 8;
    for (int block = 0; block < 2 * across * (def->planar ? def->bands : 1) - def->sparse; block++) {
        uint8_t bytes[TILE * WIDTH * 16] = {0};
        int left = block % across * TILE, top = block / across % 2 * TILE;
        int rows = def->tiled ? TILE : int_min(TILE, HEIGHT - top);
        for (int y = 0; y < rows && block < 2 * across; y++)
            for (int x = 0; x < width; x++)
                put_sample(def, bytes + y * row_size, (size_t)x * step,
                           height_at(left + x, top + y) - (def->format == SAMPLEFORMAT_UINT ? 0 : 40));
        (def->tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(tiff, block, bytes,
                                                                    (tmsize_t)(rows * row_size));
    }
}

static const char *save(TiffDef def) {
    const char *path = scratch_path("terrain");
    TIFF *tiff = TIFFOpen(path, def.mode ? def.mode : "w");
    assert_non_null(tiff);
    if (!def.bits) def.format = SAMPLEFORMAT_UINT, def.bits = 16;
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, def.claimed_side ? def.claimed_side : WIDTH);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, def.claimed_side ? def.claimed_side : HEIGHT);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, def.bits);
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, def.format);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, int_max(def.bands, 1));
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, def.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, def.photometric ? def.photometric : PHOTOMETRIC_MINISBLACK);
    if (def.compression) TIFFSetField(tiff, TIFFTAG_COMPRESSION, def.compression);
    if (def.predictor) TIFFSetField(tiff, TIFFTAG_PREDICTOR, def.predictor);
    if (def.tiled) TIFFSetField(tiff, TIFFTAG_TILEWIDTH, TILE);
    TIFFSetField(tiff, def.tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, TILE);
    write_geo_tags(tiff, &def);
    write_blocks(tiff, &def);
    TIFFClose(tiff);
    return path;
}

static Vec3 cell(const Scene *scene, size_t x, size_t y) {
    return affine_point(&scene->instances[0].transform,
                        vec3_from_floats(scene->meshes[0].positions + 3 * (y * WIDTH + x)));
}

static void assert_heights(TiffDef def) {
    Scene *scene = must_load_file(save(def));
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            assert_near(cell(scene, x, y).z, height_at(x, y) - (def.format == SAMPLEFORMAT_UINT ? 0 : 40), 0);
    scene_destroy(scene);
}

static void every_sample_type_and_layout_gives_the_same_heights(void **state) {
    (void)state;
    static const uint16_t types[][2] = {{1, 7},  {1, 8},  {1, 12}, {1, 16}, {1, 24}, {1, 32}, {1, 64}, {2, 8},
                                        {2, 12}, {2, 16}, {2, 32}, {2, 64}, {3, 16}, {3, 32}, {3, 64}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        for (int layout = 0; layout < 4; layout++)
            assert_heights((TiffDef){.mode = (const char *[]){"w", "wb", "w8", "w8b"}[layout],
                                     .format = types[i][0],
                                     .bits = types[i][1],
                                     .tiled = layout % 2,
                                     .bands = layout < 2 ? 1 : 2,
                                     .planar = layout == 3});
    }
    assert_heights((TiffDef){.format = 2, .bits = 16, .compression = COMPRESSION_LZW, .predictor = 2});
    assert_heights((TiffDef){
        .format = 3, .bits = 32, .compression = COMPRESSION_ADOBE_DEFLATE, .predictor = 3, .tiled = true});
}

static const double scale[3] = {30, 20, 0}, tie[6] = {1, 2, 0, 500030, 5399960, 0};

static void tags_place_the_grid(void **state) {
    (void)state;
    Scene *scene =
        must_load_file(save((TiffDef){.scale = scale, .tie = tie, .keys = {{1024, 1}, {3076, 9001}}}));
    assert_point(cell(scene, 0, 0), 500015, 5399990, 0, 0);
    assert_point(cell(scene, 2, 1), 500075, 5399970, 9, 0);
    assert_string_equal(scene->unit, "m");
    scene_destroy(scene);

    // Samples at points, and heights in tenths of a foot above 100 feet.
    scene = must_load_file(
        save((TiffDef){.scale = scale,
                       .tie = tie,
                       .keys = {{1025, 2}, {3076, 9001}, {4099, 9002}},
                       .metadata = "<Item role=\"offset\">100</Item><Item role=\"scale\">0.1</Item>"}));
    assert_point(cell(scene, 2, 1), 500060, 5399980, 100.9 * 0.3048, 1e-5);
    scene_destroy(scene);

    // Rows that run from south to north still face up.
    scene = must_load_file(save((TiffDef){.matrix = (double[16]){2, 0, 0, 100, 0, 3, 0, 200}}));
    assert_point(cell(scene, 2, 1), 105, 204.5, 9, 0);
    Vec3 a = placed_corner(scene, 0, 0, 0), b = placed_corner(scene, 0, 0, 1),
         c = placed_corner(scene, 0, 0, 2);
    assert_point(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)), -12, -2, 6, 1e-6);
    assert_point(vec3_from_floats(scene->meshes[0].normals), -2, -1.0 / 3, 1, 1e-6);
    scene_destroy(scene);

    scene = must_load_file(save((TiffDef){
        .scale = (double[3]){0.001, 0.001}, .tie = (double[6]){0, 0, 0, 10, 60.009}, .keys = {{1024, 2}}}));
    assert_point(vec3_sub(cell(scene, 1, 0), cell(scene, 0, 1)), 55.800, 111.412, 3, 1e-3);
    scene_destroy(scene);
}

static void no_data_and_absent_tiles_are_holes(void **state) {
    (void)state;
    Scene *scene = must_load_file(
        save((TiffDef){.format = 3, .bits = 32, .tiled = true, .sparse = true, .no_data = "-40"}));
    assert_true(isnan(cell(scene, 0, 0).z) && isnan(cell(scene, 16, 16).z) && isnan(cell(scene, 19, 17).z));
    assert_int_equal(scene->meshes[0].primitive_count, 2 * (19 * 17 - 4 * 2));
    scene_destroy(scene);
}

static void bad_files_are_refused_without_a_large_allocation(void **state) {
    (void)state;
    must_refuse_capped(save((TiffDef){.bands = 3, .photometric = PHOTOMETRIC_RGB}), 16,
                       "a picture in colour");
    must_refuse_capped(save((TiffDef){.format = SAMPLEFORMAT_COMPLEXINT, .bits = 32}), 16,
                       "samples of format 5");
    must_refuse_capped(save((TiffDef){.claimed_side = 70000}), 16, "more than the limit");
    must_refuse_capped(save((TiffDef){.claimed_side = 16000, .compression = COMPRESSION_LZW}), 16,
                       "over the limit of 8192");
    must_refuse_capped(save((TiffDef){.claimed_side = 100, .compression = COMPRESSION_LZW}), 16, "strip 1: ");
    must_refuse("short.tif", "II*\0\x40\0\0\0", 8, "header: ");

    // Two by two cells, of which the last is missing.
    Bytes file = {0};
    bytes_add(&file, "II*\0\10\0\0\0\6\0", 10);
    static const uint16_t tags[6][2] = {{256, 2}, {257, 2}, {258, 8}, {262, 1}, {273, 86}, {279, 4}};
    for (size_t i = 0; i < 6; i++) BYTES_ADD(&file, uint16_t, tags[i][0], TIFF_SHORT, 1, 0, tags[i][1], 0);
    bytes_add(&file, "\0\0\0\0\1\2\3", 7);
    must_refuse("short.tif", file.data, file.size, "offset 89: cut short in strip 1 of 1");
    free(file.data);
}

static void assert_last_height(TiffDef def, double expected) {
    Scene *scene = must_load_file(save(def));
    double found = cell(scene, WIDTH - 1, HEIGHT - 1).z;
    assert_near(isnan(found) ? -1 : found, expected, 1e-4);
    scene_destroy(scene);
}

static void heights_are_scaled_as_gdal_scales_them(void **state) {
    const double tall[3] = {1, 1, 2}, raised[6] = {0, 0, 3, 0, 0, 100};
    assert_last_height((TiffDef){.scale = tall, .tie = raised, .keys = {{3076, 9001}, {4096, 5703}}},
                       100 + 2 * 90);
    assert_last_height((TiffDef){.scale = tall, .tie = raised, .keys = {{3076, 9001}}}, 93);
    assert_last_height((TiffDef){.scale = scale, .keys = {{3072, 32633}, {4096, 6360}}}, 93 * 1200.0 / 3937);
    assert_last_height((TiffDef){.scale = scale, .keys = {{3072, 2263}, {4096, 5703}}}, 93 * 3937.0 / 1200);
    assert_last_height(
        (TiffDef){
            .scale = scale,
            .keys = {{3076, 9001}},
            .metadata =
                "<Item sample=\"1\" role=\"scale\">7</Item><Item sample=\"0\" role=\"unittype\">ft</Item>"},
        93 * 0.3048);
    assert_last_height((TiffDef){.tiled = true, .sparse = true}, 0);
    assert_last_height((TiffDef){.tiled = true, .sparse = true, .no_data = "nan"}, -1);
}

static void a_mask_file_makes_holes_where_it_is_zero(void **state) {
    assert_int_equal(rename(save((TiffDef){.tiled = true, .sparse = true}), scratch_path("terrain.msk")), 0);
    assert_last_height((TiffDef){0}, -1);
    remove(scratch_path("terrain.msk"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_type_and_layout_gives_the_same_heights),
        cmocka_unit_test(tags_place_the_grid),
        cmocka_unit_test(no_data_and_absent_tiles_are_holes),
        cmocka_unit_test(bad_files_are_refused_without_a_large_allocation),
        cmocka_unit_test(heights_are_scaled_as_gdal_scales_them),
        cmocka_unit_test(a_mask_file_makes_holes_where_it_is_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
