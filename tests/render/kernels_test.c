// Each kernel by itself: from the same buffers, every instruction set must leave what plain C leaves. Whole
// pictures would show that something differs, but not where, and would miss what a later step covers up.
#define KERNEL_SIMD scalar
#define KERNEL_HEADER "render/simd/scalar.h"

#include "base/memory.h"
#include "render/composite/blend.h"
#include "render/composite/first_hits.h"
#include "render/composite/layers.h"
#include "render/composite/masks.h"
#include "render/composite/multisample.h"
#include "render/light/light.h"
#include "render/light/light_map.h"
#include "render/pipeline/output.h"
#include "render/raster/raster.h"
#include "render/ray/ray.h"

#include "render/shade/eye_dome.h"
#include "render/shade/shade.h"
#include "render/span/span.h"
#include "render/tile/peel.h"
#include "render/tile/planes.h"
#include "render/walk/walk.h"
#include "support/crowd.h"

// Makes `name` an array of the kernel's versions, indexed by Simd.
#if defined(__x86_64__)
#define VERSIONS(name)                                                                         \
    __typeof__(name##_scalar) name##_sse2, name##_avx2, name##_avx512;                         \
    static __typeof__(name##_scalar) *const name[SIMD_COUNT] = {[SIMD_SCALAR] = name##_scalar, \
                                                                [SIMD_SSE2] = name##_sse2,     \
                                                                [SIMD_AVX2] = name##_avx2,     \
                                                                [SIMD_AVX512] = name##_avx512}
#else
#define VERSIONS(name)                                           \
    __typeof__(name##_scalar) name##_neon;                       \
    static __typeof__(name##_scalar) *const name[SIMD_COUNT] = { \
        [SIMD_SCALAR] = name##_scalar, [SIMD_NEON] = name##_neon}
#endif

VERSIONS(peel_begin_first);
VERSIONS(peel_begin_next);
VERSIONS(walk_tile);
VERSIONS(raster_triangles);
VERSIONS(raster_multisampled);
VERSIONS(raster_list);
VERSIONS(masks_draw);
VERSIONS(multisample_group);
VERSIONS(multisample_resolve);
VERSIONS(shade_fragments);
VERSIONS(shade_list);
VERSIONS(blend_begin);
VERSIONS(blend_add);
VERSIONS(blend_resolve);
VERSIONS(raster_lines);
VERSIONS(raster_points);
VERSIONS(span_tile);
VERSIONS(ray_tile);
VERSIONS(light_ambient_rows);
VERSIONS(light_record_layer);
VERSIONS(light_blur_rows);
VERSIONS(light_apply);
VERSIONS(shade_tile);
VERSIONS(first_hits_add);
VERSIONS(layers_add);
VERSIONS(layers_finish);
VERSIONS(output_tile);
VERSIONS(eye_dome_rows);

enum { WIDTH = TILE_WIDTH - 3, HEIGHT = TILE_HEIGHT - 2, PIXELS = WIDTH * HEIGHT };
enum { MAP_PITCH = TILE_WIDTH + 2 * LIGHT_MARGIN, MAP_PIXELS = MAP_PITCH * (TILE_HEIGHT + 2 * LIGHT_MARGIN) };

// All that a kernel may write, for a picture of one tile.
typedef struct {
    Worker worker;
    struct {
        Pixel pixels[PIXELS];
        float depth[PIXELS], normals[3 * PIXELS];
        uint32_t part_ids[PIXELS];
    } picture;
    struct {
        float nearness[MAP_PIXELS], slopes[2][MAP_PIXELS], lifts[MAP_PIXELS];
        uint32_t normals[MAP_PIXELS], losses[MAP_PIXELS];
    } light;
    uint64_t result;
} Buffers;

typedef struct {
    Buffers *now, *before, *expected;
    Frame frame;
    LightMap map;
    int view;
} Bench;

typedef void Step(Bench *bench, Worker *worker, Simd simd);

// A vector that shows anything is worked on whole, so pixels that are empty or outside hold whatever came
// out.
static void forget_empty_pixels(Buffers *buffers) {
    Worker *worker = &buffers->worker;
    for (size_t place = 0; place < COUNT_OF(worker->tile.ids); place++)
        if (TILE_PLACE_Y(place % PLANE_STRIDE) >= HEIGHT) {
            worker->tile.ids[place] = ID_NOTHING;
            worker->tile.nearness[place] = NEARNESS_NONE;
        }
    for (int place = 0; place < TILE_PIXELS; place++)
        if (worker->tile.ids[place] == ID_NOTHING)
            worker->shader.ambient_share[place] = worker->shader.key_share[place] = 0;
    for (int i = 0; i < MAP_PIXELS; i++)
        if (buffers->light.nearness[i] == 0 || i % MAP_PITCH >= LIGHT_MARGIN + WIDTH)
            buffers->light.lifts[i] = 0;
}

static void compare(const Bench *bench, const char *kernel, Simd simd) {
#define PART(member) \
    { #member, offsetof(Buffers, member), sizeof bench->now->member }
    const struct {
        const char *name;
        size_t offset, size;
    } parts[] = {PART(worker.tile.nearness),
                 PART(worker.tile.ids),
                 PART(worker.tile.slot_count),
                 PART(worker.tile.peel.nearness),
                 PART(worker.shader.colours),
                 PART(worker.shader.ambient_share),
                 PART(worker.shader.key_share),
                 PART(worker.compositor.sums),

                 PART(worker.hits),
                 PART(picture),
                 PART(light),
                 PART(result)};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (memcmp((char *)bench->now + parts[i].offset, (char *)bench->expected + parts[i].offset,
                   parts[i].size) != 0)
            fail_msg("view %d: %s_%s gives another %s than plain C", bench->view, kernel, simd_names[simd],
                     parts[i].name);
}

// Which pixels stay whole depends on the width of a vector, and so does where their slopes are kept.
static void split_planes(Tile *tile, int lanes) {
    for (int place = TILE_PIXELS - 1; tile->plane_count > 1 && place >= 0; place--) {
        if (tile->is_split[place]) continue;
        memmove(tile->whole_slopes + 2 * place, tile->whole_slopes + 2 * (place / lanes), 2 * sizeof(float));
        planes_split(tile, (size_t)place);
    }
}

// Leaves the buffers as the plain kernel does, for the next step to start from.
static void check(Bench *bench, const char *kernel, Step *step) {
    const int lanes[SIMD_COUNT] = {[SIMD_SSE2] = 4, [SIMD_NEON] = 4, [SIMD_AVX2] = 8, [SIMD_AVX512] = 16};
    *bench->before = *bench->now;
    step(bench, &bench->now->worker, SIMD_SCALAR);
    split_planes(&bench->now->worker.tile, 1);
    forget_empty_pixels(bench->now);
    *bench->expected = *bench->now;
    for (Simd simd = SIMD_SCALAR + 1; simd < SIMD_COUNT; simd++) {
        if (!cpu_supports(simd)) continue;
        *bench->now = *bench->before;
        step(bench, &bench->now->worker, simd);
        split_planes(&bench->now->worker.tile, lanes[simd]);
        forget_empty_pixels(bench->now);
        compare(bench, kernel, simd);
    }
    *bench->now = *bench->expected;
}

#define STEP(name, ...)                                               \
    static void run_##name(Bench *bench, Worker *worker, Simd simd) { \
        Tile *tile = &worker->tile;                                   \
        (void)bench, (void)tile;                                      \
        __VA_ARGS__;                                                  \
    }
#define CHECK(name) check(bench, #name, run_##name)

static void note_cluster(Tile *tile, uint32_t rank, const Cluster *cluster, void *context) {
    if (cluster == tile->stand_in) cluster = tile->stood_for;
    uint64_t *hash = context;
    *hash = (*hash * 31 + rank) * 31 + (uintptr_t)cluster;
}

typedef struct {
    PrimitiveKind kind;
    void (*draw)(Tile *tile, uint32_t rank, const Cluster *cluster);
} Only;

static void draw_only(Tile *tile, uint32_t rank, const Cluster *cluster, void *context) {
    const Only *only = context;
    if (draw_list_at(tile->frame->draws, rank)->drawn_as == only->kind) only->draw(tile, rank, cluster);
}

// NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): check() takes only sets that the processor has
STEP(peel_begin_first, peel_begin_first[simd](tile))
STEP(peel_begin_next, peel_begin_next[simd](tile))
STEP(walk_tile, walk_tile[simd](tile, DRAW_ANY, note_cluster, &bench->now->result))
STEP(raster_triangles, walk_tile_scalar(tile, tile->frame->engine_passes, draw_only,
                                        &(Only){PRIMITIVE_TRIANGLES, raster_triangles[simd]}))
STEP(raster_lines, walk_tile_scalar(tile, tile->frame->engine_passes, draw_only,
                                    &(Only){PRIMITIVE_LINES, raster_lines[simd]}))
STEP(raster_points, walk_tile_scalar(tile, tile->frame->engine_passes, draw_only,
                                     &(Only){PRIMITIVE_POINTS, raster_points[simd]}))
STEP(span_tile, span_tile[simd](&worker->spans, tile))
STEP(ray_tile, ray_tile[simd](tile))
STEP(light_ambient_rows, light_ambient_rows[simd](&bench->map, &bench->frame, 0, HEIGHT))
STEP(light_record_layer, bench->now->result = light_record_layer[simd](&bench->map, &worker->shader, tile))
STEP(light_blur_rows, light_blur_rows[simd](&bench->map, &bench->frame.view, 2, 0, HEIGHT))
STEP(light_apply, light_apply[simd](&worker->shader, tile))
STEP(shade_tile,
     shade_tile[simd](&worker->shader, tile, pixel_from_colour(bench->frame.def->look.background)))
STEP(first_hits_add, first_hits_add[simd](&worker->hits, tile, worker->shader.colours))
STEP(layers_add,
     bench->now->result = layers_add[simd](&worker->compositor, tile, worker->shader.colours, true))
STEP(layers_finish,
     layers_finish[simd](&worker->compositor, 1, (Colour){0.2F, 0.4F, 0.9F, 0.8F}, worker->shader.colours))
STEP(output_tile, output_tile[simd](worker))
STEP(eye_dome_rows, eye_dome_rows[simd](&bench->frame, 0, HEIGHT))

STEP(raster_multisampled,
     walk_tile_scalar(tile, DRAW_OPAQUE, draw_only, &(Only){PRIMITIVE_TRIANGLES, raster_multisampled[simd]}))
STEP(masks_draw, masks_draw[simd](tile, &worker->shader, &worker->list, &worker->edges))

// The kernels of these two steps pass on lists whose order depends on the width of a vector, so each
// instruction set gets its own. What comes out at the end must be the same.
static void run_multisample(Bench *bench, Worker *worker, Simd simd) {
    multisample_group[simd](&worker->groups, &worker->tile, &worker->edges);
    shade_fragments[simd](&worker->shader, &worker->tile, &worker->edges);
    ShadedSamples samples = {&worker->groups, &worker->edges, worker->shader.fragment_colours};
    multisample_resolve[simd](&worker->compositor, &worker->tile, &samples, worker->shader.colours);
    memset(worker->compositor.sums, 0, sizeof worker->compositor.sums);
}

typedef struct {
    Worker *worker;
    Simd simd;
} Blending;

static void keep_list(void *context) {
    const Blending *blending = context;
    Worker *worker = blending->worker;
    shade_list[blending->simd](&worker->shader, &worker->tile, &worker->list);
    blend_add[blending->simd](&worker->blender, &worker->tile, &worker->list,
                              worker->shader.fragment_colours);
}

static void list_cluster(Tile *tile, uint32_t rank, const Cluster *cluster, void *context) {
    const Blending *blending = context;
    raster_list[blending->simd](tile, rank, cluster,
                                &(FragmentSink){&blending->worker->list, keep_list, context});
}

static void run_blend(Bench *bench, Worker *worker, Simd simd) {
    blend_begin[simd](&worker->blender);
    walk_tile_scalar(&worker->tile, DRAW_BLENDED, list_cluster, &(Blending){worker, simd});
    blend_resolve[simd](&worker->blender, &worker->tile, &worker->compositor);
    blender_release(&worker->blender);
    worker->blender = (Blender){0};
}

static void check_engine(Bench *bench) {
    const Frame *frame = &bench->frame;
    if (frame->engine == ENGINE_SPAN) {
        CHECK(span_tile);
    } else if (frame->engine == ENGINE_RAY) {
        CHECK(ray_tile);
    } else {
        if (frame->sampling == SAMPLING_MULTI)
            CHECK(raster_multisampled);
        else
            CHECK(raster_triangles);
        CHECK(walk_tile); // now that there is something to hide clusters
        CHECK(raster_lines);
        CHECK(raster_points);
    }
    if (!frame->peels) CHECK(masks_draw);
}

static void check_light(Bench *bench) {
    Buffers *now = bench->now;
    CHECK(light_record_layer);
    CHECK(light_ambient_rows);
    Random random = {1};
    for (size_t i = 0; i < MAP_PIXELS; i++)
        if (now->light.nearness[i] > 0) now->light.losses[i] = random_next(&random) & 0x7fff7fff;
    CHECK(light_blur_rows);
    bench->frame.light_map = &bench->map;
}

static void check_tile(Bench *bench) {
    Worker *worker = &bench->now->worker;
    tile_init(&worker->tile);
    tile_place(&worker->tile, &bench->frame, 0, 0);
    bool multisampled = bench->frame.sampling == SAMPLING_MULTI;
    tile_aim(&worker->tile, multisampled ? 0 : bench->view % SAMPLE_COUNT, multisampled ? SAMPLE_COUNT : 1);
    first_hits_clear_scalar(&worker->hits);
    CHECK(peel_begin_first);
    memset(worker->tile.is_split, 0, sizeof worker->tile.is_split);
    check_engine(bench);
    assert_true(worker->tile.slot_count > 1);
    if (bench->view % 4 == 0) {
        check_light(bench);
        CHECK(light_apply);
    }
    CHECK(shade_tile);
    CHECK(first_hits_add);
    bench->frame.light_map = NULL;
    if (multisampled) CHECK(multisample);
    if (!bench->frame.peels) CHECK(blend);
    shade_tile_scalar(&worker->shader, &worker->tile, 0);
    CHECK(layers_add);
    if (bench->now->result) {
        CHECK(peel_begin_next);
        check_engine(bench);
    }
    CHECK(layers_finish);
    worker->shows_anything = true;
    CHECK(output_tile);
    CHECK(eye_dome_rows);
}

static void check_view(Bench *bench, Set *set) {
    Buffers *now = bench->now;
    memset(now, 0, sizeof *now);
    bench->map = (LightMap){now->light.nearness,       {now->light.slopes[0], now->light.slopes[1]},
                            now->light.normals,        now->light.losses,
                            .lifts = now->light.lifts, .pitch = MAP_PITCH};
    Picture picture = {WIDTH,
                       HEIGHT,
                       now->picture.pixels,
                       .depth = now->picture.depth,
                       .part_ids = now->picture.part_ids,
                       .normals = now->picture.normals};
    const Snapshot *snapshot = set_snapshot(set, NULL);
    DrawList draws = {0};

    Ramp ramps[RAMP_COUNT];
    for (RampKind kind = 0; kind < RAMP_COUNT; kind++) ramp_init(&ramps[kind], kind, 0, 1);
    Frame *frame = &bench->frame;
    *frame = frame_create(snapshot, &set->def, &draws, picture);
    frame->ramps = ramps;
    assert_true(draw_list_prepare(&draws, snapshot, &set->def, &frame->view, NULL));
    draw_list_sort(&draws, snapshot->instance_count);
    assert_true(draw_list_assign_tiles(&draws, &frame->view, NULL));
    frame_plan(frame);
    check_tile(bench);
    draw_list_release(&draws);
}

static void each_kernel_equals_plain_c(void **state) {
    (void)state;
    Set set = crowd_create(WIDTH, HEIGHT);
    Buffers *buffers = memory_aligned(3, sizeof *buffers);
    Bench bench = {buffers, buffers + 1, buffers + 2};
    // All shadings and styles with the rasterizer. Only visibility differs in the other engines.
    Engine engine = set.def.look.engine;
    for (bench.view = 0; bench.view < (engine == ENGINE_RASTER ? 2 * SHADING_COUNT : 5); bench.view++) {
        crowd_choose_view(&set, bench.view);
        if (engine == ENGINE_RAY && bench.view == 2) set.def.look.projection = PROJECTION_ANGULAR;
        check_view(&bench, &set);
    }
    free(buffers);
    set_destroy(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_kernel_equals_plain_c)};
    return run_with_every_engine(tests);
}
