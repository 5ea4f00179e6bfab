#include "base/memory.h"
#include "support/test.h"
#include "viewer/input/keys.h"
#include "viewer/overlay/overlay.h"

#include <string.h>

static Picture draw_over(const Overlay *overlay, Pixel background, int width, int height, double scale) {
    Error error;
    OverlayFonts fonts = {typeface_create(&error), typeface_create(&error)};
    assert_true(fonts.text && fonts.help);
    Picture picture = {width, height, .pixels = memory_zeroed((size_t)width * height, sizeof(Pixel))};
    canvas_fill(&picture, (Box){0, 0, width, height}, 0, background);
    overlay_draw(overlay, &fonts, NULL, scale, &picture);
    typeface_destroy(fonts.text);
    typeface_destroy(fonts.help);
    return picture;
}

// Around all that differs from the background. Frees the picture.
static Bounds marked_area(Picture picture, Pixel background) {
    Bounds area = bounds_empty();
    for (int y = 0; y < picture.height; y++)
        for (int x = 0; x < picture.width; x++)
            if (picture_row(&picture, y)[x] != background) area = bounds_include(area, (Vec3){x, y, 0});
    free(picture.pixels);
    return area;
}

static void the_rate_is_readable_on_any_background(void **state) {
    (void)state;
    const Pixel backgrounds[] = {0xff000000, 0xff808080, 0xffffffff};
    for (size_t i = 0; i < COUNT_OF(backgrounds); i++) {
        Picture picture = draw_over(&(Overlay){.rate = "60.0 FPS"}, backgrounds[i], 200, 100, 1);
        int light = 0, dark = 0;
        for (int y = 14; y < 32; y++)
            for (int x = 18; x < 84; x++) {
                int green = (int)(picture_row(&picture, y)[x] >> 8 & 255);
                light += green > 190;
                dark += green < 70;
            }
        assert_true(light > 60 && dark > 700);
        free(picture.pixels);
    }
}

static void the_rate_is_at_the_top_left_and_grows_with_the_display(void **state) {
    (void)state;
    Overlay overlay = {.rate = "60.0 FPS"};
    Bounds small = marked_area(draw_over(&overlay, 0xffffffff, 400, 200, 1), 0xffffffff);
    Bounds large = marked_area(draw_over(&overlay, 0xffffffff, 400, 200, 2), 0xffffffff);
    assert_true(small.max.x < 110 && small.max.y < 40);
    assert_near(bounds_size(large).x / bounds_size(small).x, 2, 0.15);
}

static void the_help_shrinks_to_fit_a_small_window(void **state) {
    (void)state;
    Bounds area = marked_area(draw_over(&(Overlay){.help = true}, 0xffffffff, 640, 480, 1), 0xffffffff);
    assert_true(area.max.x > 500 && area.max.x < 639 && area.max.y < 479);
}

static void a_long_message_is_wrapped(void **state) {
    (void)state;
    Overlay overlay = {0};
    memset(overlay.problem.message, 'x', 300);
    Bounds area = marked_area(draw_over(&overlay, 0xffffffff, 640, 480, 1), 0xffffffff);
    assert_true(area.max.x > 550 && area.max.x < 639);
}

static void everything_at_once_stays_inside_a_tiny_picture(void **state) {
    (void)state;
    Overlay overlay = {
        .rate = "1.0 FPS", .cursor = "1, 2, 3", .task = "loading", .percent = 50, .help = true};
    error_set(&overlay.message, "größer");
    for (int i = 0; i < 2 * PANEL_MAX_ROWS; i++) panel_add(&overlay.statistics, "row", 0, "%d\n\xff", i);
    assert_string_equal(overlay.statistics.rows[3].value, "3??");
    for (int side = 1; side < 40; side += 6) {
        Picture picture = draw_over(&overlay, 0xffffffff, side, 41 - side, 1);
        assert_int_equal(picture.pixels[0] >> 24, 255);
        free(picture.pixels);
    }
}

static void every_action_has_a_key_that_the_help_names(void **state) {
    (void)state;
    bool bound[ACTION_COUNT] = {0};
    for (int key = 0; key < KEY_COUNT; key++)
        bound[keys_action(key, false)] = bound[keys_action(key, true)] = true;
    for (int action = 0; action < ACTION_COUNT; action++) assert_true(bound[action]);
    HelpRow rows[HELP_MAX_ROWS];
    assert_true(keys_help(NULL, rows) > 30);
    assert_string_equal(rows[1].input.text, "W A S D");
    assert_string_equal(keys_name(NULL, ACTION_HELP).text, "H");
    assert_string_equal(keys_group_name(NULL, ACTION_WALK_BACK).text, "I J K L");
    assert_string_equal(keys_group_name(NULL, ACTION_HIDE).text, "Delete / U");
    assert_string_equal(keys_group_name(NULL, ACTION_SECTION).text, "N \\");
    KeyLayout french = {.labels = {[KEY_W] = "Z", [KEY_A] = "Q"}};
    assert_string_equal(keys_group_name(&french, ACTION_FORWARD).text, "Z Q S D");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rate_is_readable_on_any_background),
        cmocka_unit_test(the_rate_is_at_the_top_left_and_grows_with_the_display),
        cmocka_unit_test(the_help_shrinks_to_fit_a_small_window),
        cmocka_unit_test(a_long_message_is_wrapped),
        cmocka_unit_test(everything_at_once_stays_inside_a_tiny_picture),
        cmocka_unit_test(every_action_has_a_key_that_the_help_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
