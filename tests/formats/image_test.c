#include "base/memory.h"
#include "images/decode.h"
#include "support/program.h"

#include <png.h>
#include <stdio.h>
#include <string.h>
#include <tiffio.h>
#include <webp/encode.h>

#include <jpeglib.h>

// Every picture has these two rows of two pixels, or else is all orange.
static const uint8_t rgba[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 200, 120, 40, 204};
static const Pixel clear[] = {0xffff0000, 0xff00ff00, 0xff0000ff, 0xccc87828};
static const Pixel opaque[] = {0xffff0000, 0xff00ff00, 0xff0000ff, 0xffc87828};
static const Pixel orange[] = {0xffc87828, 0xffc87828, 0xffc87828, 0xffc87828};

#define LITERAL(text) text, sizeof(text) - 1

static void must_decode(const char *name, const void *bytes, size_t size, const Pixel *expected,
                        int tolerance) {
    DecodedImage image;
    Error error;
    if (!image_decode(&(EncodedImage){bytes, size, name, NULL}, &image, &error))
        fail_msg("%s: %s", name, error.message);
    assert_false(image.is_partial);
    for (int i = 0; i < 4; i++) {
        Pixel found = texture_row(&image.texture, i / 2)[i % 2];
        for (int shift = 0; shift < 32; shift += 8)
            if (abs((int)(found >> shift & 255) - (int)(expected[i] >> shift & 255)) > tolerance)
                fail_msg("%s: pixel %d is %08x", name, i, found);
    }
    texture_release(&image.texture);
}

static void must_not_decode(const char *name, const void *bytes, size_t size, const char *cause) {
    DecodedImage image;
    Error error;
    assert_false(image_decode(&(EncodedImage){bytes, size, name, NULL}, &image, &error));
    assert_contains(error.message, cause);
}

static void png_webp_and_tiff_keep_their_alpha(void **state) {
    (void)state;
    uint8_t png[200], *webp;
    size_t size = sizeof png;
    png_image header = {.version = PNG_IMAGE_VERSION, .width = 2, .height = 2, .format = PNG_FORMAT_RGBA};
    assert_true(png_image_write_to_memory(&header, png, &size, false, rgba, 0, NULL));
    must_decode("png named.jpg", png, size, clear, 0);
    must_not_decode("a.png", png, size - 24, "cut short");

    size = WebPEncodeLosslessRGBA(rgba, 2, 2, 8, &webp);
    must_decode("a.webp", webp, size, clear, 0);
    must_not_decode("a.webp", webp, size - 8, "cut short");
    WebPFree(webp);

    TIFF *tiff = TIFFOpen(scratch_path("a.tif"), "w");
    const int tags[][2] = {{TIFFTAG_IMAGEWIDTH, 2},    {TIFFTAG_IMAGELENGTH, 2},
                           {TIFFTAG_BITSPERSAMPLE, 8}, {TIFFTAG_SAMPLESPERPIXEL, 4},
                           {TIFFTAG_PLANARCONFIG, 1},  {TIFFTAG_PHOTOMETRIC, 2}};
    for (size_t i = 0; i < COUNT_OF(tags); i++) TIFFSetField(tiff, tags[i][0], tags[i][1]);
    TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &(uint16_t){EXTRASAMPLE_UNASSALPHA});
    TIFFWriteRawStrip(tiff, 0, (void *)rgba, sizeof rgba);
    TIFFClose(tiff);
    Run file = must_run("cat a.tif");
    must_decode("a.tif", file.out, file.out_size, clear, 1);
    must_not_decode("a.tif", file.out, 20, "cannot be decoded");
}

enum { JPEG_SIDE = 256 };

static Bytes encode_jpeg(J_COLOR_SPACE stored, bool has_adobe_marker, bool is_progressive,
                         const uint8_t pixel[4]) {
    struct jpeg_error_mgr handlers;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&handlers)};
    jpeg_create_compress(&jpeg);
    Bytes file = {0};
    jpeg_mem_dest(&jpeg, &file.data, &file.size);
    jpeg.image_width = jpeg.image_height = JPEG_SIDE;
    jpeg.input_components = 4;
    jpeg.in_color_space = stored == JCS_YCbCr ? JCS_EXT_RGBX : JCS_CMYK;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, stored);
    jpeg_set_quality(&jpeg, 100, TRUE);
    jpeg.write_Adobe_marker = has_adobe_marker;
    if (is_progressive) jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    uint8_t row[JPEG_SIDE][4];
    for (int x = 0; x < JPEG_SIDE; x++) memcpy(row[x], pixel, 4);
    for (int y = 0; y < JPEG_SIDE; y++) jpeg_write_scanlines(&jpeg, &(JSAMPROW){row[0]}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return file;
}

