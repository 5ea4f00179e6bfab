#include "base/sandbox.h"
#include "support/files.h"
#include "support/test.h"

#include <signal.h>
#include <stdlib.h>

static SandboxDef def_for(SandboxTask *task) {
    return (SandboxDef){.task = task,
                        .name = "the task",
                        .result_bytes = 1 << 20,
                        .working_bytes = 64 << 20,
                        .cpu_seconds = 1};
}

static void must_fail_with(SandboxDef def, const char *message) {
    void *result;
    Error error;
    assert_null(sandbox_run(&def, &result, &error));
    assert_string_equal(error.message, message);
}

static void *keep_a_pointer(Sandbox *sandbox, void *context, Error *error) {
    (void)error;
    char *word = context;
    word[0] = 'w';
    word = sandbox_keep(sandbox, word, 5, 1);
    return sandbox_keep(sandbox, &word, 1, sizeof word);
}

static void only_the_result_comes_back(void **state) {
    (void)state;
    char word[] = "cord";
    SandboxDef def = def_for(keep_a_pointer);
    def.context = word;
    void *result;
    Error error;
    Sandbox *sandbox = sandbox_run(&def, &result, &error);
    assert_non_null(sandbox);
    assert_string_equal(*(char **)result, "word");
    assert_string_equal(word, "cord");
    sandbox_destroy(sandbox);
}

static void *keep_too_much(Sandbox *sandbox, void *context, Error *error) {
    (void)context, (void)error;
    return sandbox_keep(sandbox, "", SIZE_MAX / 2, 4);
}

static void *crash(Sandbox *sandbox, void *context, Error *error) {
    (void)context, (void)error;
    raise(SIGSEGV);
    return sandbox;
}

static void *spin(Sandbox *sandbox, void *context, Error *error) {
    (void)context, (void)error;
    for (volatile bool spinning = true; spinning;) continue;
    return sandbox;
}

static void *allocate(Sandbox *sandbox, void *context, Error *error) {
    (void)sandbox, (void)context;
    void *volatile memory = malloc(256 << 20);
    error_set(error, memory ? "granted" : "refused");
    free(memory);
    return NULL;
}

static void a_task_that_goes_wrong_gives_a_message(void **state) {
    (void)state;
    must_fail_with(def_for(keep_too_much), "expands to more than 1 MiB, the limit for a file of its size");
    must_fail_with(def_for(crash), "probably damaged: the task crashed on it");
    must_fail_with(def_for(spin), "probably damaged: the task was still reading it after 1 s");
    if (memory_can_be_capped()) must_fail_with(def_for(allocate), "refused");
}

static void cancelling_ends_the_task(void **state) {
    (void)state;
    SandboxDef def = def_for(spin);
    def.cpu_seconds = 10000;
    def.progress = &(Progress){.cancelled = true};
    must_fail_with(def, "cancelled");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_result_comes_back),
        cmocka_unit_test(a_task_that_goes_wrong_gives_a_message),
        cmocka_unit_test(cancelling_ends_the_task),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
