// The keys of 0.1.0, pressed in a real window and judged by the flags that C prints. The keys whose work
// shows only on the screen, such as H, M and Delete, are pressed in tests/window.
#include "support/desktop.h"

#include <string.h>

static const char model[] = SWOOP_SOURCE_DIR "/tests/release/models/moving.gltf";

typedef struct {
    double xyz[3];
} Triple;

static Triple printed(const char *flag) {
    Triple triple;
    char *at = strstr(swoop_flags(), flag);
    assert_non_null(at);
    at += strlen(flag);
    for (int i = 0; i < 3; i++) triple.xyz[i] = strtod(at + 1, &at);
    return triple;
}

static double eye(int axis) { return printed("--camera-position").xyz[axis]; }

// It starts at (0, 0, 20), looking at the origin with y up.
static void open_model(void) {
    swoop_open("swoop - moving.gltf",
               WORDS(model, "--camera-position=0,0,20", "--camera-focal-point=0,0,0", "--animation-time=0"));
}

static void keys_step_through_the_looks(void **state) {
    (void)state;
    static const struct {
        const char *key, *flag;
        bool present;
    } steps[] = {
        {"Tab", "--engine=span", true},
        {"Tab", "--engine=ray", true},
        {"Tab", "--engine", false},
        {"t", "--shadows", false},
        {"t", "--shadows", true},
        {"v", "--style=edges", true},
        {"v", "--style=wireframe", true},
        {"v", "--style=points", true},
        {"v", "--style", false},
        {"b", "--shading=flat", true},
        {"b", "--shading=smooth", true},
        {"g", "--grid --axis", true},
        {"g", "--grid", false},
        {"n", "--section=0,0,1,", true},
        {"backslash", "--section=1,0,0,", true},
        {"n", "--section", false},
        {"period", "--animation-indices=1", true},
        {"comma", "--animation-indices", false},
        {"o", "--projection=orthographic", true},
        {"o", "--projection=angular", true},
        {"o", "--projection", false},
    };
    open_model();
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        XDOTOOL("key", steps[i].key);
        const char *flags = swoop_flags();
        if ((strstr(flags, steps[i].flag) != NULL) != steps[i].present)
            fail_msg("step %zu: after %s, %s is wrong in %s", i, steps[i].key, steps[i].flag, flags);
    }
    swoop_quit();
}

// Each key changes one coordinate of a printed vector in its own direction, and R then undoes that.
static void keys_move_the_camera(void **state) {
    (void)state;
    static const char position[] = "--camera-position", up[] = "--camera-view-up";
    static const struct {
        const char *key, *flag;
        int axis, sign;
    } moves[] = {
        {"w", position, 2, -1},   {"s", position, 2, 1},      {"a", position, 0, -1},
        {"d", position, 0, 1},    {"space", position, 1, 1},  {"Control_L", position, 1, -1},
        {"Left", position, 0, 1}, {"Right", position, 0, -1}, {"Up", position, 1, -1},
        {"Down", position, 1, 1}, {"z", up, 0, -1},           {"x", up, 0, 1},
    };
    open_model();
    for (size_t i = 0; i < sizeof moves / sizeof *moves; i++) {
        double before = printed(moves[i].flag).xyz[moves[i].axis], change = 0;
        // In short presses, since a key that is held through a stall could orbit past half a turn.
        WAIT_UNTIL(change != 0) {
            XDOTOOL("keydown", moves[i].key, "sleep", "0.03", "keyup", moves[i].key);
            change = printed(moves[i].flag).xyz[moves[i].axis] - before;
        }
        if (change * moves[i].sign < 0) fail_msg("%s goes the wrong way, by %g", moves[i].key, change);
        XDOTOOL("key", "r");
        assert_near(eye(2), 20, 1e-6);
    }
    swoop_quit();
}

static void keys_show_each_side(void **state) {
    (void)state;
    // Without Num Lock, these are the keypad's 1, 3, 7 and 9.
    static const char *const keys[][4] = {{"F6", "F7", "F8", "F9"},
                                          {"KP_End", "KP_Next", "KP_Home", "KP_Prior"}};
    open_model();
    for (int row = 0; row < 2; row++) {
        XDOTOOL("key", keys[row][1]);
        assert_true(eye(0) > 2);
        XDOTOOL("key", keys[row][3]);
        assert_true(eye(0) < -2);
        XDOTOOL("key", keys[row][2]);
        assert_true(eye(1) > 2);
        XDOTOOL("key", keys[row][0]);
        assert_true(eye(2) > 2);
        assert_near(eye(1), 0, 1e-3);
    }
    swoop_quit();
}

static void digits_open_the_built_in_scenes(void **state) {
    (void)state;
    static const char *const scenes[][2] = {
        {"1", "swoop - wave"}, {"2", "swoop - cube"},   {"3", "swoop - robot"},
        {"4", "swoop - room"}, {"5", "swoop - shards"},
    };
    open_model();
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        XDOTOOL("key", scenes[i][0]);
        WAIT_UNTIL(swoop_has_title(scenes[i][1]));
    }
    swoop_quit();
}

static void f5_reads_the_file_again(void **state) {
    (void)state;
    swoop_open_box(6, NULL);
    scratch_text("box.obj", "v 0 0 0\nf 1 2 3\n");
    XDOTOOL("key", "F5");
    WAIT_UNTIL(swoop_has_reported("box.obj"));
    swoop_quit();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(keys_step_through_the_looks, desktop_clear),
        cmocka_unit_test_teardown(keys_move_the_camera, desktop_clear),
        cmocka_unit_test_teardown(keys_show_each_side, desktop_clear),
        cmocka_unit_test_teardown(digits_open_the_built_in_scenes, desktop_clear),
        cmocka_unit_test_teardown(f5_reads_the_file_again, desktop_clear),
    };
    return cmocka_run_group_tests(tests, desktop_start, desktop_stop);
}
