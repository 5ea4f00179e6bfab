#include "viewer/job.h"

#include <assert.h>

static void run(void *context) {
    Job *job = context;
    Pool *pool = NULL;
    if (job->def.background) {
        // First, because the pool's threads inherit the priority.
        thread_lower_priority();
        pool = pool_create(job->def.threads);
    }
    job->succeeded = job->def.run(job->def.context, pool, &job->progress, &job->error);
    pool_destroy(pool);
    job->finished = true;
}

void job_start(Job *job, JobDef def) {
    assert(!job->started);
    job->def = def;
    job->started = true;
    job->finished = false;
    job->progress.cancelled = false;
    progress_begin(&job->progress, NULL, 0);
    job->thread = thread_start(run, job);
    if (job->thread) return;
    job->succeeded = error_set(&job->error, "cannot start a thread");
    job->finished = true;
}

static void join(Job *job) {
    thread_join(job->thread);
    job->thread = NULL;
    job->started = false;
}

JobState job_poll(Job *job) {
    if (!job->started) return JOB_IDLE;
    if (!job->finished) return JOB_RUNNING;
    join(job);
    return job->progress.cancelled ? JOB_CANCELLED : job->succeeded ? JOB_SUCCEEDED : JOB_FAILED;
}

void job_cancel(Job *job) { job->progress.cancelled = true; }

void job_stop(Job *job) {
    job_cancel(job);
    join(job);
}
