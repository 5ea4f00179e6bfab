// This program is its own helper.
#include "base/clock.h"
#include "base/helper.h"
#include "support/files.h"
#include "support/test.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { ECHO_BYTES = 3 << 20 }; // more than a socket holds

static bool serve(Packet *request, Packet *reply, Error *error) {
    char *task = NULL;
    packet_string(request, &task);
    if (strcmp(task, "crash") == 0) raise(SIGSEGV);
    // ThreadSanitizer holds a signal back until the next call to the C library.
    while (strcmp(task, "spin") == 0 && clock_seconds() > 0) continue;
    if (strcmp(task, "allocate") == 0) {
        void *volatile memory = malloc(256 << 20);
        error_set(error, memory ? "granted" : "refused");
        free(memory);
        return false;
    }
    for (int i = 0; i < (strcmp(task, "flood") == 0 ? 2 : 1); i++)
        packet_bytes(reply, request->bytes + request->offset, request->size - request->offset);
    return true;
}

static HelperDef own_def(void) {
    return (HelperDef){"../../tests/helper_test", "the task", {1, 64 << 20, 4 << 20}, NULL};
}

static bool ask(HelperDef def, const char *task, Packet *reply, Error *error) {
    Packet request = {0};
    packet_string(&request, (char **)&task);
    for (uint32_t i = 0; i < ECHO_BYTES / sizeof i; i++) PACKET_VALUE(&request, i);
    return helper_run(&def, &request, reply, error);
}

static void must_fail_with(HelperDef def, const char *task, const char *message) {
    Packet reply;
    Error error;
    assert_false(ask(def, task, &reply, &error));
    if (!strstr(error.message, message)) fail_msg("%s: %s", task, error.message);
}

static void a_long_request_is_answered(void **state) {
    (void)state;
    Packet reply;
    Error error;
    assert_true(ask(own_def(), "echo", &reply, &error));
    for (uint32_t i = 0, value; i < ECHO_BYTES / sizeof i; i++) {
        PACKET_VALUE(&reply, value);
        assert_int_equal(value, i);
    }
    assert_true(packet_finish(&reply, &error));
    packet_release(&reply);
}

static void a_task_that_goes_wrong_gives_a_message(void **state) {
    (void)state;
    must_fail_with(own_def(), "flood", "expands to more than 4 MiB, the limit for a file of its size");
    must_fail_with(own_def(), "crash", "the task crashed on it");
    must_fail_with(own_def(), "spin", "the task was still reading it after 1 s");
    if (memory_can_be_capped()) must_fail_with(own_def(), "allocate", "refused");
}

static void all_holds_when_the_caller_blocks_and_ignores_signals(void **state) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    signal(SIGCHLD, SIG_IGN);
    signal(SIGXCPU, SIG_IGN);
    a_long_request_is_answered(state);
    a_task_that_goes_wrong_gives_a_message(state);
    signal(SIGCHLD, SIG_DFL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void cancelling_ends_the_task(void **state) {
    (void)state;
    HelperDef def = own_def();
    def.limits.cpu_seconds = 10000;
    def.progress = &(Progress){.cancelled = true};
    must_fail_with(def, "spin", "cancelled");
}

static void a_missing_helper_is_named(void **state) {
    (void)state;
    HelperDef def = own_def();
    def.program = "swoop-absent";
    must_fail_with(def, "echo", "needs libexec/swoop/swoop-absent, which is missing");
}

int main(void) {
    if (getenv("SWOOP_TEST_IS_HELPER")) helper_serve(serve);
    setenv("SWOOP_TEST_IS_HELPER", "1", true);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_request_is_answered),
        cmocka_unit_test(a_task_that_goes_wrong_gives_a_message),
        cmocka_unit_test(all_holds_when_the_caller_blocks_and_ignores_signals),
        cmocka_unit_test(cancelling_ends_the_task),
        cmocka_unit_test(a_missing_helper_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
