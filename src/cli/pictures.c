#include "cli/pictures.h"

#include "base/clock.h"
#include "base/file.h"
#include "cli/bench.h"
#include "cli/compare.h"
#include "cli/outputs.h"
#include "cli/survey.h"
#include "cli/usage.h"
#include "images/picture_file.h"
#include "settings/options.h"
#include "viewport/survey.h"

enum { TURNTABLE_FRAMES = 120, SECONDS_BETWEEN_VIEWS = 2 };

// The comparison comes first, as the output may replace the reference.
static Status deliver(Batch *batch, const Scene *scene, const FrameRequest *request, const char *name,
                      int frame) {
    Status status = STATUS_DONE;
    if (batch->settings->reference) {
        FileName path = outputs_name(batch, batch->settings->reference, name, frame);
        status = compare_with_reference(batch, path.text, request->frame.look.background, name, frame);
    }
    Error error;
    return outputs_write(batch, scene, request, name, frame, &error)
               ? status
               : batch_fail(batch, STATUS_FAILED, &error);
}

// A simulation's times are in a unit of its own, so a frame is a step unless the user has given a rate.
static bool steps_through_series(const Settings *settings, const Scene *scene) {
    return scene_series(scene) && !settings->given[OPTION_FRAME_RATE];
}

// Unless it is given, a sequence goes along its path, once around, or once through the clip.
static int count_frames(const Batch *batch, const Scene *scene, size_t clip) {
    const Settings *settings = batch->settings;
    if (settings->given[OPTION_FRAMES]) return settings->frames;
    if (batch->path.count)
        return (int)clamp(1 + (double)(batch->path.count - 1) *
                                  ceil(SECONDS_BETWEEN_VIEWS * settings->frame_rate),
                          1, options[OPTION_FRAMES].high);
    if (settings->turntable) return TURNTABLE_FRAMES;
    if (!usage_is_sequence(settings)) return 1;
    if (steps_through_series(settings, scene)) return (int)scene_series(scene)->step_count;
    return (int)clamp(round(scene_clip_seconds(scene, clip) * settings->frame_rate), 1,
                      options[OPTION_FRAMES].high);
}

// What the path's views leave out is the first picture's.
static void follow_path(const Batch *batch, const FrameRequest *first, double share, FrameRequest *request) {
    Camera *camera = &request->frame.camera;
    *camera = camera_path_at(&batch->path, share);
    if (batch->path.views->view_angle == 0) camera->view_angle = first->frame.camera.view_angle;
    if (vec3_length(camera->view_up) == 0) camera->view_up = first->frame.camera.view_up;
    if (batch->settings->given[OPTION_PIXEL_SIZE]) survey_set_scale(request, batch->settings->pixel_size);
}

// The file's camera may be animated.
static Camera filming_camera(const Batch *batch, PreparedScene *prepared, double seconds) {
    Settings then = *batch->settings;
    then.animation_time = seconds;
    return frame_request_from_settings(&then, prepared, batch->pool).frame.camera;
}

static Status draw_sequence(Batch *batch, PreparedScene *prepared, const FrameRequest *first,
                            const char *name) {
    const Settings *settings = batch->settings;
    Progress *progress = &batch->meter.progress;
    int count = count_frames(batch, prepared->scene, first->clip);
    bool time_runs = !settings->turntable || settings->given[OPTION_FRAME_RATE];

    Status status = STATUS_DONE;
    FrameRequest request = *first;
    if (count == 1) request.frame.progress = progress;
    if (count == 1) viewport_expect_one_frame(batch->viewport, prepared, first);
    for (int frame = 0; frame < count; frame++) {
        progress_begin(progress, "drawing", (uint64_t)count);
        progress_advance(progress, (uint64_t)frame);
        if (time_runs) request.seconds = first->seconds + frame / settings->frame_rate;
        if (time_runs && frame > 0 && steps_through_series(settings, prepared->scene)) {
            const Clip *series = scene_series(prepared->scene);
            request.seconds =
                series->steps[(clip_step_at(series, first->seconds) + (size_t)frame) % series->step_count];
        }
        if (settings->camera_index >= 0 && frame > 0)
            request.frame.camera = filming_camera(batch, prepared, request.seconds);
        if (settings->turntable && frame > 0)
            request.frame.camera = camera_turned(&first->frame.camera, 2 * PI * frame / count);
        if (batch->path.count) follow_path(batch, first, (double)frame / int_max(count - 1, 1), &request);
        if (outputs_are_done(batch, name, frame)) continue;
        Error error;
        if (!viewport_render(batch->viewport, prepared, &request, &batch->picture, NULL, &error)) {
            error_prefix(&error, "%s", name);
            return batch_fail(batch, STATUS_FAILED, &error);
        }
        status = status_worse(status, deliver(batch, prepared->scene, &request, name, frame));
        if (status == STATUS_FAILED) break;
    }
    return status;
}

// The slow preparations show on the meter, whatever is drawn after them.
static bool complete(Batch *batch, PreparedScene *prepared, FrameRequest request, Error *error) {
    request.frame.progress = &batch->meter.progress;
    return viewport_complete(batch->viewport, prepared, &request, error);
}

Status pictures_make(Batch *batch, const Settings *opened, Scene *scene, const char *name,
                     double load_seconds) {
    double start = clock_seconds();
    Error error;
    OpenDef def = {.pool = batch->pool, .progress = &batch->meter.progress};

    PreparedScene *prepared = viewport_prepare(scene, batch->settings, &def, &error);
    FrameRequest request =
        prepared ? frame_request_from_settings(opened, prepared, batch->pool) : (FrameRequest){0};
    if (prepared) batch_warn_of_scene(batch, name, prepared->scene);

    Status status;
    if (!prepared || !complete(batch, prepared, request, &error) ||
        !survey_report(batch, prepared->scene, &request, &error)) {
        error_prefix(&error, "%s", name);
        status = batch_fail(batch, STATUS_FAILED, &error);
    } else if (!batch->settings->bench) {
        status = draw_sequence(batch, prepared, &request, name);
    } else if (bench_run(batch, prepared, &request, load_seconds + clock_seconds() - start, &error)) {
        status = deliver(batch, prepared->scene, &request, name, 0);
    } else {
        status = batch_fail(batch, STATUS_FAILED, &error);
    }
    prepared_scene_destroy(prepared);
    return status;
}
