// Files that another program saves again while swoop reads them.
#include "api/swoop.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/thread.h"
#include "support/program.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAPPED_BYTES = 8 << 20 }; // the least that is mapped

static const char changed[] = "the file changed while it was being read";

// A header, and then a unit over and over. The other unit is as long, but holds more or less.
typedef struct {
    const char *name, *header; // with a %zu for each count of units
    const char *unit, *other_unit;
    size_t unit_size;
} Sample;

#define UNITS(unit, other) unit, other, sizeof(unit) - 1
#define XYZ(type) "property " type " x\nproperty " type " y\nproperty " type " z\n"
#define FACES "element face %zu\nproperty list uchar uchar vertex_indices\nend_header\n"

static const Sample samples[] = {
    {"a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n",
     UNITS("f 1 2 3                        \n", "v 1 1 1\nvt 0 0\nf 1 2 3 1 2 3 -1\n")},
    {"a.xyz", "", UNITS("1 2 3                  \n", "1 2 3\n1 2 3\n1 2 3\n1 2 3\n")},
    {"text.ply", "ply\nformat ascii 1.0\nelement vertex 3\n" XYZ("float") FACES "0 0 0\n1 0 0\n0 1 0\n",
     UNITS("3 0 1 2                \n", "7 0 1 2 0 1 2 0\n3 0 1 2\n")},
    {"binary.ply",
     "ply\nformat binary_little_endian 1.0\nelement vertex 3\n" XYZ(
         "uchar") "element face %zu\n"
                  "property list uchar uchar vertex_indices\nproperty list uchar uchar "
                  "rest\nend_header\nabcdffghh",
     UNITS("\3\0\1\2\23....................", "\26\0\1\2\0\1\2\0\1\2\0\1\2\0\1\2\0\1\2\0\1\2\0\0\0")},
    {"a.stl", "solid\n",
     UNITS("facet\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\n     ",
           "vertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n")},
    {"a.asc", "ncols 2\nnrows %zu\nxllcorner 0\nyllcorner 0\ncellsize 1\n",
     UNITS("1 2                    \n", "1 2 1 2 1 2 1 2 1 2 1 2\n")},
};

// Dated long ago, so that any later write changes the date, however coarse the file system's clock.
static const char *write_old(const char *name, const void *data, size_t size) {
    const char *path = scratch_write(name, data, size);
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[2]){{1, 0}, {1, 0}}, 0), 0);
    return path;
}

static Bytes compose(const Sample *sample, const char *unit) {
    size_t count = MAPPED_BYTES / sample->unit_size + 1;
    Bytes bytes = {0};
    char header[400];
    bytes_add(&bytes, header, (size_t)snprintf(header, sizeof header, sample->header, count));
    for (size_t i = 0; i < count; i++) bytes_add(&bytes, unit, sample->unit_size);
    if (strcmp(sample->name, "a.stl") == 0) bytes_print(&bytes, "endsolid\n");
    return bytes;
}

// Saves the file over and over, until told to stop.
typedef struct {
    const char *path;
    Bytes versions[2];
    bool truncates;
    atomic_bool stop;
} Editor;

static void edit(void *context) {
    Editor *editor = context;
    for (int turn = 1; !editor->stop; turn++) {
        int file = open(editor->path, O_WRONLY | (editor->truncates ? O_TRUNC : 0));
        if (editor->truncates) thread_sleep(0.002);
        const Bytes *version = &editor->versions[turn % 2];
        if (write(file, version->data, version->size) < 0) abort();
        close(file);
        thread_sleep(0.001 * (turn % 8));
    }
}

// An attempt may also fall between two saves, or begin in the middle of one, so this goes on until one is
// hit.
static void open_while_editing(const Sample *sample, bool truncates) {
    Editor editor = {.versions = {compose(sample, sample->unit), compose(sample, sample->other_unit)},
                     .truncates = truncates};
    editor.path = scratch_write(sample->name, editor.versions[0].data, editor.versions[0].size);
    swoop_context *swoop = swoop_create(2);
    Thread *thread = thread_start(edit, &editor);
    for (int hits = 0; hits < 2;)
        hits += !swoop_open_file(swoop, editor.path) && strstr(swoop_error(swoop), changed);
    editor.stop = true;
    thread_join(thread);
    assert_contains(swoop_error(swoop), sample->name);
    swoop_destroy(swoop);
    for (int i = 0; i < 2; i++) free(editor.versions[i].data);
}

