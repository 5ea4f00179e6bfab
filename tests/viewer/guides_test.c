#include "render/guides/guides.h"
#include "render/guides/pen.h"
#include "support/test.h"

enum { SIDE = 160 };

typedef struct {
    Pixel pixels[SIDE * SIDE];
    float depth[SIDE * SIDE];
} Paper;

static Picture blank(Paper *paper, float depth) {
    for (int i = 0; i < SIDE * SIDE; i++) {
        paper->pixels[i] = 0xff000000;
        paper->depth[i] = depth;
    }
    return (Picture){SIDE, SIDE, paper->pixels, .depth = paper->depth};
}

// In pixels of full brightness.
static double ink(const Paper *paper) {
    double sum = 0;
    for (int i = 0; i < SIDE * SIDE; i++) sum += colour_from_pixel(paper->pixels[i]).g;
    return sum;
}

static const FrameDef from_above = {.camera = {{0, 0, 30}, {0, 0, 0}, {0, 1, 0}, 40}};
static const GuidesDef ground = {.grid = true, .up = {0, 0, 1}, .bounds = {{-5, -5, 0}, {5, 5, 2}}};

static void the_step_is_a_round_number(void **state) {
    (void)state;
    const double diagonals[] = {8, 15.9, 16, 41, 0.008, 7900, 0}, steps[] = {1, 1, 2, 5, 0.001, 500, 1};
    for (int i = 0; i < 7; i++)
        assert_near(guides_grid_step((Bounds){.max.x = diagonals[i]}), steps[i], 1e-12);
}

static void a_line_covers_its_length_times_its_width_at_any_angle(void **state) {
    (void)state;
    static Paper paper;
    for (int angle = 0; angle < 360; angle += 15) {
        Picture picture = blank(&paper, INFINITY);
        Pen pen = {&picture, {1, 1, 1, 1}, .width = 2};
        pen_line(&pen, 80.2, 80.3, 80.2 + 70 * cos(radians(angle)), 80.3 + 70 * sin(radians(angle)));
        assert_near(ink(&paper), 140, 3);
    }
}

static void the_grid_is_hidden_by_what_is_nearer_but_not_by_its_own_plane(void **state) {
    (void)state;
    static Paper paper;
    const float depths[] = {INFINITY, 30, 29};
    double inks[3];
    for (int i = 0; i < 3; i++) {
        Picture picture = blank(&paper, depths[i]);
        guides_draw(&ground, &from_above, &picture);
        inks[i] = ink(&paper);
    }
    assert_true(inks[0] > 500);
    assert_near(inks[1], inks[0], 0);
    assert_near(inks[2], 0, 0);
}

static void the_gizmo_has_x_in_red_to_the_right_and_y_in_green_upwards(void **state) {
    (void)state;
    static Paper paper;
    Picture picture = blank(&paper, 1);
    guides_draw(&(GuidesDef){.axes = true, .bounds = ground.bounds}, &from_above, &picture);
    Colour right = colour_from_pixel(picture_row(&picture, 144)[22]);
    Colour above = colour_from_pixel(picture_row(&picture, 138)[16]);
    assert_true(right.r > 2 * right.g && above.g > 2 * above.r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_step_is_a_round_number),
        cmocka_unit_test(a_line_covers_its_length_times_its_width_at_any_angle),
        cmocka_unit_test(the_grid_is_hidden_by_what_is_nearer_but_not_by_its_own_plane),
        cmocka_unit_test(the_gizmo_has_x_in_red_to_the_right_and_y_in_green_upwards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
