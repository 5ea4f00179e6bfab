// Clouds, terrain and drapes in pages: a picture depends on neither the budget nor the cache.
#include "base/memory.h"
#include "geometry/census.h"
#include "geometry/measure.h"
#include "geometry/pages/pager.h"
#include "support/files.h"
#include "support/models.h"
#include "support/program.h"
#include "support/session.h"
#include "support/test.h"

#include <math.h>
#include <stdlib.h>
#include <tiffio.h>

enum { SIDE = 400, POINTS = SIDE * SIDE, BLOCK = 20000, WHOLE = 1 << 30 };

static float height_at(int column, int row) { return (float)(20 * sin(column * 0.03) * cos(row * 0.02)); }

// Point i lies at a whole x and y. A stride that is coprime with their count shuffles them.
static const char *write_cloud(const char *name, size_t stride, float lift) {
    Bytes file = {0};
    bytes_print(
        &file,
        "ply\nformat binary_little_endian 1.0\nelement vertex %d\nproperty float x\nproperty float y\n"
        "property float z\nproperty uchar classification\nend_header\n",
        POINTS);
    for (size_t i = 0; i < POINTS; i++) {
        int column = (int)(i * stride % POINTS % SIDE), row = (int)(i * stride % POINTS / SIDE);
        BYTES_ADD(&file, float, (float)column, (float)row, height_at(column, row) + lift);
        BYTES_ADD(&file, uint8_t, column % 4 ? 2 : 6);
    }
    const char *path = scratch_write(name, file.data, file.size);
    free(file.data);
    return path;
}

static const char *write_grid(const char *name, int left, int columns, int rows) {
    Bytes file = {0};
    bytes_print(&file, "ncols %d\nnrows %d\nxllcorner %d\nyllcorner 5000\ncellsize 1\nNODATA_value -9999\n",
                columns, rows, 1000 + left);
    for (int row = 0; row < rows; row++)
        for (int column = left; column < left + columns; column++)
            bytes_print(&file, "%g%c", abs(column - 70) + abs(row - 90) < 9 ? -9999 : height_at(column, row),
                        column + 1 < left + columns ? ' ' : '\n');
    const char *path = scratch_write(name, file.data, file.size);
    free(file.data);
    return path;
}

static void assert_same(Session *a, Session *b) {
    assert_true(session_coverage(a) > 0.01);
    assert_memory_equal(a->pixels, b->pixels, sizeof a->pixels);
    assert_memory_equal(a->depth, b->depth, sizeof a->depth);
    session_close(b);
}

static bool is_paged(const Session *session) { return session->prepared->scene->meshes->paged; }

static void the_budget_and_the_cache_change_no_pixel(void **state) {
    (void)state;
    const char *paths[] = {write_cloud("rows.ply", 1, 0), write_cloud("shuffled.ply", 61003, 0),
                           write_grid("grid.asc", 0, 300, 200)};
    static const char *const looks[] = {"--detail=full",
                                        "--detail=auto",
                                        "--engine=span",
                                        "--engine=ray",
                                        "--shadows --style=points",
                                        "--section=1,0,0,1100 --filter=z=0.."};
    for (size_t file = 0; file < COUNT_OF(paths); file++)
        for (size_t i = 0; i < COUNT_OF(looks); i++) {
            Session *roomy = session_open(BLOCK, "%s %s --up=+Z --no-cache", paths[file], looks[i]);
            assert_true(is_paged(roomy));
            assert_same(roomy, session_open(BLOCK, "%s %s --up=+Z --memory=1 --%s", paths[file], looks[i],
                                            i % 2 ? "no-cache" : "quiet"));
            session_close(roomy);
        }
}

static void pages_hold_every_point_and_a_pick_is_of_a_real_one(void **state) {
    (void)state;
    for (size_t stride = 1; stride <= 61003; stride += 61002) {
        const char *path = write_cloud("cloud.ply", stride, 0),
                   *flags = "--up=+Z --no-cache --point-size=2 --filter=classification=6";
        Session *whole = session_open(WHOLE, "%s %s", path, flags),
                *paged = session_open(BLOCK, "%s %s --memory=1", path, flags);
        assert_false(is_paged(whole));
        paged->request.frame.camera = whole->request.frame.camera;
        session_draw(paged);
        assert_near(session_difference(whole, paged, 8), 0, 0.01);
        paged->request.frame.auto_detail = true;
        Pick pick;
        Error error;
        const Snapshot *snapshot = viewport_pose(paged->viewport, paged->prepared, &paged->request, &error);
        assert_int_equal(viewport_pick(paged->viewport, snapshot, &paged->request, 100, 60, &pick, &error),
                         PICKED_SURFACE);
        snapshot_release(snapshot);
        assert_near(remainder(pick.position.x, 4), 0, 0);
        assert_near(pick.position.z, height_at((int)pick.position.x, (int)pick.position.y), 1e-5);

        Census census;
        assert_true(census_take(paged->prepared->scene, &census, &error));
        assert_int_equal(census.classes[6], POINTS / 4);
        assert_int_equal(census.classes[2], POINTS / 4 * 3);
        assert_near(census.density, 1, 0.02);
        session_close(whole);
        session_close(paged);
    }
}

