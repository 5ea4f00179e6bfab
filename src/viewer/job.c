#include "viewer/job.h"

#include <assert.h>
#include <math.h>

static void run(void *context) {
    Job *job = context;
    if (job->hold) gate_wait(job->hold, INFINITY);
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

// A job without a function asks the thread to end.
static void serve(void *context) {
    Job *job = context;
    while (gate_wait(job->posted, INFINITY) && job->def.run) {
        gate_shut(job->posted);
        run(job);
        gate_open(job->done);
    }
}

bool job_keep_thread(Job *job, Error *error) {
    job->posted = gate_create();
    job->done = gate_create();
    if (job->posted && job->done) job->thread = thread_start(serve, job);
    return job->thread || error_set(error, "cannot start a thread");
}

void job_release(Job *job) {
    job_stop(job);
    if (job->thread) {
        job->def.run = NULL;
        gate_open(job->posted);
        thread_join(job->thread);
    }
    gate_destroy(job->posted);
    gate_destroy(job->done);
}

void job_start(Job *job, JobDef def) {
    assert(!job->started);
    job->def = def;
    job->started = true;
    job->finished = false;
    job->progress.cancelled = false;
    progress_begin(&job->progress, NULL, 0);
    if (job->posted) {
        assert(!def.background); // a thread cannot take its priority back
        gate_shut(job->done);
        gate_open(job->posted);
        return;
    }
    job->thread = thread_start(run, job);
    if (job->thread) return;
    job->succeeded = error_set(&job->error, "cannot start a thread");
    job->finished = true;
}

static void join(Job *job) {
    if (job->posted) {
        job_wait(job, INFINITY);
    } else {
        thread_join(job->thread);
        job->thread = NULL;
    }
    job->started = false;
}

JobState job_poll(Job *job) {
    if (!job->started) return JOB_IDLE;
    if (!job->finished) return JOB_RUNNING;
    join(job);
    return job->progress.cancelled ? JOB_CANCELLED : job->succeeded ? JOB_SUCCEEDED : JOB_FAILED;
}

void job_wait(Job *job, double seconds) {
    if (job->started && job->done) gate_wait(job->done, seconds);
}

void job_cancel(Job *job) { job->progress.cancelled = true; }

void job_stop(Job *job) {
    job_cancel(job);
    join(job);
}
