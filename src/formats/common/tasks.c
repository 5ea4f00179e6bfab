#include "formats/common/tasks.h"

typedef struct {
    const Progress *progress;
    ReadTask *task;
    void *context;
    atomic_size_t first_failed;
    atomic_flag reporting; // guards `error`
    Error *error;
} Job;

static void run_task(void *context, size_t index, int worker) {
    (void)worker;
    Job *job = context;
    Error error;
    if (index > job->first_failed || progress_cancelled(job->progress)) return;
    if (job->task(job->context, index, &error)) return;
    while (atomic_flag_test_and_set(&job->reporting)) continue;
    if (index < job->first_failed) {
        job->first_failed = index;
        *job->error = error;
    }
    atomic_flag_clear(&job->reporting);
}

bool tasks_run(const Source *source, size_t count, ReadTask *task, void *context, Error *error) {
    Job job = {source->def->progress, task, context, count, ATOMIC_FLAG_INIT, error};
    pool_run(source->def->pool, count, run_task, &job);
    return source_check_cancelled(source, error) && job.first_failed == count;
}
