// A job is over when its tasks are, not when every worker has looked at it. So a worker that the system
// has not scheduled holds nobody up, and the pool stays fast with more threads than cores.
#include "base/pool.h"

#include "base/clock.h"
#include "base/cpu.h"
#include "base/memory.h"
#include "base/thread.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

// Waking a sleeping thread takes about this long, so a thread that waits first polls for as long.
static const double poll_seconds = 100e-6;

typedef struct {
    Pool *pool;
    Thread *thread;
    int index;
} Worker;

struct Pool {
    // The job. A worker reads it only after claiming a task, when it cannot change.
    PoolTask *task;
    void *context;
    size_t count;
    atomic_size_t unclaimed, unfinished;
    atomic_bool closing;

    pthread_mutex_t lock;
    pthread_cond_t job_posted, job_finished;
    pid_t process; // in which the workers run
    int size;
    Worker workers[]; // [0] stands for the caller
};

static bool has_work(Pool *pool) { return pool->unclaimed > 0 || pool->closing; }
static bool is_finished(Pool *pool) { return pool->unfinished == 0; }

static void wait_until(Pool *pool, bool (*holds)(Pool *), pthread_cond_t *signal) {
    for (double deadline = clock_seconds() + poll_seconds; clock_seconds() < deadline; sched_yield())
        if (holds(pool)) return;
    pthread_mutex_lock(&pool->lock);
    while (!holds(pool)) pthread_cond_wait(signal, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static void announce(Pool *pool, pthread_cond_t *signal) {
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(signal);
    pthread_mutex_unlock(&pool->lock);
}

static void run_unclaimed_tasks(Pool *pool, int worker) {
    for (size_t left = pool->unclaimed; left > 0;) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1)) continue;
        pool->task(pool->context, pool->count - left, worker);
        if (--pool->unfinished == 0) announce(pool, &pool->job_finished);
        left = pool->unclaimed;
    }
}

static void worker_main(void *context) {
    const Worker *worker = context;
    while (!worker->pool->closing) {
        run_unclaimed_tasks(worker->pool, worker->index);
        wait_until(worker->pool, has_work, &worker->pool->job_posted);
    }
}

// Returns how many workers there are with the caller, which is less than `count` if the system refuses
// threads.
static int start_workers(Pool *pool, int count) {
    pool->process = getpid();
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->job_posted, NULL);
    pthread_cond_init(&pool->job_finished, NULL);
    for (int i = 1; i < count; i++) {
        Worker *worker = &pool->workers[i];
        *worker = (Worker){.pool = pool, .index = i};
        worker->thread = thread_start(worker_main, worker);
        if (!worker->thread) return i;
    }
    return count;
}

// fork() copies only the thread that calls it. The child's lock and conditions are as the parent's workers
// left them, held or waited on for ever, so they are made anew.
static void restart_if_forked(Pool *pool, int count) {
    if (pool->process == getpid()) return;
    for (int i = 1; i < pool->size; i++) {
        thread_forget(pool->workers[i].thread);
        pool->workers[i].thread = NULL;
    }
    start_workers(pool, count);
}

Pool *pool_create(int threads) {
    if (threads <= 0) threads = cpu_count();
    if (threads > POOL_MAX_THREADS) threads = POOL_MAX_THREADS;
    Pool *pool = memory_zeroed(1, sizeof *pool + (size_t)threads * sizeof(Worker));
    if (pool) pool->size = start_workers(pool, threads);
    return pool;
}

void pool_destroy(Pool *pool) {
    if (!pool) return;
    restart_if_forked(pool, 1);
    pool->closing = true;
    announce(pool, &pool->job_posted);
    for (int i = 1; i < pool->size; i++) thread_join(pool->workers[i].thread);
    pthread_cond_destroy(&pool->job_finished);
    pthread_cond_destroy(&pool->job_posted);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

int pool_size(const Pool *pool) { return pool ? pool->size : 1; }

void pool_run(Pool *pool, size_t count, PoolTask *task, void *context) {
    if (!pool || pool->size == 1 || count <= 1) {
        for (size_t i = 0; i < count; i++) task(context, i, 0);
        return;
    }
    restart_if_forked(pool, pool->size);
    pool->task = task;
    pool->context = context;
    pool->count = count;
    pool->unfinished = count;
    pool->unclaimed = count;
    announce(pool, &pool->job_posted);
    run_unclaimed_tasks(pool, 0);
    wait_until(pool, is_finished, &pool->job_finished);
}

typedef struct {
    PoolRangeTask *task;
    void *context;
    size_t count, grain;
} RangeJob;

static void run_range(void *context, size_t index, int worker) {
    const RangeJob *job = context;
    size_t begin = index * job->grain;
    job->task(job->context, begin, job->count - begin < job->grain ? job->count : begin + job->grain, worker);
}

void pool_run_ranges(Pool *pool, size_t count, size_t grain, PoolRangeTask *task, void *context) {
    RangeJob job = {.task = task, .context = context, .count = count, .grain = grain};
    pool_run(pool, (count + grain - 1) / grain, run_range, &job);
}
