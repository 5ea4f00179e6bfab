// Splats against the formulas that define them.
#include "base/memory.h"
#include "support/program.h"
#include "support/session.h"

#include <math.h>

#define FRONT                                                                                 \
    "--no-config --camera-position=0,0,10 --camera-focal-point=0,0,0 --camera-view-up=0,1,0 " \
    "--background-color=0,0,0 --pixel-size=0.05"
enum { MIDDLE = SESSION_HEIGHT / 2 * SESSION_WIDTH + SESSION_WIDTH / 2 };

// White is 1, and the deviations are along x, y and z before a turn about z.
typedef struct {
    float centre[3], deviations[3], turn, opacity, colour[3], towards_z;
} Blob;

static const char *write_ply(const char *name, const Blob *blobs, size_t count) {
    Bytes file = {0};
    bytes_print(&file, "ply\nformat binary_little_endian 1.0\nelement vertex %zu\n", count);
    const char *names[] = {"x",      "y",      "z",      "opacity", "scale_0", "scale_1", "scale_2",
                           "f_dc_0", "f_dc_1", "f_dc_2", "rot_0",   "rot_1",   "rot_2",   "rot_3"};
    for (size_t i = 0; i < COUNT_OF(names); i++) bytes_print(&file, "property float %s\n", names[i]);
    for (int i = 0; i < 45; i++) bytes_print(&file, "property float f_rest_%d\n", i);
    bytes_print(&file, "end_header\n");
    for (const Blob *b = blobs; b < blobs + count; b++) {
        BYTES_ADD(&file, float, b->centre[0], b->centre[1], b->centre[2],
                  logf(b->opacity / (1 - b->opacity)));
        for (int i = 0; i < 3; i++) BYTES_ADD(&file, float, logf(b->deviations[i]));
        for (int i = 0; i < 3; i++) BYTES_ADD(&file, float, (b->colour[i] - 0.5F) / 0.28209479F);
        BYTES_ADD(&file, float, cosf(b->turn / 2), 0, 0, sinf(b->turn / 2));
        for (int i = 0; i < 45; i++) BYTES_ADD(&file, float, i == 11 ? b->towards_z : 0); // red's harmonic 12
    }
    const char *path = scratch_write(name, file.data, file.size);
    free(file.data);
    return path;
}

static double red_at(const Session *session, int at) { return (session->pixels[at] >> 16 & 255) / 255.0; }

static void a_splat_is_a_gaussian_whose_colour_depends_on_the_view(void **state) {
    (void)state;
    Blob blob = {{0, 0, 0}, {1, 0.3F, 0.1F}, 0.5F, 0.8F, {0.5F, 0, 0}, -0.4F};
    Session *session = session_open(0, FRONT " %s", write_ply("one.ply", &blob, 1));
    double red = 0.5 + 0.4 * 2 * 0.37317633;
    for (int at = 0; at < SESSION_PIXELS; at++) {
        int row = at / SESSION_WIDTH;
        double x = 0.05 * (at % SESSION_WIDTH + 0.5 - SESSION_WIDTH / 2.0),
               y = 0.05 * (SESSION_HEIGHT / 2.0 - row - 0.5);
        double u = x * cos(0.5) + y * sin(0.5), v = (y * cos(0.5) - x * sin(0.5)) / 0.3,
               alpha = 0.8 * exp(-0.5 * (u * u + v * v));
        assert_near(red_at(session, at), red * alpha, 0.025);
        if (fabs(alpha - 0.5) > 0.03)
            assert_true(alpha > 0.5 ? fabsf(session->depth[at] - session->depth[MIDDLE]) < 1e-4
                                    : isinf(session->depth[at]));
    }
    session_close(session);
}

static void splats_and_meshes_hide_each_other_by_depth(void **state) {
    (void)state;
    Blob blobs[] = {{{0, 0, -1}, {2, 2, 0.1F}, 0, 0.99F, {0, 0, 1}, 0},
                    {{0, 0, 1}, {2, 2, 0.1F}, 0, 0.6F, {1, 0, 0}, 0}};
    const char *both = write_ply("two.ply", blobs, 2),
               *wall = scratch_text("wall.obj", "v -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3\n");
    Session *alone = session_open(0, FRONT " %s", both),
            *walled = session_open(0, FRONT " --shading=unlit --color=0,1,0 %s %s", both, wall);
    Session *cut = session_open(0, FRONT " --section=0,0,1,0 %s", both);
    assert_near(red_at(alone, MIDDLE), 0.6, 0.03);
    assert_near(alone->pixels[MIDDLE] & 255, 102, 8);
    assert_near(walled->pixels[MIDDLE] >> 8 & 255, 102, 8);
    assert_int_equal(walled->pixels[MIDDLE] & 255, 0);
    assert_near(cut->depth[MIDDLE] - alone->depth[MIDDLE], 2, 1e-3);

    Error error;
    Pick pick;
    const Snapshot *snapshot = viewport_pose(walled->viewport, walled->prepared, &walled->request, &error);
    assert_int_equal(viewport_pick(walled->viewport, snapshot, &walled->request, SESSION_WIDTH / 2,
                                   SESSION_HEIGHT / 2, &pick, &error),
                     PICKED_SURFACE);
    assert_near(pick.position.z, 1, 1e-3);
    snapshot_release(snapshot);
    session_close(alone), session_close(walled), session_close(cut);
}

