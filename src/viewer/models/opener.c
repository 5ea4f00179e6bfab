#include "viewer/app.h"

#include "base/memory.h"
#include "base/printable.h"
#include "settings/options.h"

#include <stdio.h>
#include <string.h>

// The ray scene takes more memory than the model itself, which only the user should decide for a huge one.
enum { MAX_TRIANGLES_FOR_EFFECTS = 4000000 };

// These describe a place or a moment in the first model, and mean nothing in another.
static void forget_first_model(Settings *settings) {
    static const OptionId ids[] = {
        OPTION_CAMERA_POSITION, OPTION_CAMERA_FOCAL_POINT, OPTION_CAMERA_VIEW_UP,   OPTION_CAMERA_VIEW_ANGLE,
        OPTION_SECTION,         OPTION_ANIMATION_TIME,     OPTION_ANIMATION_INDICES};
    for (size_t i = 0; i < COUNT_OF(ids); i++) option_reset(settings, ids[i]);
}

static Settings settings_for(const App *app, const ModelPaths *source) {
    Settings settings = app->settings;
    if (app->model && model_paths_equal(source, &app->model->paths)) {
        settings = app->model->settings;
    } else if (app->model && source->files.count == 0) {
        // These were meant for files; a built-in scene keeps its own vertical and camera.
        option_reset(&settings, OPTION_UP);
        option_reset(&settings, OPTION_VIEW);
    }
    settings.resolution[0] = app->shot.width;
    settings.resolution[1] = app->shot.height;
    return settings;
}

static void turn_to(App *app, const ModelPaths *source) {
    model_paths_release(&app->paths);
    app->paths = *source;
    app->watch = watch_begin(&app->paths.files);
}

void opening_request(App *app, ModelPaths *source) {
    turn_to(app, source);
    app->asked_at = app->now;

    Error error;
    ModelPaths copy;
    Settings settings = settings_for(app, source);
    Model *model = model_paths_copy(&copy, source, &error) ? model_create(&copy, &settings) : NULL;
    if (model) {
        loader_request(&app->loader, model);
    } else {
        error_out_of_memory(&error);
        app_complain(app, &error);
    }
}

void opening_drop(App *app, const char *const *paths, size_t count) {
    ModelPaths source;
    Error error;
    if (model_paths_from(&source, paths, count, &error))
        opening_request(app, &source);
    else
        app_complain(app, &error);
}

void opening_browse(App *app, int direction) {
    ModelPaths source;
    Error error;
    if (model_paths_neighbour(&source, &app->paths, direction, &error))
        opening_request(app, &source);
    else
        app_say(app, "%s", error.message);
}

void opening_reload(App *app) {
    if (model_paths_are_piped(&app->paths)) {
        app_say(app, "Standard input cannot be read again");
        return;
    }
    ModelPaths same = app->paths;
    app->paths = (ModelPaths){0};
    opening_request(app, &same);
}

static void keep_hidden_parts(Scene *scene, const Scene *old) {
    if (scene->part_count != old->part_count) return;
    for (size_t i = 0; i < scene->part_count; i++)
        scene->parts[i].hidden =
            old->parts[i].hidden && strcmp(scene->parts[i].name, old->parts[i].name) == 0;
    scene->revision++;
}

// A scene file's edited look shows, except where the user has chosen another.
static Look merge_looks(Look fresh, const Look *old, const Look *shown) {
    if (shown->engine != old->engine || shown->projection != old->projection) {
        fresh.engine = shown->engine;
        fresh.projection = shown->projection;
    }
    if (shown->style != old->style) fresh.style = shown->style;
    if (shown->shading != old->shading) fresh.shading = shown->shading;
    return fresh;
}

static void continue_with(App *app, Model *model) {
    Look *look = &app->shot.frame.look;
    *look = merge_looks(model->first_shot.frame.look, &app->model->first_shot.frame.look, look);
    keep_hidden_parts(model->scene, app->model->scene);
    if (app->shot.clip >= scene_clip_count(model->scene)) app->shot.clip = 0;
    app_say(app, "Reloaded %s", model_paths_name(&model->paths).text);
}

