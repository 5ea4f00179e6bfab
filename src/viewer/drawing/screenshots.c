#include "viewer/drawing/screenshots.h"

#include "base/memory.h"
#include "base/stamp.h"
#include "images/picture_file.h"
#include "viewer/drawing/passes.h"

#include <stdio.h>

struct Screenshot {
    Screenshot *next;
    const Snapshot *snapshot; // NULL if the framebuffer has the picture already
    Framebuffer framebuffer;
    int threads;
    Simd simd;
    ModelName stem;
    char path[sizeof(ModelName) + 32];
    bool written;
};

// With all that follow it.
static void destroy(Screenshot *screenshot) {
    for (Screenshot *next; screenshot; screenshot = next) {
        next = screenshot->next;
        snapshot_release(screenshot->snapshot);
        framebuffer_release(&screenshot->framebuffer);
        free(screenshot);
    }
}

static bool draw(Screenshot *screenshot, Pool *pool, Progress *progress, Error *error) {

    Viewport *viewport = viewport_create(pool, screenshot->simd, error);
    bool ok = viewport && framebuffer_draw(&screenshot->framebuffer, viewport, screenshot->snapshot, false,
                                           progress, error);
    viewport_destroy(viewport);
    // Here, because it may be the last hold on a model, which is slow to free.
    snapshot_release(screenshot->snapshot);
    screenshot->snapshot = NULL;
    return ok;
}

static bool draw_and_save(void *context, Pool *pool, Progress *progress, Error *error) {
    Screenshot *screenshot = context;
    if ((screenshot->snapshot && !draw(screenshot, pool, progress, error)) || progress_cancelled(progress))
        return false;
    int number = 1;
    do
        snprintf(screenshot->path, sizeof screenshot->path, "swoop-%s-%03d.png", screenshot->stem.text,
                 number++);
    while (stamp_of(screenshot->path).exists);
    const Picture *picture = &screenshot->framebuffer.picture;
    PngDef png = {picture->pixels, picture->width, picture->height, .pool = pool};
    screenshot->written = picture_file_write_png(screenshot->path, &png, error);
    return screenshot->written;
}

static void start_first(Screenshots *screenshots) {
    Screenshot *first = screenshots->first;
    if (first && !screenshots->job.started)
        job_start(&screenshots->job,
                  (JobDef){draw_and_save, first, .background = true, .threads = first->threads});
}

bool screenshots_add(Screenshots *screenshots, const Model *model, const Snapshot *snapshot,
                     const FrameRequest *request, const Framebuffer *shown, Error *error) {
    Screenshot *screenshot = malloc(sizeof *screenshot);
    if (!screenshot) return error_out_of_memory(error);
    *screenshot = (Screenshot){.framebuffer.request = *request,
                               .threads = model->settings.threads,
                               .simd = model->settings.simd,
                               .stem = model_paths_stem(&model->paths)};
    Picture *picture = &screenshot->framebuffer.picture;
    if (shown && figure_is_empty(&request->figure) && shown->revision == snapshot->revision &&
        requests_share_view(&shown->request, request) && requests_share_look(&shown->request, request))
        *picture = (Picture){request->width, request->height,
                             .pixels = memory_copy(shown->picture.pixels,
                                                   (size_t)request->width * request->height, sizeof(Pixel))};
    if (!picture->pixels) screenshot->snapshot = snapshot_retain(snapshot);

    Screenshot **end = &screenshots->first;
    while (*end) end = &(*end)->next;
    *end = screenshot;
    start_first(screenshots);
    return true;
}

JobState screenshots_poll(Screenshots *screenshots, Error *error) {
    JobState state = job_poll(&screenshots->job);
    if (state == JOB_IDLE || state == JOB_RUNNING) return state;
    Screenshot *ended = screenshots->first;
    if (ended->written) {
        state = JOB_SUCCEEDED; // even if it was cancelled too late
        snprintf(screenshots->saved, sizeof screenshots->saved, "%s", ended->path);
    }
    if (state == JOB_FAILED) *error = screenshots->job.error;
    screenshots->first = ended->next;
    ended->next = NULL;
    destroy(ended);
    start_first(screenshots);
    return state;
}

void screenshots_cancel(Screenshots *screenshots) {
    if (!screenshots->first) return;
    job_cancel(&screenshots->job);
    destroy(screenshots->first->next);
    screenshots->first->next = NULL;
}

void screenshots_release(Screenshots *screenshots) {
    job_stop(&screenshots->job);
    destroy(screenshots->first);
}
