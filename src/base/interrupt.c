// Blocking the signals would not do, as any thread that a library has started could still take them.
//
// The handler writes `received` and then reads `holders`, and a holder does the reverse. So at least one of
// them sees the other, and the process ends either before the hold or after it.
#include "base/interrupt.h"

#include "base/memory.h"

#include <signal.h>
#include <stdatomic.h>

static atomic_int received, holders;

static void end_if_received(void) {
    int number = received;
    if (!number) return;
    signal(number, SIG_DFL);
    raise(number);
}

static void on_signal(int number) {
    received = number;
    if (holders == 0) end_if_received();
}

void interrupt_install(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction old;
        // One that is ignored, as under nohup, stays so.
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(numbers[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); // a write past `ulimit -f` then fails like any other
}

void interrupt_hold(void) {
    if (holders++ == 0) end_if_received();
}

void interrupt_allow(void) {
    if (--holders == 0) end_if_received();
}