static void a_file_rewritten_in_place_gives_an_error(void **state) {
    for (size_t i = 0; i < COUNT_OF(samples); i++) open_while_editing(&samples[i], false);
}

static void a_truncated_file_gives_an_error_even_if_signals_are_blocked(void **state) {
    sigset_t all, before, after;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    for (size_t i = 0; i < COUNT_OF(samples); i++) open_while_editing(&samples[i], true);
    pthread_sigmask(SIG_SETMASK, &before, &after);
    assert_true(sigismember(&after, SIGBUS));
}

static void the_program_gives_the_error_too(void **state) {
    Editor editor = {.versions = {compose(samples, samples->unit), compose(samples, samples->other_unit)},
                     .truncates = true};
    editor.path = scratch_write("a.obj", editor.versions[0].data, editor.versions[0].size);
    Thread *thread = thread_start(edit, &editor);
    Run outcome;
    do outcome = run_shell("swoop a.obj --info");
    while (outcome.status <= 1 && outcome.status >= 0 && !strstr(outcome.err, changed));
    editor.stop = true;
    thread_join(thread);
    assert_int_equal(outcome.status, 1);
    for (int i = 0; i < 2; i++) free(editor.versions[i].data);
}

static File map_ones(const char *name) {
    char *ones = memset(malloc(MAPPED_BYTES), 1, MAPPED_BYTES);
    File file;
    assert_true(
        file_open(&file, write_old(name, ones, MAPPED_BYTES), (FileDef){.may_map = true}, &(Error){0}));
    assert_non_null(file.mapping);
    free(ones);
    return file;
}

static void only_writing_counts_as_a_change(void **state) {
    Error error;
    File replaced = map_ones("replaced"), rewritten = map_ones("rewritten"), cut = map_ones("cut");
    assert_int_equal(rename(scratch_text("new", "new"), scratch_path("replaced")), 0);
    assert_true(file_check_unchanged(&replaced, &error));
    file_close(&replaced);

    FILE *writer = fopen(scratch_path("rewritten"), "r+");
    assert_true(fputc(2, writer) == 2 && fclose(writer) == 0);
    assert_false(file_check_unchanged(&rewritten, &error));
    file_close(&rewritten);

    assert_int_equal(truncate(scratch_path("cut"), 10), 0);
    assert_true(cut.bytes[cut.size - 1] == 0 && cut.bytes[cut.size / 2] == 0 && cut.bytes[0] == 1);
    assert_false(file_check_unchanged(&cut, &error));
    assert_string_equal(error.message, changed);
    file_close(&cut);
}

static sigjmp_buf after_fault;
static void hosts_handler(int number) { siglongjmp(after_fault, number); }

static void the_hosts_handler_gets_its_own_faults_and_is_put_back(void **state) {
    struct sigaction before, after;
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = hosts_handler}, &before);
    File file = map_ones("ours");
    int empty = open(scratch_text("the host's", ""), O_RDONLY);
    volatile const char *gone = mmap(NULL, 1, PROT_READ, MAP_PRIVATE, empty, 0);
    if (!sigsetjmp(after_fault, true)) fail_msg("read %d from an empty file", *gone);
    close(empty);
    file_close(&file);
    sigaction(SIGBUS, &before, &after);
    assert_true(after.sa_handler == hosts_handler);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_rewritten_in_place_gives_an_error),
        cmocka_unit_test(a_truncated_file_gives_an_error_even_if_signals_are_blocked),
        cmocka_unit_test(the_program_gives_the_error_too), cmocka_unit_test(only_writing_counts_as_a_change),
        cmocka_unit_test(the_hosts_handler_gets_its_own_faults_and_is_put_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
