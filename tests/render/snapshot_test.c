// Snapshots stay as they were taken, and a prepared scene changes without rebuilding what it keeps.
#include "base/memory.h"
#include "base/thread.h"
#include "geometry/prepared/shared.h"
#include "scene/wave.h"
#include "support/set.h"

#include <limits.h>
#include <malloc.h>
#include <string.h>

enum { WIDTH = 128, HEIGHT = 80, PIXELS = WIDTH * HEIGHT };

typedef struct {
    Pixel pixels[PIXELS];
    float depth[PIXELS];
} Image;

// The ways to draw that use clusters, detail levels and rays.
typedef enum { WAY_RASTER, WAY_DETAIL, WAY_RAYS, WAY_COUNT } Way;

static bool try_draw(Renderer *renderer, const Snapshot *snapshot, Way way, Image *image) {
    FrameDef def = {.camera = {{50, 90, 70}, {50, 30, -50}, {0, 1, 0}, 50},
                    .look = look_default(),
                    .auto_detail = way == WAY_DETAIL};
    def.look.engine = way == WAY_RAYS ? ENGINE_RAY : ENGINE_RASTER;
    Picture picture = {.width = WIDTH, .height = HEIGHT, .pixels = image->pixels, .depth = image->depth};
    Error error;
    return renderer_draw(renderer, snapshot, &def, &picture, NULL, &error);
}

static Renderer *new_renderer(void) { return renderer_create(NULL, SIMD_AUTO, &(Error){0}); }

static Image draw(const Snapshot *snapshot, Way way) {
    Image image = {0};
    Renderer *renderer = new_renderer();
    assert_true(try_draw(renderer, snapshot, way, &image));
    renderer_destroy(renderer);
    return image;
}

static bool same(const Image *a, const Image *b) {
    for (int i = 0; i < PIXELS; i++)
        if (a->pixels[i] != b->pixels[i] || a->depth[i] != b->depth[i]) return false;
    return true;
}

static bool shows(const Snapshot *snapshot, Way way, const Image *expected) {
    Image image = draw(snapshot, way);
    return same(&image, expected);
}

static Scene *wave(void) {
    Scene *scene = scene_create();
    assert_true(wave_build(scene, 30, NULL, &(Error){0}));
    return scene;
}

// Above the wave, with a texture of one colour, and fine enough for detail levels.
static Scene *ball(double x, Pixel colour) {
    Set set = set_create(WIDTH, HEIGHT);
    Material material = material_default();
    material.maps[MAP_BASE].texture = set_add_texture(&set, (TextureDef){&colour, .width = 1, .height = 1});
    set_add(&set, shape_ball((Vec3){x, 50, -40}, 14, 60), material);
    return set.scene;
}

static PreparedScene *prepare(Scene *scene) {
    PreparedScene *prepared =
        prepared_scene_create(scene, &(PrepareDef){.release_sources = true}, &(Error){0});
    assert_non_null(prepared);
    return prepared;
}

static ModelId add(PreparedScene *prepared, Scene *scene) {
    Error error;
    PreparedModel *model = prepared_model_create(scene, &(PrepareDef){.release_sources = true}, &error);
    assert_non_null(model);
    ModelId id = prepared_scene_add(prepared, model, &error);
    assert_int_not_equal(id, 0);
    return id;
}

static Scene *merged(Scene *first, Scene *second) {
    assert_true(scene_merge(first, second, &(Error){0}));
    return first;
}

static const Snapshot *take(PreparedScene *prepared, double seconds) {
    scene_pose(prepared->scene, 0, seconds, NULL);
    const Snapshot *snapshot = prepared_scene_snapshot(prepared, NULL, &(Error){0});
    assert_non_null(snapshot);
    return snapshot;
}

static const Snapshot *take_with_detail(PreparedScene *prepared, double seconds) {
    const Snapshot *snapshot = take(prepared, seconds);
    assert_true(snapshot_build_detail(snapshot, NULL, NULL, &(Error){0}));
    snapshot_release(snapshot);
    return take(prepared, seconds);
}

static const Pixel red = 0xFFFF0000, green = 0xFF00FF00;