static Session *open_cached(const char *path, const char *more) {
    return session_open(BLOCK, "%s --up=+Z --memory=1 --cache-dir=%s %s", path, scratch_path("cache"), more);
}

static void a_cache_is_used_and_whatever_is_wrong_with_it_is_mended(void **state) {
    (void)state;
    static const char *const harms[] = {
        "truncate -s -1 cache/*.pages",
        "printf 'x%0999d' 0 | dd of=$(echo cache/*.pages) bs=1 seek=5000 conv=notrunc 2>/dev/null",
        "for file in cache/*.pages; do echo foreign > $file; done",
        "for file in cache/*.pages; do mv $file ${file%.pages}.part-killed; done",
    };
    const char *paths[] = {write_cloud("cloud.ply", 1, 0), write_grid("grid.asc", 0, 300, 200)};
    for (size_t file = 0; file < COUNT_OF(paths); file++) {
        must_run("rm -rf cache");
        Session *first = open_cached(paths[file], "--quiet");
        must_run("ls -i cache > before");
        assert_same(first, open_cached(paths[file], "--quiet"));
        must_run("ls -i cache | cmp - before");
        for (size_t i = 0; i < COUNT_OF(harms); i++) {
            must_run("%s; touch -d yesterday cache/*", harms[i]);
            assert_same(first, open_cached(paths[file], "--quiet"));
            must_run("test $(ls cache | wc -l) = 1 && test -s cache/*.pages");
        }
        // Another swoop drops it while this one is open.
        Session *open = open_cached(paths[file], "--quiet");
        must_run("truncate -s 0 cache/*.pages");
        pager_drop_all(paged_mesh(open->prepared->scene->meshes->paged)->trees[0]->pager);
        session_draw(open);
        assert_same(first, open);
        session_close(first);
    }
}

static void a_changed_source_is_read_again_and_the_oldest_entry_goes(void **state) {
    (void)state;
    must_run("rm -rf cache; mkdir cache; echo mine > cache/notes.txt");
    Session *low = open_cached(write_cloud("cloud.ply", 1, 0), "--cache-size=2");
    must_run("touch -d yesterday cache/*; ls cache/*.pages > old");
    Session *high = open_cached(write_cloud("cloud.ply", 1, 100), "--cache-size=2");
    assert_near(high->prepared->bounds.max.z - low->prepared->bounds.max.z, 100, 1e-3);
    assert_int_equal(high->prepared->scene->warning_count, 0);
    must_run("test ! -e $(cat old) && test -s cache/*.pages && test -s cache/notes.txt");
    session_close(low);
    session_close(high);
}

static void a_cache_that_is_full_or_cannot_be_written_gives_a_warning_and_the_same_picture(void **state) {
    (void)state;
    must_run("rm -rf cache");
    const char *path = write_cloud("cloud.ply", 1, 0);
    Session *plain = session_open(BLOCK, "%s --up=+Z --no-cache", path),
            *full = open_cached(path, "--cache-size=0.1");
    assert_warning(full->prepared->scene, "larger than --cache-size");
    assert_same(plain, full);
    must_run("rmdir cache; touch cache");
    Session *blocked = open_cached(path, "--quiet");
    assert_warning(blocked->prepared->scene, "cannot keep it");
    assert_same(plain, blocked);
    session_close(plain);
    must_run("rm cache");
}

static void two_programs_may_build_one_entry_at_once(void **state) {
    (void)state;
    write_grid("wide.asc", 0, 1100, 1000);
    must_run(
        "draw() { swoop wide.asc --resolution 64,64 --detail auto --memory 8 \"$@\"; }; draw --no-cache -o "
        "plain.png && "
        "{ draw --cache-dir both -o a.png & draw --cache-dir both -o b.png; wait; } && draw --cache-dir both "
        "-o c.png && "
        "cmp plain.png a.png && cmp plain.png b.png && cmp plain.png c.png && test $(ls both | wc -l) = 1");
}