static void every_instruction_set_gives_the_same_bits_and_merged_splats_look_alike(void **state) {
    (void)state;
    enum { COUNT = 6000 };
    static Blob blobs[COUNT];
    for (int i = 0; i < COUNT; i++) {
        float turn = 2.4F * (float)i, z = 2 * (float)i / COUNT - 1, ring = sqrtf(1 - z * z);
        blobs[i] = (Blob){{ring * cosf(turn), ring * sinf(turn), z},
                          {0.04F, 0.02F, 0.03F},
                          turn,
                          0.7F,
                          {z * z, 0.5F, ring},
                          0.2F};
    }
    write_ply("ball.ply", blobs, COUNT);
    const char *view = "swoop ball.ply --resolution 90,70 --camera-position 3,4,5";
    must_run("%s --simd scalar --threads 1 -o plain.png --depth-output plain.pfm", view);
    for (Simd simd = SIMD_AUTO; simd < SIMD_COUNT; simd++)
        if (cpu_supports(simd))
            must_run("%s --simd %s --threads 3 -o a.png --depth-output a.pfm && cmp a.png plain.png && cmp "
                     "a.pfm plain.pfm",
                     view, simd_names[simd]);
    must_run("%s --detail auto --reference plain.png --reference-threshold 0.15", view);
    Run run = must_run("%s --detail auto --bench 1", view);
    json_t *figures = run_json_line(&run, 0);
    assert_in_range((int)json_number_at(figures, "clusters"), 1, COUNT / 128 / 3);
    json_decref(figures);
}

static void floaters_far_away_do_not_spoil_the_first_view(void **state) {
    (void)state;
    enum { COUNT = 3000, FLOATERS = 150 };
    static Blob blobs[COUNT];
    for (int i = 0; i < COUNT; i++) {
        float turn = 2.4F * (float)i, z = (float)(i % 101) / 50 - 1, far = i < FLOATERS ? 20 + (float)i : 1;
        float size = 0.03F * sqrtf(far);
        blobs[i] =
            (Blob){{far * cosf(turn), far * sinf(turn), far * z}, {size, size, size}, 0, 0.9F, {1, 1, 1}, 0};
    }
    Session *session = session_open(0, "--no-config %s", write_ply("floaters.ply", blobs, COUNT));
    assert_in_range((int)vec3_length(session->request.frame.camera.position), 3, 12);
    assert_true(session_coverage(session) > 0.1);
    session_close(session);
}

static void other_formats_give_the_same_splat_and_are_refused_when_cut_short(void **state) {
    (void)state;
    Blob blob = {{1, 0, 0}, {1, 0.36788F, 0.36788F}, 1.5708F, 0.8F, {1, 0.5F, 0.5F}, 0};
    Bytes splat = {0}, spz = {0};
    BYTES_ADD(&splat, float, 1, 0, 0, 1, 0.36788F, 0.36788F);
    BYTES_ADD(&splat, uint8_t, 255, 128, 128, 204, 218, 128, 128, 218);
    BYTES_ADD(&spz, uint8_t, 'N', 'G', 'S', 'P', 2, 0, 0, 0, 1, 0, 0, 0, 0, 12, 0, 0, 0, 16, 0, 0, 0, 0, 0, 0,
              0, 204, 195, 128, 128, 160, 144, 144, 128, 128, 218);
    scratch_write("a", spz.data, spz.size);
    must_run("gzip <a >a.spz && head -c 30 a.spz >short.spz");
    Session *expected = session_open(0, FRONT " %s", write_ply("a.ply", &blob, 1));
    const char *paths[] = {scratch_write("a.splat", splat.data, splat.size), scratch_path("a.spz")};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Session *session = session_open(0, FRONT " %s", paths[i]);
        assert_near(session_difference(session, expected, 5), 0, 0);
        session_close(session);
    }
    must_fail(1, "cut short", "swoop short.spz --info");
    must_fail(1, "cut short", "head -c -4 a.ply | swoop - --info");
    must_refuse("short.splat", splat.data, 31, "cut short");
    assert_contains(must_run("swoop a.ply --info").out, "\"splats\": 1, \"up\": \"-Y\"");
    session_close(expected);
    free(splat.data), free(spz.data);
}

static void real_files_of_one_capture_look_the_same(void **state) {
    (void)state;
    const char *names[] = {"splats/small.compressed.ply", "splats/small-v3.spz", "splats/small-v4.spz",
                           "splats/small.sog"};
    Session *expected = session_open(0, "--no-config %s", shared_model("splats/small.ply"));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Session *session = session_open(0, "--no-config %s", shared_model(names[i]));
        assert_near(session_difference(session, expected, 20), 0, 0.003);
        session_close(session);
    }
    // glTF has it turned half way round z.
    Session *turned = session_open(0, FRONT " --pixel-size=0.02 --camera-view-up=0,-1,0 %s",
                                   shared_model("splats/small.glb"));
    Session *plain = session_open(0, FRONT " --pixel-size=0.02 %s", shared_model("splats/small.ply"));
    assert_near(session_difference(turned, plain, 4), 0, 0.001);
    session_close(expected), session_close(turned), session_close(plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_splat_is_a_gaussian_whose_colour_depends_on_the_view),
        cmocka_unit_test(splats_and_meshes_hide_each_other_by_depth),
        cmocka_unit_test(every_instruction_set_gives_the_same_bits_and_merged_splats_look_alike),
        cmocka_unit_test(floaters_far_away_do_not_spoil_the_first_view),
        cmocka_unit_test(other_formats_give_the_same_splat_and_are_refused_when_cut_short),
        cmocka_unit_test(real_files_of_one_capture_look_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