static void a_snapshot_outlasts_every_change_and_its_scene(void **state) {
    (void)state;
    PreparedScene *prepared = prepare(wave());
    ModelId first_ball = add(prepared, ball(30, red));
    const Snapshot *kept = take(prepared, 0.1);
    Image before[WAY_COUNT];
    for (Way way = 0; way < WAY_COUNT; way++) before[way] = draw(kept, way);

    Image last = before[WAY_RAYS];
    for (int change = 0; change < 7; change++) {
        if (change == 2) add(prepared, ball(70, green));
        if (change == 3) {
            prepared->scene->parts[0].hidden = true;
            prepared->scene->revision++;
        }
        Affine shift = affine_translation((Vec3){9, 0, 0});
        if (change == 4) assert_true(prepared_scene_place(prepared, first_ball, &shift));
        if (change == 5) assert_true(prepared_scene_remove(prepared, first_ball));
        if (change == 6) assert_true(prepared_scene_remove(prepared, first_ball + 1));
        const Snapshot *now = take_with_detail(prepared, change == 0 ? 0.4 : 0.7);
        Image image = draw(now, WAY_RAYS);
        assert_false(same(&image, &last));
        last = image;
        snapshot_release(now);
        for (Way way = 0; way < WAY_COUNT; way++) assert_true(shows(kept, way, &before[way]));
    }
    prepared_scene_destroy(prepared);
    for (Way way = 0; way < WAY_COUNT; way++) assert_true(shows(kept, way, &before[way]));
    snapshot_release(kept);
}

static void an_unchanged_scene_gives_the_same_snapshot_until_detail_arrives(void **state) {
    (void)state;
    PreparedScene *prepared = prepare(merged(wave(), ball(30, red)));
    const Snapshot *first = take(prepared, 0.2), *second = take(prepared, 0.2);
    assert_ptr_equal(first, second);
    const Snapshot *detailed = take_with_detail(prepared, 0.2);
    assert_null(first->meshes[1].detail);
    assert_non_null(detailed->meshes[1].detail);
    assert_ptr_equal(first->meshes[0].clusters, detailed->meshes[0].clusters); // the pose is not refitted
    Image coarse = draw(detailed, WAY_DETAIL);
    assert_false(shows(first, WAY_DETAIL, &coarse));
    snapshot_release(first);
    snapshot_release(second);
    snapshot_release(detailed);
    prepared_scene_destroy(prepared);
}

static int buffer_count(const PreparedScene *prepared) {
    int count = 0;
    for (const MeshBuffer *buffer = &prepared->models[0].model->meshes->first; buffer; buffer = buffer->next)
        count++;
    return count;
}

static void a_mesh_that_deforms_gets_a_second_buffer_only_when_frames_overlap(void **state) {
    (void)state;
    PreparedScene *prepared = prepare(wave());
    for (int frame = 0; frame < 4; frame++) snapshot_release(take(prepared, 0.1 * frame));
    assert_int_equal(buffer_count(prepared), 1);

    // One renderer follows the buffers as they take turns.
    Renderer *renderer = new_renderer();
    const Snapshot *held = take(prepared, 0);
    for (int frame = 1; frame < 6; frame++) {
        const Snapshot *next = take(prepared, 0.1 * frame);
        snapshot_release(held);
        held = next;
        PreparedScene *fresh = prepare(wave());
        const Snapshot *expected = take(fresh, 0.1 * frame);
        for (Way way = 0; way < WAY_COUNT; way++) {
            Image image = {0};
            assert_true(try_draw(renderer, held, way, &image));
            assert_true(shows(expected, way, &image));
        }
        snapshot_release(expected);
        prepared_scene_destroy(fresh);
    }
    assert_int_equal(buffer_count(prepared), 2);
    renderer_destroy(renderer);
    snapshot_release(held);
    prepared_scene_destroy(prepared);
}

typedef struct {
    const Snapshot *snapshot;
    const Image *expected; // for each way
    int matches;
} Drawer;

static void draw_in_every_way(void *context) {
    Drawer *drawer = context;
    Renderer *renderer = new_renderer();
    Image *image = malloc(sizeof *image);
    for (int i = 0; i < 3 * WAY_COUNT; i++) {
        Way way = (WAY_RAYS + i) % WAY_COUNT;
        drawer->matches +=
            try_draw(renderer, drawer->snapshot, way, image) && same(image, &drawer->expected[way]);
    }
    free(image);
    renderer_destroy(renderer);
    snapshot_release(drawer->snapshot);
}

static void threads_draw_one_snapshot_while_the_scene_moves_on(void **state) {
    (void)state;
    PreparedScene *prepared = prepare(merged(wave(), ball(30, red)));
    const Snapshot *snapshot = take(prepared, 0.3);
    Image expected[WAY_COUNT];
    for (Way way = 0; way < WAY_COUNT; way++) expected[way] = draw(snapshot, way);
    snapshot_release(snapshot);
    prepared_scene_destroy(prepared);

    // Anew, so that the threads also race to build the rays.
    prepared = prepare(merged(wave(), ball(30, red)));
    Drawer drawers[3];
    Thread *threads[COUNT_OF(drawers)];
    for (size_t i = 0; i < COUNT_OF(drawers); i++) {
        drawers[i] = (Drawer){take(prepared, 0.3), expected, 0};
        threads[i] = thread_start(draw_in_every_way, &drawers[i]);
    }
    for (int frame = 0; frame < 5; frame++) {
        snapshot = take_with_detail(prepared, frame);
        draw(snapshot, WAY_RAYS);
        snapshot_release(snapshot);
    }
    prepared_scene_destroy(prepared);
    for (size_t i = 0; i < COUNT_OF(drawers); i++) thread_join(threads[i]);
    for (size_t i = 0; i < COUNT_OF(drawers); i++) assert_int_equal(drawers[i].matches, 3 * WAY_COUNT);
}

