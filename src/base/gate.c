#include "base/gate.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

struct Gate {
    pthread_mutex_t lock;
    pthread_cond_t opened;
    bool open;
};

Gate *gate_create(void) {
    Gate *gate = calloc(1, sizeof *gate);
    if (!gate) return NULL;
    pthread_condattr_t steady; // so that setting the date does not stretch a wait
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&gate->opened, &steady);
    pthread_condattr_destroy(&steady);
    pthread_mutex_init(&gate->lock, NULL);
    return gate;
}

void gate_destroy(Gate *gate) {
    if (!gate) return;
    pthread_cond_destroy(&gate->opened);
    pthread_mutex_destroy(&gate->lock);
    free(gate);
}

static void set(Gate *gate, bool open) {
    pthread_mutex_lock(&gate->lock);
    gate->open = open;
    if (open) pthread_cond_broadcast(&gate->opened);
    pthread_mutex_unlock(&gate->lock);
}

void gate_open(Gate *gate) { set(gate, true); }
void gate_shut(Gate *gate) { set(gate, false); }

static struct timespec moment_after(double seconds) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    double whole, fraction = modf(seconds + (double)now.tv_nsec / 1e9, &whole);
    return (struct timespec){.tv_sec = now.tv_sec + (time_t)whole, .tv_nsec = (long)(fraction * 1e9)};
}

bool gate_wait(Gate *gate, double seconds) {
    pthread_mutex_lock(&gate->lock);
    if (isinf(seconds)) {
        while (!gate->open) pthread_cond_wait(&gate->opened, &gate->lock);
    } else if (seconds > 0) {
        struct timespec deadline = moment_after(seconds);
        while (!gate->open && pthread_cond_timedwait(&gate->opened, &gate->lock, &deadline) == 0) continue;
    }
    bool open = gate->open;
    pthread_mutex_unlock(&gate->lock);
    return open;
}