static void greet(App *app, const Model *model) {
    char walking[80] = "";
    if (model_is_driven(model))
        snprintf(walking, sizeof walking, "   %s walk",
                 keys_group_name(app->layout, ACTION_WALK_FORWARD).text);
    if (app->model)
        app_say(app, "%s%s", model_paths_name(&model->paths).text, walking);
    else if (app->captured)
        app_say(app, "%s fly%s   Esc releases the mouse   %s shows all keys",
                keys_group_name(app->layout, ACTION_FORWARD).text, walking,
                keys_name(app->layout, ACTION_HELP).text);
    else
        app_say(app, "%s shows all keys%s", keys_name(app->layout, ACTION_HELP).text, walking);
}

static void begin_with(App *app, Model *model) {
    const Settings *settings = &model->settings;
    FrameRequest old = app->shot;
    app->shot = model->first_shot;
    app->shot.width = old.width;
    app->shot.height = old.height;
    app->paused = settings->given[OPTION_ANIMATION_TIME];
    app->effects = model_count(model, PRIMITIVE_TRIANGLES) <= MAX_TRIANGLES_FOR_EFFECTS ||
                   settings->ambient_occlusion || settings->shadows;
    app->speed = 1;
    app->ruler.count = 0;
    bool builtin = model->paths.files.count == 0;
    // Stepping from one built-in scene to another leaves the mouse as it is.
    if (!builtin || !app->model || app->model->paths.files.count > 0) app->captured = builtin;
    if (app->model) {
        app->shot.grid = old.grid;
        app->shot.axis = old.axis;
    }
    greet(app, model);
    forget_first_model(&app->settings);
}

static void report_warnings(App *app) {
    const Scene *scene = app->model->scene;
    if (app->settings.quiet || scene->warning_count == 0) return;
    for (size_t i = 0; i < scene->warning_count; i++) {
        Error warning;
        error_set(&warning, "%s: %s", model_paths_name(&app->model->paths).text, scene->warnings[i]);
        printable_report("warning: ", warning.message);
    }
    if (scene->warning_count == 1)
        app_say(app, "%s", scene->warnings[0]);
    else
        app_say(app, "%s (and %zu more warnings)", scene->warnings[0], scene->warning_count - 1);
}

static void adopt(App *app, Model *model) {
    refiner_forget(&app->refiner);
    app->lit_surfaces = model_count(model, PRIMITIVE_TRIANGLES) > 0;
    if (app->model && model_paths_equal(&model->paths, &app->model->paths))
        continue_with(app, model);
    else
        begin_with(app, model);
    loader_discard(&app->loader, app->model);
    app->model = model;
    app->steering = false;
    app->problem.message[0] = '\0';
    snprintf(app->title, sizeof app->title, "swoop - %s", model_paths_name(&model->paths).text);
    report_warnings(app);
}

// With nothing to show, the window stays only if the next save or the folder's next file may do better.
static void fail(App *app, const Error *error) {
    app_complain(app, error);
    const Settings *settings = &app->settings;
    bool browsing = settings->file_count == 1 && folder_exists(settings->files[0]);
    if (app->model || browsing || (settings->watch && app->watch.found)) return;
    app->quit = true;
    app->status = 1;
}

// Reloading, watching and browsing go on from the model that stays.
static void give_up_loading(App *app) {
    ModelPaths shown;
    Error error;
    if (!model_paths_copy(&shown, &app->model->paths, &error)) return;
    turn_to(app, &shown);
    app_say(app, "Cancelled");
}

void opening_update(App *app) {
    Model *model = NULL;
    JobState state = loader_poll(&app->loader, &model);
    if (state == JOB_SUCCEEDED) adopt(app, model);
    if (state == JOB_CANCELLED && app->model) give_up_loading(app);
    if (state == JOB_FAILED) fail(app, &app->loader.job.error);
    if (app->settings.watch && watch_poll(&app->watch, &app->paths.files, app->now)) opening_reload(app);
}
