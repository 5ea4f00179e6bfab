// Assemblies and simulations: their parts, their insides, and what a mark snaps to.
#include "base/memory.h"
#include "support/program.h"
#include "support/session.h"
#include "viewport/probe/cap.h"
#include "viewport/probe/peak.h"
#include "viewport/probe/snap.h"
#include "viewport/probe/triangles.h"

#include <math.h>

#define ABOVE "--no-config --view=top --up=+Z --pixel-size=0.2"

// 5 high, with radii of 4 and 7.
static const char *write_tube(void) {
    enum { SIDES = 48 };
    Bytes file = {0};
    for (int i = 0; i < SIDES; i++) {
        for (int k = 0; k < 4; k++) {
            double radius = k == 1 || k == 2 ? 7 : 4;
            bytes_print(&file, "v %.7f %.7f %d\n", radius * cos(2 * PI * i / SIDES),
                        radius * sin(2 * PI * i / SIDES), k < 2 ? 0 : 5);
        }
    }
    for (int i = 0; i < 4 * SIDES; i++) {
        int next = i / 4 * 4 + (i + 1) % 4;
        bytes_print(&file, "f %d %d %d %d\n", i + 1, (i + 4) % (4 * SIDES) + 1, (next + 4) % (4 * SIDES) + 1,
                    next + 1);
    }
    const char *path = scratch_write("tube.obj", file.data, file.size);
    free(file.data);
    return path;
}

static const Snapshot *snapshot_of(Session *session) {
    return viewport_pose(session->viewport, session->prepared, &session->request, &(Error){""});
}

static void a_bore_a_wall_and_a_cut_have_their_true_sizes(void **state) {
    (void)state;
    Session *session = session_open(0, ABOVE " %s", write_tube());
    const Snapshot *snapshot = snapshot_of(session);
    SnapDef def = {snapshot, &session->request, SESSION_WIDTH / 2.0 + 2, SESSION_HEIGHT / 2.0 + 1, 8, NULL,
                   NULL};
    Snap centre = snap_find(&def);
    assert_int_equal(centre.kind, SNAP_CENTRE);
    assert_near(2 * centre.circle.radius, 8, 1e-5);
    assert_near(hypot(centre.position.x, centre.position.y), 0, 1e-5);
    def.x += 35; // two pixels outside the rim
    Snap rim = snap_find(&def);
    assert_near(hypot(rim.position.x, rim.position.y), 7, 1e-5);

    Vec3 place = {5, 1, 5.01}, far_side;
    assert_true(probe_wall(snapshot, 0, &place, (Vec3){0, 0, 1}, &far_side));
    assert_near(vec3_distance(place, far_side), 5, 1e-6);

    Mesh cap;
    assert_true(probe_cap(snapshot->meshes, (Section){{0, 0, 2}, 3}, &cap));
    double area = 0;
    for (const float *p = cap.positions; p < cap.positions + 9 * cap.primitive_count; p += 9)
        area += ((p[3] - p[0]) * (p[7] - p[1]) - (p[4] - p[1]) * (p[6] - p[0])) / 2;
    assert_near(area, -(49 - 16) * 24 * sin(PI / 24), 1e-3); // it faces down, into what is kept
    mesh_release(&cap);
    snapshot_release(snapshot);
    session_close(session);
}

// Two by two by two cells, hot only at the point in the middle.
static const char *write_block(const char *name, int heat) {
    Bytes file = {0};
    bytes_print(&file, "# vtk DataFile Version 3.0\nblock\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 3 3 "
                       "3\nORIGIN -5 -5 -5\nSPACING 5 5 5\n"
                       "POINT_DATA 27\nSCALARS z float\nLOOKUP_TABLE default\n");
    for (int i = 0; i < 27; i++) bytes_print(&file, "%d\n", i == 13 ? heat : 0);
    bytes_print(&file, "VECTORS shift float\n");
    for (int i = 0; i < 27; i++) bytes_print(&file, "1 0 0\n");
    const char *path = scratch_write(name, file.data, file.size);
    free(file.data);
    return path;
}

static void a_section_shows_the_field_inside_and_the_peak_is_found_there(void **state) {
    (void)state;
    const char *path = write_block("block.vtk", 8);
    const int middle = SESSION_HEIGHT / 2 * SESSION_WIDTH + SESSION_WIDTH / 2;
    Session *whole = session_open(0, ABOVE " --shading=unlit %s", path),
            *cut =
                session_open(0, ABOVE " --shading=unlit --section=0,0,1,0 --coloring-array=z_field %s", path);
    assert_near(whole->pixels[middle] >> 16 & 255, 68, 3); // the ends of viridis
    assert_true((cut->pixels[middle] >> 8 & 255) > 215);
    const Snapshot *snapshot = snapshot_of(cut);
    Pick peak;
    assert_true(peak_find(snapshot, &cut->request.frame.colouring, &peak));
    assert_near(vec3_length(peak.position), 0, 1e-6);
    snapshot_release(snapshot);
    session_close(whole), session_close(cut);
    assert_contains(must_run("swoop block.vtk --warp shift --warp-scale 2 --info").out,
                    "[-3.0, -5.0, -5.0, 7.0, 5.0, 5.0]");
}

