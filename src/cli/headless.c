#include "cli/headless.h"

#include "base/clock.h"
#include "cli/info.h"
#include "cli/pattern.h"
#include "cli/pictures.h"
#include "cli/usage.h"

#include <string.h>

// With no files, the built-in scene is the one input.
static size_t input_count(const Studio *studio) { return studio->inputs.count ? studio->inputs.count : 1; }

static const char *input_name(const Studio *studio, size_t index) {
    return studio->inputs.count ? studio->inputs.paths[index] : builtin_names[studio->settings->scene];
}

typedef struct {
    Scene *scene;
    double seconds; // that loading took
} Loaded;

// Loads an input, says what there is to say about it, and adds it to `loaded`.
static bool add_input(Studio *studio, size_t index, Loaded *loaded, Error *error) {
    const char *name = input_name(studio, index);
    Settings one = *studio->settings;
    one.files = &name;
    one.file_count = studio->inputs.count > 0;
    studio->meter.input = index;

    double start = clock_seconds();
    Scene *scene = shot_open_scene(&one, studio->pool, &studio->meter.progress, error);
    loaded->seconds += clock_seconds() - start;
    if (!scene) return false;

    for (size_t i = 0; i < scene->warning_count; i++) {
        Error warning;
        error_set(&warning, "%s: %s", name, scene->warnings[i]);
        studio_warn(studio, warning.message);
    }
    if (one.info) {
        scene_pose(scene, (size_t)one.animation_index, one.animation_time, studio->pool);
        if (!info_print(studio, scene, name, error)) {
            scene_destroy(scene);
            return false;
        }
        scene_pose(scene, 0, 0, studio->pool); // the stage's bounds, and so the grid, must not depend on --info
    }
    if (loaded->scene) return scene_merge(loaded->scene, scene, error) || error_prefix(error, "%s", name);
    loaded->scene = scene;
    return true;
}

static bool check_clip(const Settings *settings, const Scene *scene, const char *name, Error *error) {
    size_t count = scene_clip_count(scene);
    return settings->animation_index == 0 || (size_t)settings->animation_index < count ||
           error_set(error, "--animation-indices: %s has %zu clip%s, counted from 0, so there is no clip %d",
                     name, count, count == 1 ? "" : "s", settings->animation_index);
}

// The inputs [first, end) in one space.
static Status run_together(Studio *studio, size_t first, size_t end) {
    const char *name = input_name(studio, first);
    Error error;
    Loaded loaded = {0};
    Status status = STATUS_DONE;
    for (size_t i = first; i < end; i++)
        if (!add_input(studio, i, &loaded, &error)) status = studio_fail(studio, STATUS_FAILED, &error);
    if (status == STATUS_DONE && studio->renderer) {
        scene_pose(loaded.scene, 0, 0, studio->pool);
        status = check_clip(studio->settings, loaded.scene, name, &error)
                     ? pictures_make(studio, loaded.scene, name, loaded.seconds)
                     : studio_fail(studio, STATUS_USAGE, &error);
    }
    scene_destroy(loaded.scene);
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
            return error_set(error, "%s is left out, as %s is the picture of %s; {model.ext} keeps extensions",
                             name, path.text, input_name(studio, i));
    return true;
}

static Status run_each(Studio *studio) {
    Status status = STATUS_DONE;
    PathList taken = {0};
    for (size_t i = 0; i < input_count(studio); i++) {
        Error error;
        status = status_worse(status, claim_destination(studio, i, &taken, &error)
                                          ? run_together(studio, i, i + 1)
                                          : studio_fail(studio, STATUS_FAILED, &error));
    }
    path_list_release(&taken);
    return status;
}

Status headless_run(const Settings *settings) {
    Studio studio;
    Error error;
    Status status;
    if (studio_open(&studio, settings, &error)) {
        studio.meter.input_count = input_count(&studio);
        bool separately = usage_is_batch(settings) || !usage_wants_picture(settings);
        status = separately ? run_each(&studio) : run_together(&studio, 0, input_count(&studio));
    } else {
        status = studio_fail(&studio, STATUS_FAILED, &error);
    }
    studio_close(&studio);
    return status;
}
