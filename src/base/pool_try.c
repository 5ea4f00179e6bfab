#include "base/pool_try.h"

typedef struct {
    const Progress *progress;
    FallibleTask *task;
    void *context;
    atomic_size_t first_failed;
    atomic_flag reporting; // guards `error`
    Error *error;
} Job;

static void run_task(void *context, size_t index, int worker) {
    Job *job = context;
    Error error;
    if (index > job->first_failed || progress_cancelled(job->progress)) return;
    if (job->task(job->context, index, worker, &error)) return;
    while (atomic_flag_test_and_set(&job->reporting)) continue;
    if (index < job->first_failed) {
        job->first_failed = index;
        *job->error = error;
    }
    atomic_flag_clear(&job->reporting);
}

bool pool_try(Pool *pool, size_t count, FallibleTask *task, void *context, const Progress *progress,
              Error *error) {
    Job job = {progress, task, context, count, ATOMIC_FLAG_INIT, error};
    pool_run(pool, count, run_task, &job);
    if (progress_cancelled(progress)) return error_set(error, "cancelled");
    return job.first_failed == count;
}