static void a_series_has_one_range_and_a_frame_for_each_step(void **state) {
    (void)state;
    write_block("0.vtk", 2), write_block("1.vtk", 9);
    scratch_text("run.vtk.series", "{\"file-series-version\": \"1.0\", \"files\": [{\"name\": \"1.vtk\", "
                                   "\"time\": 0.5}, {\"name\": \"0.vtk\", \"time\": 0}]}");
    Run run = must_run("swoop run.vtk.series --info");
    assert_contains(run.out, "\"cells\": 8,");
    assert_contains(run.out, "\"min\": 0.0, \"max\": 9.0");
    must_run("swoop run.vtk.series --section 0,0,1,0 --resolution 40,30 -o 's{frame}.png' && test -f s1.png "
             "-a ! -f s2.png && ! cmp -s s0.png s1.png");
}

static void parts_are_listed_hidden_and_isolated(void **state) {
    (void)state;
    scratch_text("two.obj",
                 "o bolt\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\no nut\nv 2 0 0\nv 4 0 0\nv 2 1 0\nf 4 5 6\n");
    assert_contains(must_run("swoop two.obj --list-parts --hide 'b*'").out, "{\"id\": 2, \"name\": \"nut\"");
    assert_contains(must_run("swoop two.obj --info --isolate '#1' --unit in").out, "\"area\": 0.5,");
    must_fail(2, "washer", "swoop two.obj --hide washer -o a.png");
}

static void an_assembly_has_its_tree_unit_and_volume(void **state) {
    (void)state;
    must_fail(1, "cut short", "printf 'ISO-10303-21;\\nHEADER;\\n' | swoop - --info");
    const char *path = shared_model("cad/as1-oc-214.stp");
    if (!must_run("ls '" SWOOP_BINARY_DIR "/libexec/swoop' | grep cad || true").out_size) skip();
    assert_contains(must_run("swoop '%s' --list-parts", path).out, "\"path\": \"as1/rod-assembly/rod\"");
    Run run = must_run("swoop '%s' --info --isolate rod", path);
    assert_contains(run.out, "\"unit\": \"mm\"");
    json_t *info = run_json_line(&run, 0);
    assert_near(json_number_at(info, "volume"), PI * 25 * 200, 60);
    json_decref(info);
    const char *const harms[] = {"PLANE", "ADVANCED_FACE", "CLOSED_SHELL", "MANIFOLD_SOLID_BREP",
                                 "NEXT_ASSEMBLY_USAGE_OCCURRENCE"};
    for (size_t i = 0; i < COUNT_OF(harms); i++)
        assert_contains(
            must_run("sed '0,/= %s(/s//= UNHEARD_OF(/' '%s' | swoop - --info", harms[i], path).err,
            "may be missing");
}

// Arrays bypass the XML parser, which must still see what is markup, and count their lines.
static void long_arrays_may_hold_comments_and_faults_keep_their_lines(void **state) {
    (void)state;
    for (int is_sound = 0; is_sound < 2; is_sound++) {
        Bytes file = {0};
        bytes_print(
            &file,
            "<VTKFile type='ImageData'><ImageData WholeExtent='0 9 0 9 0 9'>\n"
            "<Piece Extent='0 9 0 9 0 9'><PointData><DataArray type='Int32' Name='n' format='ascii'>\n");
        for (int i = 0; i < 1000; i++) bytes_print(&file, i == 500 ? "<!-- 9999 -->%d&#32;\r\n" : "%d\n", i);
        bytes_print(&file, "</DataArray></%s></Piece></ImageData></VTKFile>",
                    is_sound ? "PointData" : "Other");
        scratch_write("long.vti", file.data, file.size);
        free(file.data);
        if (is_sound)
            assert_contains(must_run("swoop long.vti --info").out, "\"min\": 0.0, \"max\": 999.0");
        else
            must_fail(1, "line 1003", "swoop long.vti --info");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bore_a_wall_and_a_cut_have_their_true_sizes),
        cmocka_unit_test(a_section_shows_the_field_inside_and_the_peak_is_found_there),
        cmocka_unit_test(a_series_has_one_range_and_a_frame_for_each_step),
        cmocka_unit_test(parts_are_listed_hidden_and_isolated),
        cmocka_unit_test(an_assembly_has_its_tree_unit_and_volume),
        cmocka_unit_test(long_arrays_may_hold_comments_and_faults_keep_their_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
