#include "viewer/models/loader.h"

#include "base/clock.h"

static const double stop_timeout_seconds = 1;

static void start(Loader *loader, Model *model) {
    loader->loading = model;
    if (model)
        job_start(&loader->job,
                  (JobDef){model_load, model, .background = true, .threads = model->settings.threads});
}

void loader_request(Loader *loader, Model *model) {
    loader_cancel(loader);
    if (loader->loading)
        loader->waiting = model;
    else
        start(loader, model);
}

static bool dispose(void *model, Pool *no_pool, Progress *progress, Error *error) {
    (void)no_pool, (void)progress, (void)error;
    model_destroy(model);
    return true;
}

static void dispose_of_next(Loader *loader) {
    Model *model = loader->discarded;
    if (job_poll(&loader->disposal) == JOB_RUNNING || !model || model->poser.users > 0) return;
    loader->discarded = model->next_discarded;
    job_start(&loader->disposal, (JobDef){.run = dispose, .context = model});
    if (!loader->disposal.thread) model_destroy(model);
}

JobState loader_poll(Loader *loader, Model **model) {
    dispose_of_next(loader);
    JobState state = job_poll(&loader->job);
    if (state == JOB_IDLE || state == JOB_RUNNING) return state;
    if (state == JOB_SUCCEEDED)
        *model = loader->loading;
    else
        loader_discard(loader, loader->loading);
    start(loader, loader->waiting);
    loader->waiting = NULL;
    return loader->loading ? JOB_RUNNING : state;
}

void loader_cancel(Loader *loader) {
    job_cancel(&loader->job);
    model_destroy(loader->waiting);
    loader->waiting = NULL;
}

void loader_discard(Loader *loader, Model *model) {
    if (!model) return;
    model_cancel(model);
    model->next_discarded = loader->discarded;
    loader->discarded = model;
}

bool loader_stop(Loader *loader) {
    loader_cancel(loader);
    Model *none = NULL; // a cancelled job hands over nothing
    for (double deadline = clock_seconds() + stop_timeout_seconds;
         loader_poll(loader, &none) == JOB_RUNNING;) {
        if (clock_seconds() > deadline) return false;
        thread_sleep(0.002);
    }
    for (job_stop(&loader->disposal); loader->discarded; job_stop(&loader->disposal)) dispose_of_next(loader);
    return true;
}
