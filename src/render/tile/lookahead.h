// Memory that the next cluster will need, fetched in helpings between the steps of the present one.
//
// A core has only a dozen or so cache misses in flight. Asked for a whole cluster at once, it would stand
// still until the first of them came back.
#pragma once

#include "base/memory.h"

#include <stdint.h>

enum { LOOKAHEAD_HELPING = 6 * CACHE_LINE };

typedef struct {
    const char *next, *end;
} Lookahead;

// The empty assembly keeps the compiler from deleting a loop that it sees no effect of.
static inline void lookahead_fetch(Lookahead *ahead, size_t bytes) {
    size_t left = (size_t)(ahead->end - ahead->next);
    const char *line = ahead->next;
    for (ahead->next += bytes < left ? bytes : left; line < ahead->next; line += CACHE_LINE) {
        __builtin_prefetch(line);
        __asm__ volatile("");
    }
}

static inline void lookahead_step(Lookahead *ahead) {
    if (ahead->next != ahead->end) lookahead_fetch(ahead, LOOKAHEAD_HELPING);
}

static inline void lookahead_finish(Lookahead *ahead) {
    if (ahead->next != ahead->end) lookahead_fetch(ahead, SIZE_MAX);
}

static inline void lookahead_begin(Lookahead *ahead, const void *start, const void *end) {
    *ahead = (Lookahead){start, end};
    lookahead_step(ahead);
}
