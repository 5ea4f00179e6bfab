// Working memory for one task, handed out like a stack: a function that takes a Scratch by value gives back
// all that it took by returning.
#pragma once

#include "base/memory.h"

#include <assert.h>
#include <string.h>

typedef struct {
    char *next, *end;
} Scratch;

static inline void *scratch_take(Scratch *scratch, size_t count, size_t size) {
    char *taken = scratch->next;
    scratch->next += (count * size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    assert(scratch->next <= scratch->end);
    return taken;
}

static inline void *scratch_filled(Scratch *scratch, size_t count, size_t size, int byte) {
    return memset(scratch_take(scratch, count, size), byte, count * size);
}

// The memory of every worker of a pool, allocated when the worker first asks.
typedef struct {
    char **blocks;
    int worker_count;
    size_t bytes;
} ScratchPool;

static inline bool scratch_pool_init(ScratchPool *pool, int worker_count, size_t bytes) {
    *pool = (ScratchPool){memory_zeroed((size_t)worker_count, sizeof(char *)), worker_count, bytes};
    return pool->blocks;
}

static inline bool scratch_pool_get(ScratchPool *pool, int worker, Scratch *scratch) {
    if (!pool->blocks[worker]) pool->blocks[worker] = memory_aligned(pool->bytes, 1);
    if (!pool->blocks[worker]) return false;
    *scratch = (Scratch){pool->blocks[worker], pool->blocks[worker] + pool->bytes};
    return true;
}

static inline void scratch_pool_release(ScratchPool *pool) {
    for (int i = 0; pool->blocks && i < pool->worker_count; i++) free(pool->blocks[i]);
    free(pool->blocks);
    pool->blocks = NULL;
}
