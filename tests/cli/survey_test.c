#include "scene/ramp.h"
#include "support/program.h"

#include <string.h>

enum { SIDE = 40 };

// One pixel for each point of write_tiles().
#define PLAN                                                                                                 \
    "--view=top --camera-focal-point=500019.5,6000019.5,0 --pixel-size=1 --resolution=40,40 --point-size=1 " \
    "--shading=unlit --no-background "

// Two halves of a slope that rises to the east. The north is of class 6, and the rest of class 2.
static int write_tiles(void **state) {
    for (int tile = 0; tile < 2; tile++) {
        Bytes text = {0};
        bytes_print(&text, "x,y,z,Intensity,Classification\n");
        for (int y = 0; y < SIDE; y++)
            for (int x = tile * SIDE / 2; x < (tile + 1) * SIDE / 2; x++)
                bytes_print(&text, "%d,%d,%g,%d,%d\n", 500000 + x, 6000000 + y, x / 10.0, x, y >= 30 ? 6 : 2);
        scratch_write(tile ? "tiles/east.csv" : "tiles/west.csv", text.data, text.size);
        free(text.data);
    }
    scratch_cuboid("box.obj");
    return 0;
}

typedef struct {
    Pixel at[SIDE][SIDE];
    int count; // of the pixels that show something
} Plan;

static Plan read_plan(void) {
    Pixel *pixels = scratch_read_png("a.png", SIDE, SIDE);
    Plan plan = {0};
    memcpy(plan.at, pixels, sizeof plan.at);
    for (int i = 0; i < SIDE * SIDE; i++) plan.count += pixels[i] >> 24 != 0;
    free(pixels);
    return plan;
}

static Plan draw_tiles(const char *flags) {
    must_run("swoop tiles --multi-file-mode=all " PLAN "%s -o a.png", flags);
    return read_plan();
}

static void one_range_serves_all_files(void **state) {
    Plan plan = draw_tiles("");
    assert_int_equal(plan.count, SIDE * SIDE);
    for (int x = 1; x < SIDE; x++) assert_true((plan.at[0][x] & 255) >= (plan.at[0][x - 1] & 255));
    plan = draw_tiles("--coloring-array=intensity");
    assert_int_equal(plan.at[0][0], ramp_step_colour(RAMP_VIRIDIS, 0));
    assert_int_equal(plan.at[0][20], ramp_step_colour(RAMP_VIRIDIS, RAMP_STEPS * 20 / 39));
    plan = draw_tiles("--coloring-array=z --coloring-range=1,2 --colormap-file=gray");
    assert_int_equal(plan.at[0][5], 0xFF000000);
    assert_near(plan.at[0][15] & 255, 128, 1);
    assert_int_equal(plan.at[0][25], 0xFFFFFFFF);
}

static void labels_get_distinct_colours(void **state) {
    Plan plan = draw_tiles("--coloring-array=classification");
    assert_int_equal(plan.at[0][0], ramp_step_colour(RAMP_CLASSES, 6));
    assert_int_equal(plan.at[39][39], ramp_step_colour(RAMP_CLASSES, 2));
    plan = draw_tiles("--coloring-array=file");
    assert_int_equal(plan.at[0][39], ramp_step_colour(RAMP_LABELS, 1));
    assert_int_equal(plan.at[0][0], ramp_step_colour(RAMP_LABELS, 2));
}