// `renderer` has drawn the scene's earlier states. Takes over `fresh`.
static void assert_looks_like(PreparedScene *prepared, Renderer *renderer, Scene *fresh) {
    PreparedScene *reference = prepare(fresh);
    const Snapshot *expected = take_with_detail(reference, 0.3), *actual = take_with_detail(prepared, 0.3);
    for (Way way = 0; way < WAY_COUNT; way++) {
        Image image = {0};
        assert_true(try_draw(renderer, actual, way, &image));
        assert_true(shows(expected, way, &image));
    }
    snapshot_release(expected);
    snapshot_release(actual);
    prepared_scene_destroy(reference);
}

static void models_come_move_hide_and_go_without_rebuilding_the_rest(void **state) {
    (void)state;
    Renderer *renderer = new_renderer();
    PreparedScene *prepared = prepare(ball(30, red));
    ModelId stays = add(prepared, ball(70, green));
    assert_looks_like(prepared, renderer, merged(ball(30, red), ball(70, green)));
    // Holding this keeps a rebuilt mesh from getting the old addresses.
    const Snapshot *first = take(prepared, 0);
    const SnapshotMesh built = first->meshes[1];
    const Cluster *clusters = built.clusters->full.clusters;
    assert_true(built.detail);

    ModelId sea = add(prepared, wave());
    assert_looks_like(prepared, renderer, merged(merged(ball(30, red), ball(70, green)), wave()));
    assert_true(prepared_scene_hide(prepared, 1, true));
    assert_looks_like(prepared, renderer, merged(ball(70, green), wave()));
    assert_true(prepared_scene_remove(prepared, 1));
    assert_false(prepared_scene_remove(prepared, 1) || prepared_scene_hide(prepared, 1, false));
    assert_looks_like(prepared, renderer, merged(ball(70, green), wave()));

    Affine shift = affine_translation((Vec3){-16, 4, 8});
    assert_true(prepared_scene_place(prepared, stays, &shift) && prepared_scene_place(prepared, sea, &shift));
    Scene *shifted = merged(ball(70, green), wave());
    shifted->instances[0].transform = shifted->instances[1].transform = shift;
    assert_looks_like(prepared, renderer, shifted);

    // It finds nothing to begin.
    const Snapshot *last = take(prepared, 0.3);
    Progress progress = {0};
    assert_true(snapshot_build_detail(last, NULL, &progress, &(Error){0}));
    assert_null(progress.step);
    assert_ptr_equal(last->meshes[0].clusters->full.clusters, clusters);
    assert_ptr_equal(last->meshes[0].detail, built.detail);
    snapshot_release(first);
    snapshot_release(last);

    assert_true(prepared_scene_remove(prepared, stays) && prepared_scene_remove(prepared, sea));
    assert_true(bounds_is_empty(prepared->bounds));
    assert_looks_like(prepared, renderer, scene_create());
    add(prepared, ball(30, red));
    assert_looks_like(prepared, renderer, ball(30, red));
    renderer_destroy(renderer);
    prepared_scene_destroy(prepared);
}

static size_t allocated_bytes(void) {
    struct mallinfo2 info = mallinfo2();
    return info.uordblks + info.hblkhd;
}

static void a_removed_model_is_freed_when_the_last_snapshot_lets_go(void **state) {
    (void)state;
    PreparedScene *prepared = prepare(wave());
    ModelId id = add(prepared, ball(30, red));
    PreparedModel *model = prepared->models[1].model;
    const Snapshot *snapshots[] = {take(prepared, 0), take(prepared, 1)};
    assert_true(prepared_scene_remove(prepared, id));
    snapshot_release(snapshots[0]);
    assert_int_equal(model->references, 1);
    size_t before = allocated_bytes(), triangles = model->meshes->primitive_count;
    snapshot_release(snapshots[1]);
    // A sanitizer has an allocator of its own, and reports leaks itself.
    if (!SWOOP_SANITIZED) assert_true(allocated_bytes() + 10 * triangles < before);
    prepared_scene_destroy(prepared);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_snapshot_outlasts_every_change_and_its_scene),
        cmocka_unit_test(an_unchanged_scene_gives_the_same_snapshot_until_detail_arrives),
        cmocka_unit_test(a_mesh_that_deforms_gets_a_second_buffer_only_when_frames_overlap),
        cmocka_unit_test(threads_draw_one_snapshot_while_the_scene_moves_on),
        cmocka_unit_test(models_come_move_hide_and_go_without_rebuilding_the_rest),
        cmocka_unit_test(a_removed_model_is_freed_when_the_last_snapshot_lets_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
