// A fixed set of workers that share out numbered tasks.
#pragma once

#include <stddef.h>

typedef struct Pool Pool;

enum { POOL_MAX_THREADS = 1024 };

// `worker` is below pool_size(), and no two tasks that run at once share it: it indexes scratch memory.
typedef void PoolTask(void *context, size_t index, int worker);

// `threads` counts the caller; 0 means every core that the process may use. The pool is smaller if the
// system refuses threads, and NULL when out of memory. Every function takes NULL for a pool of one.
Pool *pool_create(int threads);
void pool_destroy(Pool *pool);
int pool_size(const Pool *pool);

// Runs task(context, i, worker) for each i below `count`, starting them in order, and returns when all are
// done. The caller works too. One thread at a time may call this, and a task may not.
void pool_run(Pool *pool, size_t count, PoolTask *task, void *context);

// The same for the items [0, count), cut into runs of `grain`. The cuts do not depend on the pool's size.
typedef void PoolRangeTask(void *context, size_t begin, size_t end, int worker);
void pool_run_ranges(Pool *pool, size_t count, size_t grain, PoolRangeTask *task, void *context);
