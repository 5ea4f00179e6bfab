// Neither the instruction set, nor the threads, nor culling may change one bit of a picture.
#include "support/crowd.h"

enum { WIDTH = 230, HEIGHT = 150, VIEWS = 40 };

static void assert_same(Set *set, const Photo *reference, int view, const char *change) {
    Photo photo = set_shoot(set);
    int differences = photo_count_differences(reference, &photo);
    photo_release(&photo);
    if (differences) fail_msg("view %d: %s changes %d pixels", view, change, differences);
}

static void every_instruction_set_equals_plain_c(void **state) {
    (void)state;
    Set set = crowd_create(WIDTH, HEIGHT);
    for (int view = 0; view < VIEWS; view++) {
        crowd_choose_view(&set, view);
        set.simd = SIMD_SCALAR;
        Photo reference = set_shoot(&set);
        assert_true(photo_count_covered(&reference) > 200);
        for (set.simd = SIMD_SCALAR + 1; set.simd < SIMD_COUNT; set.simd++)
            if (cpu_supports(set.simd)) assert_same(&set, &reference, view, simd_names[set.simd]);
        photo_release(&reference);
    }
    set_destroy(&set);
}

// With a point in it, a tile is shaded cluster by cluster. Without, these triangles are shaded pixel by
// pixel.
static void micro_triangles_have_the_colours_that_any_others_would(void **state) {
    (void)state;
    Set alone = set_create(128, 64), mixed = set_create(128, 64);
    set_add(&alone, shape_ball((Vec3){0, 0, 0}, 2, 160), paint((Colour){0.9F, 0.6F, 0.3F, 1}));
    set_add(&mixed, shape_ball((Vec3){0, 0, 0}, 2, 160), paint((Colour){0.9F, 0.6F, 0.3F, 1}));
    set_add(&mixed, shape_from(PRIMITIVE_POINTS, &(Vec3){3, 0, 0}, 1), paint((Colour){1, 1, 1, 1}));
    alone.def.look.shading = mixed.def.look.shading = SHADING_SMOOTH;
    mixed.def.point_size = 1;
    Photo reference = set_shoot(&mixed);
    assert_true(photo_count_covered(&reference) > 300);
    for (alone.simd = SIMD_SCALAR; alone.simd < SIMD_COUNT; alone.simd++) {
        if (!cpu_supports(alone.simd)) continue;
        Photo photo = set_shoot(&alone);
        assert_int_equal(photo_count_differences(&reference, &photo), 1); // the point
        photo_release(&photo);
    }
    photo_release(&reference);
    set_destroy(&alone);
    set_destroy(&mixed);
}

static void every_thread_count_gives_the_same_picture(void **state) {
    (void)state;
    Set alone = crowd_create(WIDTH, HEIGHT), together = crowd_create(WIDTH, HEIGHT);
    for (int view = 0; view < VIEWS / 2; view++) {
        crowd_choose_view(&alone, view);
        crowd_choose_view(&together, view);
        Photo reference = set_shoot(&alone);
        together.threads = 2 + view % 7;
        assert_same(&together, &reference, view, "the number of threads");
        photo_release(&reference);
    }
    set_destroy(&alone);
    set_destroy(&together);
}

static void culling_saves_work_and_changes_nothing(void **state) {
    (void)state;
    Set set = crowd_create(WIDTH, HEIGHT);
    uint64_t all = 0, culled = 0;
    for (int view = 0; view < VIEWS; view++) {
        crowd_choose_view(&set, view);
        set.def.no_culling = false;
        Photo reference = set_shoot(&set);
        set.def.no_culling = true;
        Photo photo = set_shoot(&set);
        if (photo_count_differences(&reference, &photo))
            fail_msg("view %d: culling changes the picture", view);
        culled += reference.stats.clusters;
        all += photo.stats.clusters;
        photo_release(&reference);
        photo_release(&photo);
    }
    assert_true(culled < all * 3 / 4);
    set_destroy(&set);
}

static void a_cancelled_frame_fails_and_the_next_is_whole(void **state) {
    (void)state;
    Set set = crowd_create(WIDTH, HEIGHT);
    Photo reference = set_shoot(&set), photo = set_shoot(&set);
    Error error;
    Renderer *renderer = renderer_create(NULL, SIMD_AUTO, &error);
    Progress progress = {.cancelled = true};
    set.def.progress = &progress;
    Picture picture = {
        .width = set.width, .height = set.height, .pixels = photo.pixels, .depth = photo.depth};
    assert_false(renderer_draw(renderer, set_snapshot(&set, NULL), &set.def, &picture, NULL, &error));
    progress.cancelled = false;
    photo.pixels[0] ^= 1;
    assert_true(renderer_draw(renderer, set_snapshot(&set, NULL), &set.def, &picture, NULL, &error));
    assert_int_equal(photo_count_differences(&reference, &photo), 0);
    renderer_destroy(renderer);
    photo_release(&reference);
    photo_release(&photo);
    set_destroy(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_equals_plain_c),
        cmocka_unit_test(micro_triangles_have_the_colours_that_any_others_would),
#ifndef SWOOP_EMULATED // An emulator is there for its instruction set, and would spend minutes on the rest.
        cmocka_unit_test(every_thread_count_gives_the_same_picture),
        cmocka_unit_test(culling_saves_work_and_changes_nothing),
        cmocka_unit_test(a_cancelled_frame_fails_and_the_next_is_whole),
#endif
    };
    return run_with_every_engine(tests);
}