static void terrain_in_pages_is_the_same_surface(void **state) {
    (void)state;
    const char *west = write_grid("west.asc", 0, 130, 150), *east = write_grid("east.asc", 130, 101, 150);
    const char *flags = "--no-cache --camera-position=1100,4900,150 --camera-focal-point=1110,5070,0";
    Session *whole = session_open(WHOLE, "%s %s %s", west, east, flags),
            *paged = session_open(100, "%s %s %s", west, east, flags);
    assert_true(is_paged(paged) && session_coverage(paged) > 0.3);
    assert_near(session_difference(whole, paged, 3), 0, 0.005);
    session_close(whole);
    session_close(paged);
}

static void a_drape_in_pages_is_as_sharp_as_one_texture(void **state) {
    (void)state;
    enum { WIDTH = 2100, HEIGHT = 1300 };
    Pixel *pixels = malloc(sizeof(Pixel) * WIDTH * HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        pixels[i] = pixel_from_bytes((uint8_t)(i % WIDTH / 9), (uint8_t)(i / WIDTH / 6),
                                     (i % WIDTH / 4 + i / WIDTH / 4) % 2 ? 255 : 0, 255);
    const char *drape = scratch_png("drape.png", pixels, WIDTH, HEIGHT),
               *grid = write_grid("coarse.asc", 0, 60, 40);
    free(pixels);
    static const char *const views[] = {"--view=top",
                                        "--camera-position=1029,5018,28 --camera-focal-point=1030,5020,14",
                                        "--camera-position=1058,5001,26 --camera-focal-point=1059,5002,13"};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        Session *whole = session_open(WHOLE, "%s --drape=%s --shading=unlit %s", grid, drape, views[i]);
        Session *paged =
            session_open(BLOCK, "%s --drape=%s --shading=unlit %s --no-cache", grid, drape, views[i]);
        assert_true(is_paged(paged) && !is_paged(whole));
        paged->request.frame.camera = whole->request.frame.camera;
        session_draw(paged);
        assert_near(session_difference(whole, paged, 12), 0, 0.02);
        Session *tight =
            session_open(BLOCK, "%s --drape=%s --shading=unlit %s --memory=1", grid, drape, views[i]);
        tight->request = paged->request;
        session_draw(tight);
        assert_same(paged, tight);
        session_close(whole);
        session_close(paged);
    }
}

static void a_frame_that_must_not_wait_wishes_until_it_is_complete(void **state) {
    (void)state;
    const char *path = write_cloud("cloud.ply", 1, 0);
    Session *waited = session_open(BLOCK, "%s --no-cache --detail=auto", path),
            *hurried = session_open(BLOCK, "%s --no-cache --detail=auto", path);
    Pager *pager = paged_mesh(hurried->prepared->scene->meshes->paged)->trees[0]->pager;
    pager_drop_all(pager);
    hurried->request.frame.page_need = PAGES_AT_HAND;
    int rounds = 0;
    Error error;
    for (session_draw(hurried); pager_has_wishes(pager); session_draw(hurried), rounds++)
        assert_true(pager_grant(pager, hurried->pool, NULL, &error));
    assert_in_range(rounds, 2, 12);
    assert_same(waited, hurried);
    session_close(waited);
}

// The steps of the zoom take a level's cells through all widths up to twice the first.
static void automatic_detail_leaves_no_holes_between_points_of_a_fixed_size(void **state) {
    (void)state;
    const char *path = write_cloud("cloud.ply", 1, 0),
               *flags = "--up=+Z --no-cache --view=top --point-size=1";
    Session *full = session_open(BLOCK, "%s %s", path, flags),
            *coarse = session_open(BLOCK, "%s %s --detail=auto", path, flags);
    for (int step = 0; step < 8; step++) {
        int holes = 0;
        for (int i = 0; i < SESSION_PIXELS; i++)
            holes += isfinite(full->depth[i]) && !isfinite(coarse->depth[i]);
        assert_true(holes < 0.02 * session_coverage(full) * SESSION_PIXELS);
        assert_true(session_coverage(coarse) < 1.06 * session_coverage(full));
        coarse->request.frame.camera.view_angle = full->request.frame.camera.view_angle *= 1.09;
        session_draw(full);
        session_draw(coarse);
    }
    session_close(full);
    session_close(coarse);
}

