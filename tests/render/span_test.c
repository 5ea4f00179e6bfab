// The span buffer: each way in which spans overlap, and whole pictures against the rasterizer's.
#include "render/span/scanline.h"
#include "support/set.h"

#include <stdio.h>
#include <string.h>

static bool is_nearer(const void *context, int x, const Span *span, const Span *old) {
    return span_nearness(span, x) > span_nearness(old, x);
}
static const Referee by_nearness = {1e-5F, is_nearer};

static void insert(Scanline *line, char name, int left, int right, float first, float last) {
    Span span = span_between(left, right, first, last, name);
    scanline_insert(line, &span, left, right, &by_nearness);
}

// The spans that show something, as in "a10-20 b20-30".
static void assert_spans(const Scanline *line, const char *expected) {
    char text[2048] = "";
    for (int x = 0; x < SCANLINE_PIXELS; x = scanline_end(line, x)) {
        size_t length = strlen(text);
        if (line->spans[x].id)
            snprintf(text + length, sizeof text - length, "%s%c%d-%d", length ? " " : "", line->spans[x].id,
                     x, scanline_end(line, x));
    }
    assert_string_equal(text, expected);
}

static void each_kind_of_overlap_keeps_only_what_is_visible(void **state) {
    (void)state;
    static const struct {
        int left, right;
        const char *in_front, *behind;
    } overlaps[] = {
        {10, 30, "b10-30 a40-80", "b10-30 a40-80"},
        {10, 40, "b10-40 a40-80", "b10-40 a40-80"},
        {10, 50, "b10-50 a50-80", "b10-40 a40-80"},
        {10, 80, "b10-80", "b10-40 a40-80"},
        {0, 128, "b0-128", "b0-40 a40-80 b80-128"},
        {40, 50, "b40-50 a50-80", "a40-80"},
        {40, 80, "b40-80", "a40-80"},
        {40, 90, "b40-90", "a40-80 b80-90"},
        {63, 65, "a40-63 b63-65 a65-80", "a40-80"},
        {70, 80, "a40-70 b70-80", "a40-80"},
        {79, 90, "a40-79 b79-90", "a40-80 b80-90"},
        {80, 90, "a40-80 b80-90", "a40-80 b80-90"},
        {127, 128, "a40-80 b127-128", "a40-80 b127-128"},
    };
    for (size_t i = 0; i < 2 * sizeof overlaps / sizeof *overlaps; i++) {
        Scanline line;
        scanline_clear(&line);
        insert(&line, 'a', 40, 80, 2, 2);
        float nearness = i % 2 ? 1 : 3;
        insert(&line, 'b', overlaps[i / 2].left, overlaps[i / 2].right, nearness, nearness);
        assert_spans(&line, i % 2 ? overlaps[i / 2].behind : overlaps[i / 2].in_front);
    }
}

static void surfaces_that_cross_are_both_cut_there(void **state) {
    (void)state;
    Scanline line;
    scanline_clear(&line);
    insert(&line, 'a', 0, 101, 100, 200);
    insert(&line, 'b', 0, 101, 201, 101);
    assert_spans(&line, "b0-51 a51-101");
    insert(&line, 'c', 0, 101, 170.5F, 170.5F);
    assert_spans(&line, "b0-31 c31-71 a71-101");
    assert_near(span_nearness(&line.spans[71], 71), 171, 0);
}

static void of_coplanar_spans_the_first_stays_whole(void **state) {
    (void)state;
    Scanline line;
    scanline_clear(&line);
    insert(&line, 'a', 20, 61, 30, 50);
    insert(&line, 'b', 0, 101, 20, 70);
    assert_spans(&line, "b0-20 a20-61 b61-101");
    insert(&line, 'c', 0, 101, 20, 70);
    assert_spans(&line, "b0-20 a20-61 b61-101");
}

static void a_span_in_front_replaces_a_busy_line(void **state) {
    (void)state;
    Scanline line;
    scanline_clear(&line);
    for (int x = 0; x < SCANLINE_PIXELS; x++) insert(&line, 'a', x, x + 1, 1, 1);
    insert(&line, 'b', 1, 127, 2, 3);
    assert_spans(&line, "a0-1 b1-127 a127-128");
}

static void every_pixel_gets_what_a_depth_buffer_would_give(void **state) {
    (void)state;
    Random random = {1};
    for (int round = 0; round < 300; round++) {
        Scanline line;
        scanline_clear(&line);
        float nearest[SCANLINE_PIXELS] = {0};
        int32_t ids[SCANLINE_PIXELS] = {0};
        // From spans at any slope to ones that differ only by rounding.
        double spread = pow(10, -(round % 9));
        for (int32_t id = 1; id <= 60; id++) {
            int left = (int)(random_next(&random) % SCANLINE_PIXELS);
            int right = left + 1 + (int)(random_next(&random) % (SCANLINE_PIXELS - left));
            Span span =
                span_between(left, right, (float)(1 + left / 99.0 + random_between(&random, 0, spread)),
                             (float)(1 + (right - 1) / 99.0 + random_between(&random, 0, spread)), id);
            scanline_insert(&line, &span, left, right, &by_nearness);
            for (int x = left; x < right; x++)
                if (span_nearness(&span, x) > nearest[x]) nearest[x] = span_nearness(&span, x), ids[x] = id;
        }
        for (int x = 0; x < SCANLINE_PIXELS; x++)
            assert_int_equal(line.spans[scanline_start(&line, x)].id, ids[x]);
    }
}

static void soups_look_as_the_rasterizer_draws_them(void **state) {
    (void)state;
    Random random = {2};
    for (int round = 0; round < 24; round++) {
        Set set = set_create(277, 150);
        set.def.camera.position.z = round % 3 ? 10 : 2;
        set.def.look.projection = round % 5 == 4 ? PROJECTION_ORTHOGRAPHIC : PROJECTION_PERSPECTIVE;
        set.def.look.backface = round % 2 ? BACKFACE_HIDDEN : BACKFACE_VISIBLE;
        set_add(&set,
                shape_soup(PRIMITIVE_TRIANGLES, 8000 / (1 + round * round), 3, 0.1 + round / 3.0, &random),
                material_default());
        set_add(&set, shape_soup(PRIMITIVE_LINES, 40, 4, 5, &random), material_default());
        set_add(&set, shape_soup(PRIMITIVE_POINTS, 300, 4, 0, &random), material_default());
        set.def.point_size = (float)(1 + round % 4);
        Photo raster = set_shoot(&set);
        set.def.look.engine = ENGINE_SPAN;
        Photo span = set_shoot(&set);
        int recoloured = 0;
        for (int i = 0; i < set.width * set.height; i++) {
            assert_near(span.depth[i], raster.depth[i], isfinite(raster.depth[i]) ? 1e-3 : 0);
            recoloured += span.pixels[i] != raster.pixels[i];
        }
        assert_true(photo_count_covered(&span) > 500);
        // Only where two surfaces cross within a rounding of a pixel's centre.
        assert_in_range(recoloured, 0, 3);
        photo_release(&raster);
        photo_release(&span);
        set_destroy(&set);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_overlap_keeps_only_what_is_visible),
        cmocka_unit_test(surfaces_that_cross_are_both_cut_there),
        cmocka_unit_test(of_coplanar_spans_the_first_stays_whole),
        cmocka_unit_test(a_span_in_front_replaces_a_busy_line),
        cmocka_unit_test(every_pixel_gets_what_a_depth_buffer_would_give),
        cmocka_unit_test(soups_look_as_the_rasterizer_draws_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
