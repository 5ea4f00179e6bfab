// How a long job tells another thread where it is, and is told to stop. Jobs accept NULL for "nobody asks".
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    _Atomic(const char *) step; // a string literal such as "reading"; NULL before the first step
    _Atomic uint64_t done, total;
    atomic_bool cancelled; // a cancelled job soon fails, and its message is not for showing
} Progress;

static inline void progress_begin(Progress *progress, const char *step, uint64_t total) {
    if (!progress) return;
    progress->done = 0;
    progress->total = total;
    progress->step = step;
}

static inline bool progress_cancelled(const Progress *progress) { return progress && progress->cancelled; }

// Any thread may call this. Returns false once the job should stop.
static inline bool progress_advance(Progress *progress, uint64_t amount) {
    if (progress) progress->done += amount;
    return !progress_cancelled(progress);
}

// Of the current step, from 0 to 1.
static inline double progress_fraction(const Progress *progress) {
    uint64_t done = progress->done, total = progress->total;
    return done >= total ? total > 0 : (double)done / (double)total;
}
