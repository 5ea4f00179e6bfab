// Work on another thread, which the event thread starts and looks in on but need never wait for.
#pragma once

#include "base/error.h"
#include "base/gate.h"
#include "base/pool.h"
#include "base/progress.h"
#include "base/thread.h"

typedef bool JobFunction(void *context, Pool *pool, Progress *progress, Error *error);

typedef struct {
    JobFunction *run;
    void *context;
    // A background job gives way to the frames, and gets a pool of `threads` to itself. Others get none.
    bool background;
    int threads;
} JobDef;

// A zeroed job is idle. It must stay where it is while it runs.
typedef struct {
    JobDef def;
    Progress progress;
    Error error;
    Thread *thread;
    bool started, succeeded;
    atomic_bool finished;
    Gate *posted, *done; // only with a thread that is kept
    Gate *hold;          // if set, each run first waits for it: a slow job, for tests
} Job;

typedef enum { JOB_IDLE, JOB_RUNNING, JOB_SUCCEEDED, JOB_FAILED, JOB_CANCELLED } JobState;

// For work that comes many times a second: all runs share one thread, until job_release().
bool job_keep_thread(Job *job, Error *error);
// Stops the job and ends its thread.
void job_release(Job *job);

// The job must be idle.
void job_start(Job *job, JobDef def);
// Reports the end of a job once, after which it is idle. JOB_FAILED leaves a message in job->error.
JobState job_poll(Job *job);
// Returns when a job with a kept thread has ended, or after so many seconds.
void job_wait(Job *job, double seconds);
// Asks it to stop, without waiting.
void job_cancel(Job *job);
// Cancels it, waits, and leaves it idle.
void job_stop(Job *job);