// Its heights are 1 in full, and 7 in the overview of a quarter of their width.
static const char *write_tiff_with_overview(void) {
    enum { WIDTH = 1024 };
    static uint8_t row[WIDTH];
    const char *path = scratch_path("pyramid.tif");
    TIFF *tiff = TIFFOpen(path, "w");
    for (uint32_t side = WIDTH; side >= WIDTH / 4; side /= 4) {
        TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, side < WIDTH ? FILETYPE_REDUCEDIMAGE : 0);
        TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, side);
        TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, side);
        TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8);
        TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
        for (uint32_t x = 0; x < side; x++) row[x] = side < WIDTH ? 7 : 1;
        for (uint32_t y = 0; y < side; y++) TIFFWriteScanline(tiff, row, y, 0);
        TIFFWriteDirectory(tiff);
    }
    TIFFClose(tiff);
    return path;
}

static void keep_first(void *context, Scene *likeness) {
    Scene **first = context;
    if (*first)
        scene_destroy(likeness);
    else
        *first = likeness;
}

static bool has_no_camera(void *context, Camera *camera) { return false; }

// The bounds of the first thing that an onlooker is shown, and of what is loaded in the end.
static void watch_load(const char *path, size_t block_size, Bounds *first, Bounds *last) {
    Settings settings = settings_default();
    settings.files = &path;
    settings.file_count = 1;
    settings.cell_size = 1;
    settings.no_cache = true;
    Scene *likeness = NULL;
    OpenDef def = {.block_size = block_size, .onlooker = &(Onlooker){keep_first, has_no_camera, &likeness}};
    Scene *scene = viewport_load(&settings, &def, &(Error){""});
    assert_non_null(scene);
    assert_non_null(likeness);
    *first = scene_bounds(likeness);
    *last = scene_bounds(scene);
    scene_destroy(likeness);
    scene_destroy(scene);
}

static void an_overview_is_shown_at_once_and_is_no_part_of_the_terrain(void **state) {
    (void)state;
    Bounds first, last;
    watch_load(write_tiff_with_overview(), BLOCK, &first, &last);
    assert_near(first.min.z, 7, 0);
    assert_near(last.max.z, 1, 0);
    // The middle of four cells.
    assert_near(first.min.x - last.min.x, 1.5, 1e-6);
    assert_near(last.max.y - first.max.y, 1.5, 1e-6);
}

static void copc_is_read_through_its_own_index(void **state) {
    (void)state;
    const char *path = shared_model("survey/lone-star.copc.laz"),
               *flags = "--point-size=2 --shading=unlit --coloring-array=z --coloring-range=2322,2339";
    Session *whole = session_open(WHOLE, "%s %s", path, flags),
            *paged = session_open(BLOCK, "%s %s --memory=1", path, flags);
    assert_true(paged_mesh(paged->prepared->scene->meshes->paged)->trees[0]->is_additive);
    paged->request.frame.camera = whole->request.frame.camera;
    session_draw(paged);
    assert_true(session_coverage(paged) > 0.05);
    assert_near(session_difference(whole, paged, 8), 0, 0.002);
    session_close(whole);
    session_close(paged);
}

int main(void) {
    setenv("XDG_CACHE_HOME", scratch_path("usual"), 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_budget_and_the_cache_change_no_pixel),
        cmocka_unit_test(pages_hold_every_point_and_a_pick_is_of_a_real_one),
        cmocka_unit_test(a_cache_is_used_and_whatever_is_wrong_with_it_is_mended),
        cmocka_unit_test(a_changed_source_is_read_again_and_the_oldest_entry_goes),
        cmocka_unit_test(a_cache_that_is_full_or_cannot_be_written_gives_a_warning_and_the_same_picture),
        cmocka_unit_test(two_programs_may_build_one_entry_at_once),
        cmocka_unit_test(terrain_in_pages_is_the_same_surface),
        cmocka_unit_test(a_drape_in_pages_is_as_sharp_as_one_texture),
        cmocka_unit_test(a_frame_that_must_not_wait_wishes_until_it_is_complete),
        cmocka_unit_test(automatic_detail_leaves_no_holes_between_points_of_a_fixed_size),
        cmocka_unit_test(an_overview_is_shown_at_once_and_is_no_part_of_the_terrain),
        cmocka_unit_test(copc_is_read_through_its_own_index),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
