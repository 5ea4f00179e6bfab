// Opens models in the background. Of several requests, only the latest matters.
#pragma once

#include "viewer/models/model.h"

// A zeroed loader is idle. It must stay where it is while it works.
typedef struct {
    Job job;
    Model *loading;
    Model *waiting;   // until `loading` has noticed that it is cancelled
    Model *discarded; // a list, waiting to be destroyed
    Job disposal;
} Loader;

// Takes over a model that is not loaded yet.
void loader_request(Loader *loader, Model *model);
// JOB_SUCCEEDED hands over the model, and JOB_FAILED leaves a message in loader->job.error.
JobState loader_poll(Loader *loader, Model **model);
void loader_cancel(Loader *loader);
// Destroys a model in the background, once its poser has no users, since it may be slow to stop and to free.
// Accepts NULL.
void loader_discard(Loader *loader, Model *model);
// Cancels and waits. False if the reader is stuck, as on a pipe: it then still uses the loader's memory.
bool loader_stop(Loader *loader);

static inline bool loader_is_busy(const Loader *loader) { return loader->loading; }
// Whether a model is still to come: a reader that is cancelled may be busy for a while yet.
static inline bool loader_is_awaited(const Loader *loader) {
    return loader->waiting || (loader->loading && !loader->job.progress.cancelled);
}
