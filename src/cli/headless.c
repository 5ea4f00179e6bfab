#include "cli/headless.h"

#include "base/clock.h"
#include "base/output.h"
#include "cli/info.h"
#include "cli/pattern.h"
#include "cli/pictures.h"
#include "cli/usage.h"

#include <string.h>

// With no files, the built-in scene is the one input.
static size_t input_count(const Studio *studio) {
    return studio->settings->file_count ? studio->inputs.count : 1;
}

static const char *input_name(const Studio *studio, size_t index) {
    return studio->inputs.count ? studio->inputs.paths[index] : builtin_names[studio->settings->scene];
}

typedef struct {
    Studio *studio;
    double seconds; // spent on reporting, which is no part of loading
} Reporter;

// Says what there is to say about one input.
static bool report_input(void *context, const char *name, Scene *scene, Error *error) {
    Reporter *reporter = context;
    Studio *studio = reporter->studio;
    const Settings *settings = studio->settings;
    for (size_t i = 0; i < scene->warning_count; i++) {
        Error warning;
        error_set(&warning, "%s: %s", name, scene->warnings[i]);
        studio_warn(studio, warning.message);
    }
    if (!settings->info) return true;

    double start = clock_seconds();
    scene_pose(scene, (size_t)settings->animation_index, settings->animation_time, studio->pool);
    bool ok = info_print(studio, scene, name, error);
    scene_pose(scene, 0, 0, studio->pool);
    reporter->seconds += clock_seconds() - start;
    return ok;
}

static Scene *open_inputs(Reporter *reporter, size_t first, size_t count, Error *error) {
    Studio *studio = reporter->studio;
    const Settings *settings = studio->settings;
    if (studio->inputs.count == 0) {
        Scene *scene = shot_open_scene(settings, studio->pool, NULL, error);
        if (!scene || report_input(reporter, input_name(studio, 0), scene, error)) return scene;
        scene_destroy(scene);
        return NULL;
    }
    LoadDef def = shot_load_def(settings, studio->pool, &studio->meter.progress);
    def.inspect = report_input;
    def.inspect_context = reporter;
    Scene *scene = load_files((const char *const *)studio->inputs.paths + first, count, &def, error);
    if (scene) shot_stand_upright(settings, scene);
    return scene;
}

static bool check_folder(const char *pattern, const char *name, Error *error) {
    if (!pattern) return true;
    FileName path = pattern_expand(pattern, name, 0);
    return output_check_folder(path.text, error);
}

// Shows so many inputs in one space, under the name of the first.
static Status run_together(Studio *studio, size_t first, size_t count) {
    Error error;
    const char *name = input_name(studio, first);
    if (!check_folder(studio->settings->output, name, &error) ||
        !check_folder(studio->settings->depth_output, name, &error))
        return studio_fail(studio, STATUS_FAILED, &error);

    Reporter reporter = {studio, 0};
    double start = clock_seconds();
    Scene *scene = open_inputs(&reporter, first, count, &error);
    if (!scene) return studio_fail(studio, STATUS_FAILED, &error);

    Status status = STATUS_DONE;
    if (!shot_check_clip(studio->settings, scene, name, &error)) {
        error_prefix(&error, "--animation-indices");
        status = studio_fail(studio, STATUS_USAGE, &error);
    } else if (usage_wants_picture(studio->settings)) {
        status = pictures_make(studio, scene, name, clock_seconds() - start - reporter.seconds);
    }
    scene_destroy(scene);
    return status;
}

// As when part.stl and part.obj would both become part.png. `taken` has an entry for each earlier input.
static bool claim_destination(const Studio *studio, size_t index, PathList *taken, Error *error) {
    const Settings *settings = studio->settings;
    const char *pattern = settings->output ? settings->output : settings->depth_output;
    if (!pattern_has_model(pattern)) return true;
    const char *name = input_name(studio, index);
    FileName path = pattern_expand(pattern, name, 0);
    if (!path_list_add(taken, path.text, error)) return false;
    for (size_t i = 0; i + 1 < taken->count; i++)
        if (strcmp(taken->paths[i], path.text) == 0)
            return error_set(error,
                             "%s is left out, as %s is the picture of %s; {model.ext} keeps extensions", name,
                             path.text, input_name(studio, i));
    return true;
}

static Status run_each(Studio *studio) {
    Status status = STATUS_DONE;
    PathList taken = {0};
    studio->meter.input_count = input_count(studio);
    for (size_t i = 0; i < input_count(studio); i++) {
        studio->meter.input = i;
        Error error;
        status = status_worse(status, claim_destination(studio, i, &taken, &error)
                                          ? run_together(studio, i, 1)
                                          : studio_fail(studio, STATUS_FAILED, &error));
    }
    path_list_release(&taken);
    return status;
}

static Status run_inputs(Studio *studio) {
    Status status = studio_list_inputs(studio);
    if (usage_is_batch(studio->settings) || !usage_wants_picture(studio->settings))
        return status_worse(status, run_each(studio));
    return status == STATUS_DONE ? run_together(studio, 0, input_count(studio)) : status;
}

Status headless_run(const Settings *settings) {
    Studio studio;
    Error error;
    Status status = studio_open(&studio, settings, &error) ? run_inputs(&studio)
                                                           : studio_fail(&studio, STATUS_FAILED, &error);
    studio_close(&studio);
    return status;
}
