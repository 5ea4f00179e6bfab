#include "base/memory.h"
#include "images/picture_file.h"
#include "support/program.h"

// Flat runs, gradients and noise, in rows that are padded with transparent pixels.
static Pixel *make_pixels(int width, int height, size_t pitch, Pixel always_set) {
    Pixel *pixels = memory_zeroed(pitch * (size_t)height, sizeof *pixels);
    Random random = {3};
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            pixels[y * pitch + x] = always_set | (y % 50 < 20   ? 0x80336699
                                                  : x % 90 < 40 ? (Pixel)(x * 0x010203 + y)
                                                                : random_next(&random));
    return pixels;
}

static void a_png_reads_back_exactly(void **state) {
    static const int sizes[][2] = {{1, 1}, {3, 700}, {2000, 2}, {701, 403}};
    Pool *pool = pool_create(3);
    for (size_t i = 0; i < 2 * COUNT_OF(sizes); i++) {
        int width = sizes[i / 2][0], height = sizes[i / 2][1];
        bool opaque = i % 2;
        size_t pitch = (size_t)width + 5;
        Pixel *pixels = make_pixels(width, height, pitch, opaque ? 0xff000000 : 0);
        PngDef def = {pixels, width, height, pitch, pool};
        assert_true(picture_file_write_png(scratch_path("a.png"), &def, &(Error){""}));

        Pixel *read = scratch_read_png("a.png", width, height);
        for (size_t y = 0; y < (size_t)height; y++)
            assert_memory_equal(read + y * width, pixels + y * pitch, width * sizeof *read);
        enum { COLOUR_TYPE_AT = 25, RGB = 2, RGBA = 6 };
        assert_int_equal(must_run("head -c 32 a.png").out[COLOUR_TYPE_AT], opaque ? RGB : RGBA);
        free(read);
        free(pixels);
    }
    pool_destroy(pool);
}

static void replacing_a_file_keeps_its_mode_and_the_links_to_it(void **state) {
    must_run("echo old >real.png && chmod 640 real.png && ln -s real.png link.png");
    assert_true(
        picture_file_write_png(scratch_path("link.png"), &(PngDef){(Pixel[]){7}, 1, 1}, &(Error){""}));
    assert_string_equal(must_run("test -L link.png && stat -c %%a real.png").out, "640\n");
    free(scratch_read_png("real.png", 1, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_png_reads_back_exactly),
                                       cmocka_unit_test(replacing_a_file_keeps_its_mode_and_the_links_to_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
