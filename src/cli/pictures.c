#include "cli/pictures.h"

#include "base/clock.h"
#include "base/file.h"
#include "cli/bench.h"
#include "cli/compare.h"
#include "cli/pattern.h"
#include "cli/usage.h"
#include "images/picture_file.h"
#include "settings/options.h"

enum { TURNTABLE_FRAMES = 120 };

// A terrain can be a PNG, and `--output '{model}.png'` would put its picture in its place.
static bool check_not_an_input(const Studio *studio, const char *path, Error *error) {
    if (!file_is_regular(path)) return true;
    bool is_input = studio->settings->drape && file_is_same(path, studio->settings->drape);
    for (size_t i = 0; i < studio->inputs.count && !is_input; i++)
        is_input = file_is_same(path, studio->inputs.paths[i]);
    return !is_input || error_set(error, "%s is an input, and is not overwritten", path);
}

static bool write_files(Studio *studio, const char *name, int frame, Error *error) {
    const Settings *settings = studio->settings;
    const Picture *picture = &studio->picture;
    FileName colours = {""};
    if (settings->output) {
        colours = pattern_expand(settings->output, name, frame);
        PngDef png = {picture->pixels, picture->width, picture->height, .pool = studio->pool};
        if (!check_not_an_input(studio, colours.text, error) ||
            !picture_file_write_png(colours.text, &png, error))
            return false;
    }
    if (!settings->depth_output) return true;
    FileName depths = pattern_expand(settings->depth_output, name, frame);
    // Two spellings of one name show only once the file exists.
    if (file_is_regular(depths.text) && file_is_same(depths.text, colours.text))
        return error_set(error, "%s holds the picture, and is not overwritten with its depths", depths.text);
    return check_not_an_input(studio, depths.text, error) &&
           picture_file_write_pfm(depths.text, picture->depth, picture->width, picture->height, error);
}

// The comparison comes first, as the output may replace the reference.
static Status deliver(Studio *studio, const Shot *shot, const char *name, int frame) {
    Status status = STATUS_DONE;
    if (studio->settings->reference) {
        FileName path = pattern_expand(studio->settings->reference, name, frame);
        status = compare_with_reference(studio, path.text, shot->frame.look.background);
    }
    Error error;
    return write_files(studio, name, frame, &error) ? status : studio_fail(studio, STATUS_FAILED, &error);
}

// Unless it is given, a sequence goes once around, or once through the clip.
static int count_frames(const Settings *settings, const Scene *scene, size_t clip) {
    if (settings->given[OPTION_FRAMES]) return settings->frames;
    if (settings->turntable) return TURNTABLE_FRAMES;
    if (!usage_is_sequence(settings)) return 1;
    return (int)clamp(round(scene_clip_seconds(scene, clip) * settings->frame_rate), 1,
                      options[OPTION_FRAMES].high);
}

static Status draw_sequence(Studio *studio, Stage *stage, const Shot *first, const char *name) {
    const Settings *settings = studio->settings;
    Progress *progress = &studio->meter.progress;
    int count = count_frames(settings, stage->scene, first->clip);
    bool time_runs = !settings->turntable || settings->given[OPTION_FRAME_RATE];

    Status status = STATUS_DONE;
    Shot shot = *first;
    if (count == 1) shot.frame.progress = progress;
    for (int frame = 0; frame < count; frame++) {
        progress_begin(progress, "drawing", (uint64_t)count);
        progress_advance(progress, (uint64_t)frame);
        if (time_runs) shot.seconds = first->seconds + frame / settings->frame_rate;
        if (settings->turntable && frame > 0)
            shot.frame.camera = camera_turned(&first->frame.camera, 2 * PI * frame / count);
        Error error;
        if (!studio_draw(studio, stage, &shot, NULL, &error)) {
            error_prefix(&error, "%s", name);
            return studio_fail(studio, STATUS_FAILED, &error);
        }
        status = status_worse(status, deliver(studio, &shot, name, frame));
        if (status == STATUS_FAILED) break;
    }
    return status;
}

Status pictures_make(Studio *studio, Scene *scene, const char *name, double load_seconds) {
    double start = clock_seconds();
    Error error;
    StageDef def = {.pool = studio->pool, .progress = &studio->meter.progress, .release_sources = true};
    Stage *stage = stage_create(scene, &def, &error);
    Shot shot = stage ? shot_from_settings(studio->settings, stage, studio->pool) : (Shot){0};

    Status status;
    if (!stage || !shot_prepare(&shot, stage, def.pool, def.progress, &error)) {
        error_prefix(&error, "%s", name);
        status = studio_fail(studio, STATUS_FAILED, &error);
    } else if (!studio->settings->bench) {
        status = draw_sequence(studio, stage, &shot, name);
    } else if (bench_run(studio, stage, &shot, load_seconds + clock_seconds() - start, &error)) {
        status = deliver(studio, &shot, name, 0);
    } else {
        status = studio_fail(studio, STATUS_FAILED, &error);
    }
    if (stage) stage_destroy(stage);
    return status;
}
