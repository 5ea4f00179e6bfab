#include "viewer/models/opener.h"

#include <stdio.h>

#include "base/memory.h"
#include "settings/options.h"

// These describe a place or a moment in the first model, and mean nothing in another.
static void forget_first_model(Settings *settings) {
    static const OptionId ids[] = {
        OPTION_CAMERA_POSITION, OPTION_CAMERA_FOCAL_POINT, OPTION_CAMERA_VIEW_UP, OPTION_CAMERA_VIEW_ANGLE,
        OPTION_SECTION,         OPTION_CLIP_BOX,           OPTION_PROFILE,        OPTION_MEASURE,
        OPTION_ANIMATION_TIME,  OPTION_ANIMATION_INDICES};
    for (size_t i = 0; i < COUNT_OF(ids); i++) option_reset(settings, ids[i]);
}

static bool is_reload(const Opener *opener, const ModelPaths *paths) {
    return opener->shown && !opener->shown->is_likeness && model_paths_equal(paths, &opener->shown->paths);
}

static Settings settings_for(const Opener *opener, const ModelPaths *paths) {
    Settings settings = opener->settings;
    if (is_reload(opener, paths)) {
        settings = opener->shown->settings;
        settings.resolution[0] = opener->settings.resolution[0];
        settings.resolution[1] = opener->settings.resolution[1];
        if (opener->changes_warp) memcpy(settings.warp, opener->settings.warp, sizeof settings.warp);
        if (opener->changes_warp) settings.warp_scale = opener->settings.warp_scale;
    } else if (opener->shown && paths->files.count == 0) {
        // These were meant for files; a built-in scene keeps its own vertical and camera.
        option_reset(&settings, OPTION_UP);
        option_reset(&settings, OPTION_VIEW);
        option_reset(&settings, OPTION_COLORING_ARRAY);
        option_reset(&settings, OPTION_FILTER);
        for (OptionId id = OPTION_WARP; id <= OPTION_SEE_THROUGH; id++) option_reset(&settings, id);
        option_reset(&settings, OPTION_UNIT);
        option_reset(&settings, OPTION_PIXEL_SIZE);
        option_reset(&settings, OPTION_CONTOURS);
    }
    return settings;
}

// These two take over the paths.

static void turn_to(Opener *opener, const ModelPaths *paths) {
    model_paths_release(&opener->paths);
    opener->paths = *paths;
    opener->watch = watch_begin(&opener->paths.files);
}

static void request(Opener *opener, const ModelPaths *paths) {
    turn_to(opener, paths);
    opener->asked_at = opener->messages->now;

    Error error;
    ModelPaths copy;
    Settings settings = settings_for(opener, paths);
    Model *model = model_paths_copy(&copy, paths, &error) ? model_create(&copy, &settings) : NULL;
    if (model) {
        if (!is_reload(opener, paths)) preview_init(&model->preview);
        loader_request(&opener->loader, model);
    } else {
        error_out_of_memory(&error);
        messages_complain(opener->messages, &error);
    }
}

bool opener_init(Opener *opener, const Settings *settings, Messages *messages, Error *error) {
    opener->settings = *settings;
    opener->messages = messages;
    ModelPaths paths;
    opener->named_a_folder = settings->file_count > 0 && folder_exists(settings->files[0]);
    if (!model_paths_from(&paths, settings->files, settings->file_count, settings->file_mode, error))
        return false;
    paths.scene = settings->scene;
    request(opener, &paths);
    return true;
}

bool opener_release(Opener *opener) {
    if (!loader_stop(&opener->loader)) return false;
    model_paths_release(&opener->paths);
    return true;
}

void opener_open_scene(Opener *opener, BuiltinScene scene) { request(opener, &(ModelPaths){.scene = scene}); }

void opener_open_files(Opener *opener, const char *const *paths, size_t count) {
    ModelPaths chosen;
    Error error;
    if (model_paths_from(&chosen, paths, count, opener->settings.file_mode, &error))
        request(opener, &chosen);
    else
        messages_complain(opener->messages, &error);
}

// Whoever has the page's token sees no more than the command line named.
static bool may_browse(const Opener *opener) {
    const Settings *settings = &opener->settings;
    return !settings->given[OPTION_SERVE] || opener->named_a_folder;
}

void opener_browse(Opener *opener, int direction) {
    if (!may_browse(opener)) {
        messages_say(opener->messages, "To browse a folder in this page, name it on the command line");
        return;
    }
    ModelPaths neighbour;
    Error error;
    if (model_paths_neighbour(&neighbour, &opener->paths, direction, &error))
        request(opener, &neighbour);
    else
        messages_say(opener->messages, "%s", error.message);
}

void opener_reload(Opener *opener) {
    if (model_paths_are_piped(&opener->paths)) {
        messages_say(opener->messages, "Standard input cannot be read again");
        return;
    }
    ModelPaths same = opener->paths;
    opener->paths = (ModelPaths){0};
    request(opener, &same);
}

void opener_warp(Opener *opener, const char *name, double scale) {
    snprintf(opener->settings.warp, sizeof opener->settings.warp, "%s", name);
    opener->settings.warp_scale = scale;
    opener->changes_warp = true;
    opener_reload(opener);
    opener->changes_warp = false;
}

// Reloading, watching and browsing then go on from that model.
void opener_return_to(Opener *opener, const Model *model) {
    loader_cancel(&opener->loader);
    opener->shown = model;
    ModelPaths paths;
    Error error;
    if (model_paths_copy(&paths, &model->paths, &error)) turn_to(opener, &paths);
}

void opener_cancel(Opener *opener) {
    loader_cancel(&opener->loader);
    if (!opener->shown) {
        messages_say(opener->messages, "Cancelled   %s loads it again   1 to 5 open the built-in scenes",
                     keys_name(opener->messages->layout, ACTION_RELOAD).text);
        opener->messages->note_until = INFINITY; // there is nothing else to see
        return;
    }
    messages_say(opener->messages, "Cancelled");
    opener_return_to(opener, opener->shown);
}

// With nothing to show, the viewer stays only if the next save or the folder's next file may do better.
static bool has_hope(const Opener *opener) {
    const Settings *settings = &opener->settings;
    bool browsing = settings->file_count == 1 && folder_exists(settings->files[0]);
    return opener->has_opened || browsing || (settings->watch && opener->watch.found);
}

static Model *take_likeness(Opener *opener, const Camera *camera) {
    Loader *loader = &opener->loader;
    if (!loader->loading || loader->job.progress.cancelled) return NULL;
    if (opener->shown && opener->shown->is_likeness) preview_set_camera(&loader->loading->preview, camera);
    return preview_take(&loader->loading->preview);
}

Opened opener_poll(Opener *opener, const Camera *camera, Model **model) {
    JobState state = loader_poll(&opener->loader, model);
    if (state == JOB_SUCCEEDED) {
        opener->shown = *model;
        opener->has_opened = true;
        forget_first_model(&opener->settings);
        return OPENED_MODEL;
    }
    if (state == JOB_RUNNING && (*model = take_likeness(opener, camera))) {
        opener->shown = *model;
        return OPENED_MODEL;
    }
    if (state == JOB_FAILED) {
        messages_complain(opener->messages, &opener->loader.job.error);
        if (!has_hope(opener)) return OPENED_NEVER;
    }
    if (opener->settings.watch && watch_poll(&opener->watch, &opener->paths.files, opener->messages->now))
        opener_reload(opener);
    return OPENED_NOTHING;
}
