// The library lives in other people's processes.
#include "api/swoop.h"
#include "base/memory.h"
#include "base/thread.h"
#include "support/program.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIDE = 300 }; // several tiles, so that the workers are needed

// For Assimp.
static const char face_amf[] =
    "<amf><object id='1'><mesh><vertices>"
    "<vertex><coordinates><x>0</x><y>0</y><z>0</z></coordinates></vertex>"
    "<vertex><coordinates><x>1</x><y>0</y><z>0</z></coordinates></vertex>"
    "<vertex><coordinates><x>0</x><y>1</y><z>0</z></coordinates></vertex></vertices>"
    "<volume><triangle><v1>0</v1><v2>1</v2><v3>2</v3></triangle></volume></mesh></object></amf>";

// One grey pixel, and a private tag that libtiff warns of.
#define TAG(number, value) number "\3\0\1\0\0\0" value "\0\0\0"
static const char grey_tiff[] =
    "II*\0\12\0\0\0\177\0\7\0" TAG("\0\1", "\1") TAG("\1\1", "\1") TAG("\2\1", "\10") TAG("\6\1", "\1")
        TAG("\21\1", "\10") TAG("\27\1", "\1") TAG("\350\375", "\1") "\0\0\0";

// Its textures are a.png and a.tif.
static const char *write_textured_model(void) {
    scratch_png("a.png", (Pixel[]){0xff808080, 0xff404040, 0xff202020, 0xff101010}, 2, 2);
    scratch_write("a.tif", grey_tiff, sizeof grey_tiff);
    scratch_text("a.mtl", "newmtl a\nmap_Kd a.png\nmap_Ke a.tif\n");
    return scratch_text("a.obj",
                        "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n");
}

typedef struct {
    const char *path;
    atomic_int waiting, opened;
} Race;

static void open_at_once(void *context) {
    Race *race = context;
    swoop_context *swoop = swoop_create(1);
    for (race->waiting--; race->waiting > 0;) continue;
    race->opened += swoop_open_file(swoop, race->path) && !swoop_warning(swoop, 0);
    swoop_destroy(swoop);
}

// This comes first, before anything in the process has decoded an image.
static void two_threads_open_their_first_textures_at_once(void **state) {
    Race race = {write_textured_model(), 2, 0};
    Thread *thread = thread_start(open_at_once, &race);
    open_at_once(&race);
    thread_join(thread);
    assert_int_equal(race.opened, 2);
}

static void nothing_is_printed(void **state) {
    const char *model = write_textured_model();
    // After the header goes a gamma chunk of the wrong length and checksum.
    must_run(
        "{ head -c 33 a.png; printf '\\0\\0\\0\\1gAMAx1234'; tail -c +34 a.png; } >b.png && mv b.png a.png");
    const char *paths[] = {model, scratch_path("a.png"), scratch_path("a.tif"),
                           scratch_write("cut.tif", grey_tiff, 30), scratch_text("bad.dae", "<COLLADA><a>")};
    const char *drapes[] = {paths[1], paths[2], paths[3], scratch_text("bad.jpg", "\xff\xd8 and no more")};
    fflush(NULL);
    int kept[] = {dup(STDOUT_FILENO), dup(STDERR_FILENO)}, log = open(scratch_text("log", ""), O_WRONLY);
    for (int i = 0; i < 2; i++) dup2(log, STDOUT_FILENO + i);
    swoop_context *swoop = swoop_create(2);
    bool opened[COUNT_OF(paths)], warned[COUNT_OF(drapes)];
    for (size_t i = 0; i < COUNT_OF(paths); i++) opened[i] = swoop_open_file(swoop, paths[i]);
    for (size_t i = 0; i < COUNT_OF(drapes); i++)
        warned[i] = swoop_set(swoop, "drape", drapes[i]) && swoop_open_file(swoop, paths[1]) &&
                    swoop_warning(swoop, 0);
    swoop_destroy(swoop);
    fflush(NULL);
    for (int i = 0; i < 2; i++) dup2(kept[i], STDOUT_FILENO + i);
    assert_string_equal(must_run("cat log").out, "");
    assert_true(opened[0] && opened[1] && !opened[3] && !opened[4]);
    assert_true(!warned[0] && !warned[1] && warned[2] && warned[3]);
}

static void a_forked_child_can_use_and_destroy_a_context(void **state) {
#ifdef __SANITIZE_THREAD__
    return; // which cannot follow threads that are started after a fork
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
    return;
#endif
#endif
    static uint8_t parents[SIDE * SIDE * 4], childs[sizeof parents];
    const char *path = scratch_text("face.amf", face_amf);
    swoop_context *used = swoop_create(3), *unused = swoop_create(3);
    assert_true(swoop_open_file(used, path) && swoop_render(used, SIDE, SIDE, parents, 0, NULL));
    thread_sleep(0.05); // by when the workers are waiting on their condition
    pid_t child = fork();
    if (child == 0) {
        signal(SIGSEGV, SIG_DFL); // or cmocka would run the remaining tests in the child
        alarm(120);
        swoop_destroy(unused);
        bool ok = swoop_open_file(used, path) && swoop_render(used, SIDE, SIDE, childs, 0, NULL);
        swoop_destroy(used);
        _exit(!ok || memcmp(parents, childs, sizeof parents) != 0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    swoop_destroy(used);
    swoop_destroy(unused);
}

// unit/helper_test.c has the time limit under the same conditions.
static void assimp_reads_memory_when_signals_are_blocked_and_ignored(void **state) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    signal(SIGCHLD, SIG_IGN);
    swoop_context *swoop = swoop_create(2);
    double bounds[6] = {0};
    bool ok =
        swoop_open_memory(swoop, face_amf, strlen(face_amf), "face.amf") && swoop_get_bounds(swoop, bounds);
    signal(SIGCHLD, SIG_DFL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    assert_true(ok && bounds[3] == 1 && bounds[4] == 1);
    swoop_destroy(swoop);
}

static void neither_the_library_nor_the_program_starts_with_a_heavy_library(void **state) {
    const char *heavy[] = {"libSDL", "libX11", "libassimp", "libtiff", "libzip", "libdraco"};
    Run loaded = must_run("ldd '%s/libswoop.so' '%s'", SWOOP_BINARY_DIR, SWOOP_PROGRAM);
    assert_contains(loaded.out, "libpng");
    for (size_t i = 0; i < COUNT_OF(heavy); i++)
        if (strstr(loaded.out, heavy[i])) fail_msg("%s is loaded", heavy[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_threads_open_their_first_textures_at_once), cmocka_unit_test(nothing_is_printed),
        cmocka_unit_test(a_forked_child_can_use_and_destroy_a_context),
        cmocka_unit_test(assimp_reads_memory_when_signals_are_blocked_and_ignored),
        cmocka_unit_test(neither_the_library_nor_the_program_starts_with_a_heavy_library)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
