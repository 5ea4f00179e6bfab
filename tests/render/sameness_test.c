// Neither the instruction set, nor the threads, nor culling may change one bit of a picture.
#include "base/memory.h"
#include "support/set.h"

enum { VIEWS = 40 };

// Something of everything, with surfaces that coincide so that ties matter.
static Set crowded_set(void) {
    Random random = {7};
    Set set = set_create(230, 150);
    Pixel noise[24 * 17];
    for (size_t i = 0; i < COUNT_OF(noise); i++) noise[i] = random_next(&random);
    Material textured = paint((Colour){1, 0.9F, 0.8F, 1}), physical = textured, masked;
    textured.maps[MAP_BASE].texture =
        set_add_texture(&set, (TextureDef){noise, 24, 17, .wrap_v = WRAP_MIRROR});
    textured.maps[MAP_BASE].transform[0][0] = 7;
    for (int map = 0; map < MAP_COUNT; map++) physical.maps[map] = textured.maps[MAP_BASE];
    physical.physical = true;
    physical.metallic = physical.roughness = physical.emissive[2] = 0.9F;
    masked = textured;
    masked.alpha_mode = ALPHA_MASK;

    set_add(&set, shape_ball((Vec3){0, 0, 0}, 2, 90), material_default());
    set_add(&set, shape_ball((Vec3){0, 0, 0}, 2, 90), paint((Colour){1, 0, 0, 1}));
    set_add(&set, shape_ball((Vec3){3, 1, 0}, 1.5, 14), physical);
    set_add(&set, shape_sheet((Vec3){-40, -2, 40}, (Vec3){80, 0, 0}, (Vec3){0, 0, -80}, 30, 0.2, &random),
            textured);
    set_add(&set, shape_soup(PRIMITIVE_TRIANGLES, 1500, 4, 0.3, &random), material_default());
    set_add(&set, shape_soup(PRIMITIVE_TRIANGLES, 12, 5, 9, &random), material_default());
    set_add(&set, shape_soup(PRIMITIVE_LINES, 150, 5, 4, &random), material_default());
    set_add(&set, shape_soup(PRIMITIVE_POINTS, 3000, 1.8, 0, &random), material_default());
    set.scene->instances[2].transform = affine_scaling((Vec3){-1, 0.7, 1.3});
    // These two come last, and are shown in some of the views.
    set_add(&set, shape_ball((Vec3){1, 1, 2}, 1.2, 10), paint((Colour){0, 1, 1, 0.5F}));
    set_add(&set, shape_square((Vec3){0, 1, 3}, (Vec3){2, 0, 1}, (Vec3){0, 1, 0}), masked);
    return set;
}

static void choose_view(Set *set, int view) {
    Random random = {(uint64_t)view + 100};
    FrameDef *def = &set->def;
    double distance = random_between(&random, 2.2, 14), turn = random_between(&random, 0, 2 * PI);
    def->camera.position =
        (Vec3){distance * cos(turn), random_between(&random, -1.5, 5), distance * sin(turn)};
    def->camera.view_angle = random_between(&random, 20, 100);
    def->look.shading = view % SHADING_COUNT;
    def->look.style = view % 5 < STYLE_COUNT ? view % 5 : STYLE_SOLID;
    def->look.projection = view % 7 == 3 ? PROJECTION_ORTHOGRAPHIC : PROJECTION_PERSPECTIVE;
    def->look.backface = view % 2 ? BACKFACE_HIDDEN : BACKFACE_VISIBLE;
    def->point_size = (float)(view % 6);
    def->anti_aliased = view % 19 == 0;
    def->section = (Section){{view % 9 == 4 ? 1 : 0, 0, 0}, 0.5};
    for (size_t i = set->scene->part_count - 2; i < set->scene->part_count; i++)
        set->scene->parts[i].hidden = view % 3 != 0;
}

static void assert_same(Set *set, const Photo *reference, int view, const char *change) {
    Photo photo = set_shoot(set);
    int differences = photo_count_differences(reference, &photo);
    photo_release(&photo);
    if (differences) fail_msg("view %d: %s changes %d pixels", view, change, differences);
}

static void every_instruction_set_equals_plain_c(void **state) {
    (void)state;
    Set set = crowded_set();
    for (int view = 0; view < VIEWS; view++) {
        choose_view(&set, view);
        set.simd = SIMD_SCALAR;
        Photo reference = set_shoot(&set);
        assert_true(photo_count_covered(&reference) > 200);
        for (set.simd = SIMD_SCALAR + 1; set.simd < SIMD_COUNT; set.simd++)
            if (cpu_supports(set.simd)) assert_same(&set, &reference, view, simd_names[set.simd]);
        photo_release(&reference);
    }
    set_destroy(&set);
}

static void every_thread_count_gives_the_same_picture(void **state) {
    (void)state;
    Set alone = crowded_set(), together = crowded_set();
    for (int view = 0; view < VIEWS / 2; view++) {
        choose_view(&alone, view);
        choose_view(&together, view);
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
    Set set = crowded_set();
    uint64_t all = 0, culled = 0;
    for (int view = 0; view < VIEWS; view++) {
        choose_view(&set, view);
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
    Set set = crowded_set();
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
#ifndef SWOOP_EMULATED // An emulator is there for its instruction set, and would spend minutes on the rest.
        cmocka_unit_test(every_thread_count_gives_the_same_picture),
        cmocka_unit_test(culling_saves_work_and_changes_nothing),
        cmocka_unit_test(a_cancelled_frame_fails_and_the_next_is_whole),
#endif
    };
    return run_with_every_engine(tests);
}