static void jpeg_is_right_in_every_colour_space(void **state) {
    (void)state;
    Bytes files[] = {encode_jpeg(JCS_YCbCr, false, false, (uint8_t[]){200, 120, 40, 0}),
                     encode_jpeg(JCS_CMYK, true, false, (uint8_t[]){255, 153, 51, 200}),
                     encode_jpeg(JCS_YCCK, true, false, (uint8_t[]){255, 153, 51, 200}),
                     encode_jpeg(JCS_CMYK, false, false, (uint8_t[]){0, 102, 204, 55}),
                     encode_jpeg(JCS_YCbCr, false, true, (uint8_t[]){200, 120, 40, 0}),
                     encode_jpeg(JCS_YCCK, true, true, (uint8_t[]){255, 153, 51, 200})};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        must_decode("a.jpg", files[i].data, files[i].size, orange, 2);
        must_decode("no end marker.jpg", files[i].data, files[i].size - 2, orange, 2);
        free(files[i].data);
    }
}

static const char *textured_model(const char *image) {
    char library[100];
    snprintf(library, sizeof library, "newmtl a\nmap_Kd %s\n", image);
    scratch_text("a.mtl", library);
    return scratch_text("a.obj",
                        "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
}

static void half_a_jpeg_is_drawn_with_a_warning(void **state) {
    (void)state;
    Bytes file = encode_jpeg(JCS_YCbCr, false, false, rgba);
    scratch_write("half.jpg", file.data, file.size - 200);
    free(file.data);
    Scene *scene = must_load_file(textured_model("half.jpg"));
    assert_true(scene->texture_count == 1 && scene->warning_count == 1);
    assert_contains(scene->warnings[0], "texture half.jpg: cut short");
    scene_destroy(scene);
}

#define TGA(size, descriptor) "\0\0\2\0\0\0\0\0\0\0\0\0" size size "\40" descriptor
#define RED "\0\0\377\377"
#define GREEN "\0\377\0\377"
#define BLUE "\377\0\0\377"
#define ORANGE "\50\170\310\314"

static void tga_follows_its_descriptor(void **state) {
    (void)state;
    must_decode("a.TGA", LITERAL(TGA("\2\0", "\10") BLUE ORANGE RED GREEN), clear, 0);
    must_decode("no alpha bits.tga", LITERAL(TGA("\2\0", "\0") BLUE ORANGE RED GREEN), opaque, 0);
    must_decode("from the top right.tga", LITERAL(TGA("\2\0", "\70") GREEN RED ORANGE BLUE), clear, 0);
    must_not_decode("a.tga", LITERAL(TGA("\2\0", "\10") BLUE ORANGE RED), "cut short");
    must_not_decode("a.tga", LITERAL(TGA("\1\100", "\10")), "more than 16384 pixels a side");
}

#define BMP(offset, height, bits, compression, colours)                                       \
    "BM\0\0\0\0\0\0\0\0" offset "\0\0\0\50\0\0\0\2\0\0\0" height "\1\0" bits "\0" compression \
    "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0" colours "\0\0\0\0\0\0\0"

static void the_other_formats_open(void **state) {
    (void)state;
    must_decode("a.bmp", LITERAL(BMP("\66", "\2\0\0\0", "\40", "\0", "\0") BLUE ORANGE RED GREEN), clear, 0);
    must_decode("top first.bmp",
                LITERAL(BMP("\66", "\376\377\377\377", "\40", "\0", "\0") RED GREEN BLUE ORANGE), clear, 0);
    must_decode("runs.bmp", LITERAL(BMP("\72", "\2\0\0\0", "\10", "\1", "\1") ORANGE "\2\0\0\0\2\0\0\1"),
                orange, 0);
    must_decode("a.ppm", LITERAL("P3 2 2 255 255 0 0 0 255 0 0 0 255 200 120 40\n"), opaque, 0);
    must_decode("a.qoi", LITERAL("qoif\0\0\0\2\0\0\0\2\3\0\376\310\170\50\302\0\0\0\0\0\0\0\1"), orange, 0);
    must_decode("a.svg",
                LITERAL("<svg width='2' height='2'><rect width='2' height='2' fill='#c87828'/></svg>"),
                orange, 0);
    must_not_decode("a.dds", LITERAL("DDS and so on"), "cannot be decoded");
}

static void running_out_of_memory_for_a_texture_is_an_error(void **state) {
    (void)state;
    if (!memory_can_be_capped()) return;
    scratch_write("large.tga", LITERAL(TGA("\0\100", "\10")));
    must_refuse_capped(textured_model("large.tga"), 100, "texture large.tga: out of memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(png_webp_and_tiff_keep_their_alpha),
                                       cmocka_unit_test(jpeg_is_right_in_every_colour_space),
                                       cmocka_unit_test(half_a_jpeg_is_drawn_with_a_warning),
                                       cmocka_unit_test(tga_follows_its_descriptor),
                                       cmocka_unit_test(the_other_formats_open),
                                       cmocka_unit_test(running_out_of_memory_for_a_texture_is_an_error)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
