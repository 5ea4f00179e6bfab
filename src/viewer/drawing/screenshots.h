// Screenshots, drawn and saved in the background, in turn. Each has a snapshot of its own, so the user is
// free to move on, even to another model.
#pragma once

#include "viewer/drawing/framebuffer.h"
#include "viewer/job.h"
#include "viewer/models/model.h"

typedef struct Screenshot Screenshot;

// Zeroed, it is idle. It must stay where it is.
typedef struct {
    Job job;
    Screenshot *first;                  // the job's
    char saved[sizeof(ModelName) + 32]; // the path of the last
} Screenshots;

// If `shown`, which may be NULL, is the very picture, it is not drawn again. Fails when out of memory.
bool screenshots_add(Screenshots *screenshots, const Model *model, const Snapshot *snapshot,
                     const FrameRequest *request, const Framebuffer *shown, Error *error);
// Reports the end of each once. JOB_FAILED leaves a message in `error`.
JobState screenshots_poll(Screenshots *screenshots, Error *error);
// Drops them all, without waiting. One that is being written is finished.
void screenshots_cancel(Screenshots *screenshots);
void screenshots_release(Screenshots *screenshots);

static inline bool screenshots_are_due(const Screenshots *screenshots) {
    return screenshots->first && !screenshots->job.progress.cancelled;
}
