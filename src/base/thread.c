#include "base/thread.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

struct Thread {
    pthread_t handle;
    void (*run)(void *context);
    void *context;
};

static void *thread_main(void *argument) {
    Thread *thread = argument;
    // The mask is inherited from the host's thread, and base/mapping.c must see this one's faults.
    sigset_t faults;
    sigemptyset(&faults);
    sigaddset(&faults, SIGBUS);
    pthread_sigmask(SIG_UNBLOCK, &faults, NULL);
    thread->run(thread->context);
    return NULL;
}

Thread *thread_start(void (*run)(void *context), void *context) {
    Thread *thread = malloc(sizeof *thread);
    if (!thread) return NULL;
    *thread = (Thread){.run = run, .context = context};
    if (pthread_create(&thread->handle, NULL, thread_main, thread) == 0) return thread;
    free(thread);
    return NULL;
}

void thread_join(Thread *thread) {
    if (!thread) return;
    pthread_join(thread->handle, NULL);
    free(thread);
}

void thread_forget(Thread *thread) { free(thread); }

void thread_lower_priority(void) {
#ifdef __linux__
    // Only on Linux is the nice value the thread's own; elsewhere this would slow the whole process.
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + 5);
#endif
}

void thread_sleep(double seconds) {
    if (seconds <= 0) return;
    time_t whole = (time_t)seconds;
    nanosleep(&(struct timespec){.tv_sec = whole, .tv_nsec = (long)((seconds - (double)whole) * 1e9)}, NULL);
}