static void filters_and_cuts_keep_just_their_points_in_every_engine(void **state) {
    const struct {
        const char *flags;
        int count;
    } cases[] = {{"--filter=classification=6", 400},
                 {"--filter 'Classification != 6'", 1200},
                 {"--filter=intensity=10..19,30 --filter=classification=2", 330},
                 {"--filter=intensity=35..", 200},
                 {"--filter=file=1", 800},
                 {"--filter=z=..0.95", 400},
                 {"--section=0,1,0,6000010 --section-thickness=3", 160},
                 {"--clip-box=500009,6000009,9,500005,6000000,-9", 50}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        for (int engine = 0; engine < ENGINE_COUNT; engine++) {
            must_run("swoop tiles/* " PLAN "%s --engine=%s -o a.png", cases[i].flags, engine_names[engine]);
            assert_int_equal(read_plan().count, cases[i].count);
        }
}

static void the_config_file_takes_a_list_of_filters(void **state) {
    scratch_text("config/swoop/config.json", "{\"filter\": [\"classification=6\", \"file=1\"]}");
    int configured = draw_tiles("").count, overruled = draw_tiles("--filter=none").count;
    scratch_text("config/swoop/config.json", "");
    assert_int_equal(configured, 200);
    assert_int_equal(overruled, SIDE * SIDE);
}

static void a_channel_of_the_colours_is_a_field_for_those_who_name_it(void **state) {
    scratch_text("rgb.csv", "x,y,z,red,green,blue\n500001,6000001,0,9,200,0\n500005,6000005,0,200,9,0\n");
    must_run("swoop rgb.csv " PLAN "--filter=red=100.. -o a.png");
    Plan plan = read_plan();
    assert_int_equal(plan.count, 1);
    assert_int_equal(plan.at[34][5], 0xFFC80900);
}

static void a_filter_drops_the_triangles_of_a_mesh(void **state) {
    scratch_text(
        "strip.ply",
        "ply\nformat ascii 1.0\nelement vertex 6\nproperty float x\nproperty float y\nproperty float "
        "z\nproperty float heat\n"
        "element face 2\nproperty list uchar int vertex_indices\nend_header\n"
        "0 0 0 0.1\n10 0 0 0.1\n20 0 0 5\n0 10 0 0.1\n10 10 0 0.1\n20 10 0 5\n4 0 1 4 3\n4 1 2 5 4\n");
    for (int engine = 0; engine < ENGINE_COUNT; engine++) {
        must_run("swoop strip.ply --up=z --view=top --pixel-size=1 --resolution=40,40 --no-background "
                 "--filter=heat=0.1 --engine=%s -o a.png",
                 engine_names[engine]);
        assert_int_equal(read_plan().count, 100);
    }
}

static void a_slab_and_a_box_are_filled_where_they_cut_a_solid(void **state) {
    const char *const cuts[] = {"--section=0,0,1,4 --section-thickness=0.5", "--clip-box=-1,-1,3,3,2,4",
                                "--section=0,0,1,8 --section-thickness=1"};
    const int counts[] = {200, 100, 0};
    for (int i = 0; i < 3; i++) {
        must_run("swoop box.obj --view=front --pixel-size=0.2 --resolution=40,40 --no-background %s -o a.png",
                 cuts[i]);
        Plan plan = read_plan();
        assert_int_equal(plan.count, counts[i]);
        if (counts[i]) assert_true((plan.at[25][20] >> 16 & 255) > 2 * (plan.at[25][20] & 255));
    }
}

static void wrong_names_and_tests_are_explained(void **state) {
    must_fail(2, "no field 'heat'; there are x, y, z, file, part, Classification, Intensity",
              "swoop tiles/* --coloring-array=heat -o a.png");
    must_fail(2, "--filter: there is no field 'heat'", "swoop tiles/* --filter=heat=1 -o a.png");
    must_fail(2, "has no component 1",
              "swoop tiles/* --coloring-array=intensity --coloring-component=1 -o a.png");
    must_fail(2, "expected NAME=2,6", "swoop tiles/* --filter 'z>=1' -o a.png");
    must_fail(2, "ends below its start", "swoop tiles/* --filter=z=2..1 -o a.png");
    must_fail(2, "not 'ground'", "swoop tiles/* --filter=classification=ground -o a.png");
    must_fail(2, "needs --section", "swoop tiles/* --section-thickness=1 -o a.png");
    must_fail(2, "straight above", "swoop tiles/* --profile=0,0,0,0,0,1 -o a.png");
}

static void info_gives_fields_classes_and_density(void **state) {
    Run run = must_run("swoop tiles/west.csv --info");
    assert_contains(
        run.out,
        "{\"name\": \"Intensity\", \"on\": \"points\", \"components\": 1, \"min\": 0.0, \"max\": 19.0}");
    assert_contains(run.out, "\"classes\": {\"2\": 600, \"6\": 200}, \"crs\": null");
    json_t *info = run_json_line(&run, 0);
    assert_near(json_number_at(info, "density"), 1, 0.1);
    json_decref(info);
}

static void systems_are_named_and_must_agree(void **state) {
    const char *grid = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2\n3 4\n";
    scratch_text("one.asc", grid);
    scratch_text("two.asc", grid);
    scratch_text("one.prj", "PROJCS[\"L93\",GEOGCS[\"R\",AUTHORITY[\"EPSG\",\"4171\"]],UNIT[\"metre\",1,"
                            "AUTHORITY[\"EPSG\",\"9001\"]],AUTHORITY[\"EPSG\",\"2154\"]]");
    scratch_text("two.prj",
                 "PROJCS[\"Site grid\",GEOGCS[\"R\",AUTHORITY[\"EPSG\",\"4171\"]],UNIT[\"metre\",1]]");
    assert_contains(must_run("swoop one.asc two.asc --info").err,
                    "two.asc: its coordinate system is Site grid");
    assert_contains(must_run("swoop one.asc --info").out, "\"crs\": \"EPSG:2154\"");
    assert_contains(must_run("swoop one.asc two.asc -o a.png").err,
                    "is Site grid and an earlier file's is EPSG:2154");
}

static void distances_are_signed_beside_a_mesh_and_not_beside_a_scan(void **state) {
    // Over a face, under it, off an edge, and off a corner.
    scratch_text("scan.xyz", "1 2 6.5\n1 2 5.75\n5 8 3\n-1 -2 -2\n");
    Run run = must_run("swoop scan.xyz --compare-to=box.obj --info");
    json_t *info = run_json_line(&run, 0), *distance = json_object_get(info, "distance");
    assert_near(json_number_at(distance, "mean"), (0.5 - 0.25 + 5 + 3) / 4, 1e-6);
    assert_near(json_number_at(distance, "rms"), sqrt((0.25 + 0.0625 + 25 + 9) / 4), 1e-6);
    assert_near(json_number_at(distance, "p5"), -0.25, 1e-6);
    assert_near(json_number_at(distance, "p50"), 0.5, 1e-6);
    assert_near(json_number_at(distance, "p95"), 5, 1e-6);
    json_decref(info);
    run = must_run("swoop tiles/* --compare-to=tiles/west.csv " PLAN "-o a.png");
    assert_contains(run.out, "{\"distance\": {\"count\": 1600, \"signed\": false");
    assert_contains(run.out, "\"max\": 20.09975");
    assert_int_equal(read_plan().at[0][0], ramp_step_colour(RAMP_VIRIDIS, 0));
    must_fail(1, "--compare-to: missing.stl", "swoop scan.xyz --compare-to=missing.stl --info");
}

static void marks_move_to_real_points_and_are_measured(void **state) {
    Run run = must_run("swoop tiles/* --measure=500030.2,6000000.3,3 --measure=500030,6000010,3 "
                       "--measure=500000,6000010,0 -o a.png");
    json_t *line = run_json_line(&run, 0), *measure = json_object_get(line, "measure");
    assert_near(json_number_at(measure, "horizontal"), 30, 1e-6);
    assert_near(json_number_at(measure, "rise"), -3, 1e-6);
    assert_near(json_number_at(measure, "slope"), -degrees(atan(0.1)), 1e-6);
    assert_near(json_number_at(measure, "length"), 10 + hypot(30, 3), 1e-6);
    assert_near(json_number_at(measure, "plan_area"), 150, 1e-5);
    assert_near(json_number_at(measure, "area"), 5 * hypot(30, 3), 1e-5);
    json_decref(line);
    assert_contains(
        must_run("swoop box.obj --measure=0,0,0 --measure=2,2,0 --measure=2,0,0 --measure=0,1,0 -o a.png")
            .out,
        "\"area\": null");
}

static void a_map_has_a_true_scale_and_a_world_file(void **state) {
    draw_tiles("");
    assert_string_equal(must_run("cat a.pgw").out, "1\n0\n0\n-1\n500000\n6000039\n");
    must_run("swoop tiles/* --view=front --pixel-size=1 -o side.png");
    assert_false(scratch_exists("side.pgw"));
}

static void a_profile_looks_squarely_at_its_slab(void **state) {
    must_run("swoop tiles/* --profile=500005,6000035,2,500035,6000035,2 --section-thickness=1 --pixel-size=1 "
             "--resolution=40,40 "
             "--coloring-array=classification --point-size=1 --shading=unlit --no-background -o a.png");
    Plan plan = read_plan();
    assert_in_range(plan.count, 39, 40);
    assert_int_equal(plan.at[21][5], ramp_step_colour(RAMP_CLASSES, 6));
    assert_int_equal(plan.at[18][35], ramp_step_colour(RAMP_CLASSES, 6));
}

static void contours_lie_at_whole_steps_and_the_sun_lights_the_slope_that_faces_it(void **state) {
    scratch_text("slope.obj", "v 0.5 0 0.05\nv 40.5 0 4.05\nv 40.5 40 4.05\nv 0.5 40 0.05\nf 1 2 3 4\n");
    const char *view = "swoop slope.obj --up=z --view=top --pixel-size=1 --resolution=40,40 -o a.png";
    must_run("%s --shading=unlit --contours=1", view);
    Plan plan = read_plan();
    for (int x = 1; x < SIDE - 1; x++) assert_int_equal(plan.at[20][x] != plan.at[20][1], x % 10 == 9);
    must_run("%s --sun=270,20", view);
    Pixel lit = read_plan().at[20][20];
    must_run("%s --sun=90,20", view);
    assert_true((lit & 255) > (read_plan().at[20][20] & 255) + 10);
}

static void a_path_passes_through_its_views(void **state) {
    const char *first = "--camera-position=9,9,9 --camera-focal-point=1,2,3",
               *last = "--camera-position -9,9,9 --camera-focal-point 1,1,1";
    must_run("printf 'My tour\\r\\n%s --grid\\r\\n\\r\\n%s\\r\\n' > path.txt", first, last);
    must_run("swoop box.obj --camera-path=path.txt --frames=3 --resolution=40,40 -o 'p{frame}.png'");
    must_run("swoop box.obj %s --resolution=40,40 -o a.png && cmp a.png p0.png && ! cmp a.png p1.png", first);
    must_run("swoop box.obj %s --resolution=40,40 -o a.png && cmp a.png p2.png", last);
    scratch_text("path.txt", "\n--camera-position=1,2 --camera-focal-point=0,0,0\n");
    must_fail(1, "path.txt: line 2: --camera-position",
              "swoop box.obj --camera-path=path.txt -o 'p{frame}.png'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_range_serves_all_files),
        cmocka_unit_test(labels_get_distinct_colours),
        cmocka_unit_test(filters_and_cuts_keep_just_their_points_in_every_engine),
        cmocka_unit_test(the_config_file_takes_a_list_of_filters),
        cmocka_unit_test(a_channel_of_the_colours_is_a_field_for_those_who_name_it),
        cmocka_unit_test(a_filter_drops_the_triangles_of_a_mesh),
        cmocka_unit_test(a_slab_and_a_box_are_filled_where_they_cut_a_solid),
        cmocka_unit_test(wrong_names_and_tests_are_explained),
        cmocka_unit_test(info_gives_fields_classes_and_density),
        cmocka_unit_test(systems_are_named_and_must_agree),
        cmocka_unit_test(distances_are_signed_beside_a_mesh_and_not_beside_a_scan),
        cmocka_unit_test(marks_move_to_real_points_and_are_measured),
        cmocka_unit_test(a_map_has_a_true_scale_and_a_world_file),
        cmocka_unit_test(a_profile_looks_squarely_at_its_slab),
        cmocka_unit_test(contours_lie_at_whole_steps_and_the_sun_lights_the_slope_that_faces_it),
        cmocka_unit_test(a_path_passes_through_its_views),
    };
    return cmocka_run_group_tests(tests, write_tiles, NULL);
}
