// Pictures that 0.1.0 drew. draw.sh makes them, and replaces one that has been corrected on purpose.
#include "support/program.h"

#include <png.h>
#include <stdio.h>
#include <string.h>

#define HERE SWOOP_SOURCE_DIR "/tests/release"

enum { WIDTH = 128, HEIGHT = 96, MAX_PICTURES = 128 };

typedef struct {
    uint8_t rgba[HEIGHT][WIDTH][4];
} Bitmap;

// Two pictures agree if the means of all but `outliers` of their square blocks are within `levels` of 255.
typedef struct {
    const char *name;
    int side, levels, outliers;
} Tolerance;

static const Tolerance tolerances[] = {
    // Rounding may change, and may give a pixel on an edge to the other side.
    {"pixels", 1, 3, WIDTH *HEIGHT / 200},
    // Another pattern of samples moves an edge by a fraction of a pixel, which is little of a block.
    {"blocks", 8, 6, 2},
};

typedef struct {
    char name[32];
    const Tolerance *tolerance;
} Reference;

static int reference_count;
static Reference references[MAX_PICTURES];

static void read_bitmap(const char *folder, const char *name, Bitmap *bitmap) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.png", folder, name);
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_file(&image, path)) fail_msg("%s: %s", path, image.message);
    assert_true(image.width == WIDTH && image.height == HEIGHT);
    image.format = PNG_FORMAT_RGBA;
    assert_true(png_image_finish_read(&image, NULL, bitmap->rgba, 0, NULL));
}

// Premultiplied, since the colour of a transparent pixel means nothing.
static int channel_of(const uint8_t pixel[4], int channel) {
    return channel == 3 ? pixel[3] : pixel[channel] * pixel[3] / 255;
}

static bool block_differs(const Bitmap *a, const Bitmap *b, int left, int top, const Tolerance *tolerance) {
    int side = tolerance->side;
    for (int channel = 0; channel < 4; channel++) {
        int sum = 0;
        for (int y = top; y < top + side; y++)
            for (int x = left; x < left + side; x++)
                sum += channel_of(a->rgba[y][x], channel) - channel_of(b->rgba[y][x], channel);
        if (abs(sum) > tolerance->levels * side * side) return true;
    }
    return false;
}

static int count_outliers(const Bitmap *a, const Bitmap *b, const Tolerance *tolerance) {
    int count = 0;
    for (int y = 0; y < HEIGHT; y += tolerance->side)
        for (int x = 0; x < WIDTH; x += tolerance->side) count += block_differs(a, b, x, y, tolerance);
    return count;
}

static int read_list(void **state) {
    (void)state;
    FILE *list = fopen(HERE "/pictures/list.txt", "r");
    assert_non_null(list);
    char line[512], tolerance[16];
    while (fgets(line, sizeof line, list)) {
        if (*line == '#') continue;
        assert_true(reference_count < MAX_PICTURES);
        Reference *reference = &references[reference_count++];
        assert_int_equal(sscanf(line, "%31s %15s", reference->name, tolerance), 2);
        for (size_t i = 0; i < sizeof tolerances / sizeof *tolerances; i++)
            if (strcmp(tolerance, tolerances[i].name) == 0) reference->tolerance = &tolerances[i];
        assert_non_null(reference->tolerance);
    }
    fclose(list);
    return reference_count ? 0 : -1;
}

static void every_picture_is_drawn_as_it_was(void **state) {
    (void)state;
    int failures = 0;
    for (const Reference *it = references; it < references + reference_count; it++) {
        assert_string_equal(must_run("'" HERE "/draw.sh' swoop %s .", it->name).err, "");
        Bitmap expected, actual;
        read_bitmap(HERE "/pictures", it->name, &expected);
        read_bitmap(scratch_path("."), it->name, &actual);
        int outliers = count_outliers(&expected, &actual, it->tolerance);
        if (outliers <= it->tolerance->outliers) continue;
        print_error("%s: %d %s differ. To see it: tests/release/draw.sh build/swoop %s /tmp\n", it->name,
                    outliers, it->tolerance->name, it->name);
        failures++;
    }
    assert_int_equal(failures, 0);
}

// Many differ in one flag only, so this shows that the tolerances would catch a wrong shading or effect.
static void no_picture_passes_for_another(void **state) {
    (void)state;
    Bitmap *bitmaps = test_calloc((size_t)reference_count, sizeof *bitmaps);
    for (int i = 0; i < reference_count; i++) read_bitmap(HERE "/pictures", references[i].name, &bitmaps[i]);
    for (int i = 0; i < reference_count; i++) {
        const Tolerance *tolerance = references[i].tolerance;
        for (int j = 0; j < reference_count; j++)
            if (i != j && count_outliers(&bitmaps[i], &bitmaps[j], tolerance) <= tolerance->outliers)
                fail_msg("%s passes for %s", references[j].name, references[i].name);
    }
    test_free(bitmaps);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_picture_is_drawn_as_it_was),
        cmocka_unit_test(no_picture_passes_for_another),
    };
    return cmocka_run_group_tests(tests, read_list, NULL);
}
