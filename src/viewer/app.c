#include "viewer/app.h"

#include "base/printable.h"
#include "viewer/panels/timeline.h"
#include "viewer/tools/marks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool start(App *app, const Settings *settings, const Display *display, Error *error) {
    Settings fitted = *settings;
    fitted.resolution[0] = display->width;
    fitted.resolution[1] = display->height;
    // The opener comes first, so that the files are read while the rest starts.
    if (!opener_init(&app->opener, &fitted, &app->messages, error) || !hud_init(&app->hud, error) ||
        !refiner_init(&app->refiner, settings->threads, settings->simd, error) ||
        !querier_init(&app->inbox.querier, settings->threads, settings->simd, error))
        return false;
    app->hud.threads = pool_size(app->refiner.drawer.pool);
    app->hud.simd = viewport_simd(app->refiner.drawer.viewport);
    return true;
}

App *app_create(const Settings *settings, const Display *display, double now, Error *error) {
    App *app = calloc(1, sizeof *app);
    if (!app) {
        error_out_of_memory(error);
        return NULL;
    }
    strcpy(app->outbox.title, "swoop");
    app->controls.cursor[0] = app->controls.cursor[1] = -1;
    app_begin_frame(app, display, now, 0);
    if (start(app, settings, display, error)) return app;
    app_destroy(app);
    return NULL;
}

bool app_destroy(App *app) {
    // These first: they may be using models that have been discarded, and no file may be left half written.
    job_stop(&app->refiner.job);
    job_stop(&app->inbox.querier.job);
    hover_release(&app->hover);
    job_stop(&app->screenshots.job);
    if (!opener_release(&app->opener)) return false;
    screenshots_release(&app->screenshots);
    querier_release(&app->inbox.querier);
    refiner_release(&app->refiner);
    model_destroy(app->view.model);
    model_destroy(app->kept.model);
    hud_release(&app->hud);
    free(app);
    return true;
}

void app_begin_frame(App *app, const Display *display, double now, double deadline) {
    FrameRequest *request = &app->view.request;
    app->outbox.repaint |= display->width != request->width || display->height != request->height ||
                           display->text_scale != app->controls.text_scale;
    app->now = app->messages.now = now;
    app->deadline = deadline;
    app->messages.layout = display->layout;
    app->controls.text_scale = display->text_scale;
    app->panels.text_size = overlay_text_size(display->text_scale);
    request->width = app->opener.settings.resolution[0] = display->width;
    request->height = app->opener.settings.resolution[1] = display->height;
}

// Empty unless the model has something to walk.
static KeyNames walking_hint(const App *app) {
    KeyNames hint = {0};
    if (model_is_driven(app->view.model))
        snprintf(hint.text, sizeof hint.text, "   %.20s walk",
                 keys_group_name(app->messages.layout, ACTION_WALK_FORWARD).text);
    return hint;
}

void app_hint(App *app) {
    Messages *messages = &app->messages;
    const KeyLayout *layout = messages->layout;
    KeyNames pause = keys_name(layout, ACTION_PAUSE), help = keys_name(layout, ACTION_HELP);
    if (app->controls.captured)
        messages_say(messages,
                     "%s fly   Space, %s up, down%s   1 to 5 scenes   %s pauses   Esc releases the mouse   "
                     "%s shows all keys",
                     keys_group_name(layout, ACTION_FORWARD).text,
                     layout && layout->lacks_ctrl ? "⇧C" : "Ctrl", walking_hint(app).text, pause.text,
                     help.text);
    else if (model_is_built_in(app->view.model))
        messages_say(messages,
                     "Click to fly   drag to orbit%s   1 to 5 scenes   %s pauses   %s shows all keys",
                     walking_hint(app).text, pause.text, help.text);
    else if (app->view.model->scene->part_count > 1)
        messages_say(messages, "%s lists the parts   %s shows all keys%s",
                     keys_name(layout, ACTION_PARTS).text, help.text, walking_hint(app).text);
    else
        messages_say(messages, "%s shows all keys%s", help.text, walking_hint(app).text);
    app->hint_until = messages->note_until;
}

static void greet(App *app) {
    char back[sizeof(ModelName) + 64] = "";
    if (app->kept.model)
        snprintf(back, sizeof back, "   %.8s goes back to %s",
                 keys_name(app->messages.layout, ACTION_OWN_MODEL).text,
                 model_paths_name(&app->kept.model->paths).text);
    messages_say(&app->messages, "%s%s%s", model_paths_name(&app->view.model->paths).text,
                 walking_hint(app).text, back);
}

static void report_warnings(const Model *model, Messages *messages) {
    const Scene *scene = model->scene;
    if (model->settings.quiet || scene->warning_count == 0) return;
    for (size_t i = 0; i < scene->warning_count; i++) {
        Error warning;
        error_set(&warning, "%s: %s", model_paths_name(&model->paths).text, scene->warnings[i]);
        printable_report("warning: ", warning.message);
    }
    if (scene->warning_count == 1)
        messages_say(messages, "%s", scene->warnings[0]);
    else
        messages_say(messages, "%s (and %zu more warnings)", scene->warnings[0], scene->warning_count - 1);
}

// After the view has turned from `old`, which may be NULL, to another model.
static void turn_from(App *app, Model *old) {
    refiner_forget(&app->refiner);
    parts_panel_list(&app->panels.parts, app->view.model);
    if (!app->panels.parts.is_shown) app->panels.typing = TYPING_NOTHING;
    loader_discard(&app->opener.loader, old);
    app->messages.problem.message[0] = '\0';
    snprintf(app->outbox.title, sizeof app->outbox.title, "swoop - %s",
             model_paths_name(&app->view.model->paths).text);
}

void app_return_to_model(App *app) {
    Model *old = app->view.model;
    if (!app->kept.model && (!old || model_is_built_in(old))) {
        messages_say(&app->messages, "There is no model of yours to go back to; drop a file on the window");
        return;
    }
    opener_return_to(&app->opener, app->kept.model ? app->kept.model : old);
    if (!app->kept.model) return;
    app->kept.request.width = app->view.request.width;
    app->kept.request.height = app->view.request.height;
    app->view = app->kept;
    app->kept.model = NULL;
    tools_begin(&app->tools, &app->view, false);
    app->controls.speed = 1;
    app->controls.captured = false;
    greet(app);
    turn_from(app, old);
}

static void adopt(App *app, Model *model) {
    Model *old = app->view.model;
    ModelName name = model_paths_name(&model->paths);
    if (old && old->is_likeness && model_paths_equal(&model->paths, &old->paths)) {
        view_state_fill_in(&app->view, model);
        tools_begin(&app->tools, &app->view, false);
    } else if (old && model_paths_equal(&model->paths, &old->paths)) {
        view_state_continue(&app->view, model);
        tools_begin(&app->tools, &app->view, true);
        messages_say(&app->messages, "Reloaded %s", name.text);
    } else {
        if (!model_is_built_in(model)) {
            loader_discard(&app->opener.loader, app->kept.model);
            app->kept.model = NULL;
        } else if (old && !model_is_built_in(old)) {
            app->kept = app->view;
        }
        view_state_begin(&app->view, model);
        tools_begin(&app->tools, &app->view, false);
        app->controls.speed = 1;
        // Stepping from one built-in scene to another leaves the mouse as it is.
        if (!(old && model_is_built_in(old) && model_is_built_in(model)))
            app->controls.captured = model_is_built_in(model);
        (old ? greet : app_hint)(app);
    }
    turn_from(app, old == app->kept.model ? NULL : old);
    model_ask_for_detail(model);
    if (!model->is_likeness) report_warnings(model, &app->messages);
}

static void follow_opener(App *app) {
    if (querier_is_busy(&app->inbox.querier)) return; // its answer will be about the model that is shown
    Model *model = NULL;
    Opened opened = opener_poll(&app->opener, &app->view.request.frame.camera, &model);
    if (opened == OPENED_MODEL) adopt(app, model);
    bool is_partial =
        app->view.model && app->view.model->is_likeness && !loader_is_awaited(&app->opener.loader);
    if (is_partial && !*messages_note(&app->messages))
        messages_say(&app->messages, "This is only a part of it   %s loads it again",
                     keys_name(app->messages.layout, ACTION_RELOAD).text);
    if (opened == OPENED_NEVER) app->quitting = (Quitting){.done = true, .status = 1};
}

static void follow_screenshots(App *app) {
    Error error;
    JobState state = screenshots_poll(&app->screenshots, &error);
    if (state == JOB_SUCCEEDED) messages_say(&app->messages, "Saved %s", app->screenshots.saved);
    if (state == JOB_FAILED) messages_complain(&app->messages, &error);
    app->outbox.saved |= state == JOB_SUCCEEDED;
    app->quitting.done |= app->quitting.confirmed && !app->screenshots.first;
}

static void draw(App *app) {
    PassPlan plan = view_state_plan(&app->view);
    plan.needs_depth =
        marks_need_depth(&app->tools, &app->view) || app->view.model->scene->map.is_map || app->is_flying;
    // The cores are better spent on the screenshot.
    if (screenshots_are_due(&app->screenshots)) plan.last_pass = PASS_QUICK;
    // A picture that has missed one deadline is not worth keeping the answer to a key waiting.
    double deadline = app->outbox.repaint && refiner_is_drawing_new_view(&app->refiner) ? 0 : app->deadline;
    Error error;
    Drawn drawn = refiner_update(&app->refiner, &plan, app->now, deadline, &error);
    app->outbox.new_view |= drawn == DRAWN_NEW_VIEW;
    app->outbox.repaint |= drawn != DRAWN_NOTHING;
    if (drawn == DRAWN_FAILURE) messages_complain_once(&app->messages, &error);
}

// Before drawing, so that what they have made is used at once.
static void follow_preparations(App *app) {
    Error error;
    if (!model_poll(app->view.model, &error)) messages_complain_once(&app->messages, &error);
    JobState state = mesh_statistics_poll(&app->view.model->statistics, &error);
    app->outbox.repaint |= state == JOB_SUCCEEDED && app->tools.show_defects;
    if (state != JOB_FAILED) return;
    app->hud.show_statistics = app->tools.show_defects = false;
    messages_complain(&app->messages, &error);
}

// It costs time and memory, so it does not start before it is needed.
static void start_measuring(App *app, const Snapshot *snapshot) {
    Model *model = app->view.model;
    bool animating = view_state_is_animating(&app->view);

    // A moving scene is measured once, and again whenever it stops.
    MeshStatistics *statistics = &model->statistics;
    bool due = !animating || !(statistics->findings.known || statistics->job.started);
    if (due && (app->hud.show_statistics || app->tools.show_defects))
        mesh_statistics_request(statistics, model->scene, snapshot, model->settings.threads);
}

// Of the jobs that are running, the one that the user is most likely to be waiting for. A notice that would
// be gone at once is only a flicker, so most come after a delay.
static const Job *awaited_job(const App *app, ModelName *name) {
    const double delay = 0.2, slow_frame = 1;
    const Model *model = app->view.model;
    const char *text = NULL;
    const Job *job = NULL;
    bool settled = app->now - app->opener.asked_at >= delay;
    if (screenshots_are_due(&app->screenshots)) {
        text = app->quitting.confirmed ? "Saving the screenshot before quitting (Esc cancels)"
                                       : "Saving the screenshot (Esc cancels)";
        job = &app->screenshots.job;
    } else if (settled && loader_is_awaited(&app->opener.loader)) {
        *name = model_paths_name(&app->opener.paths);
        return &app->opener.loader.job;
    } else if (querier_is_busy(&app->inbox.querier) && app->now - app->inbox.asked_at >= delay) {
        text = "Searching the model (Esc cancels)";
        job = &app->inbox.querier.job;

    } else if (settled && model && model->detail.job.started) {
        text = "Preparing detail levels";
        job = &model->detail.job;
    } else if (refiner_is_drawing_new_view(&app->refiner) &&
               app->now - app->refiner.started_at >= slow_frame) {
        text = "Drawing";
        job = &app->refiner.job;
    }
    if (job) snprintf(name->text, sizeof name->text, "%s", text);
    return job;
}

// Flying through the user's own model slows near its surfaces, which the last picture's depths tell.
static void look_ahead(App *app, const Held *held) {
    bool is_held = held->sticks.forward != 0 || held->sticks.right != 0 || held->sticks.rise != 0;
    for (Action action = ACTION_FORWARD; action <= ACTION_DOWN; action++) is_held |= held->keys[action];
    app->is_flying = is_held && !model_is_built_in(app->view.model) &&
                     app->view.request.frame.look.projection != PROJECTION_ORTHOGRAPHIC;
    const Framebuffer *shown = refiner_shown(&app->refiner);
    app->controls.clearance = app->is_flying && shown ? framebuffer_clearance(shown) : 0;
}

bool app_update(App *app, const Held *held, double seconds) {
    follow_opener(app);
    follow_screenshots(app);
    if (app->view.model) {
        look_ahead(app, held);
        controls_hold(&app->controls, &app->view, held, seconds);
        if (view_state_is_animating(&app->view)) timeline_play(&app->view, seconds);
        follow_preparations(app);
        draw(app);
        const Snapshot *snapshot = refiner_snapshot(&app->refiner);
        if (snapshot) start_measuring(app, snapshot);
        const double *cursor = app->controls.cursor;
        bool points =
            !app->controls.captured && !panels_cover(&app->panels, &app->view, cursor[0], cursor[1]);
        app->outbox.repaint |=
            hover_update(&app->hover, &app->tools, &app->view, points ? cursor : (double[]){-1, -1},
                         app->controls.text_scale, app->now);
    }
    ModelName task;
    const Job *job = awaited_job(app, &task);
    const double middle[2] = {app->view.request.width / 2.0, app->view.request.height / 2.0};
    HudSubject subject = {&app->view,
                          refiner_shown(&app->refiner),
                          &app->tools,
                          &app->messages,
                          job ? task.text : NULL,
                          job ? &job->progress : NULL,
                          app->controls.captured ? middle : app->controls.cursor,
                          panels_left(&app->panels, &app->view),
                          panels_bottom(&app->panels, &app->view)};
    app->outbox.repaint |= hud_compose(&app->hud, &subject);
    return app->outbox.repaint;
}

void app_paint(App *app, const Picture *picture) {
    double scale = app->controls.text_scale;
    if (!refiner_show(&app->refiner, picture)) {
        Pixel background = pixel_from_colour(app->opener.settings.look.background) | 0xff000000;
        canvas_fill(picture, (Box){0, 0, picture->width, picture->height}, 0, background);
    }
    const Framebuffer *shown = refiner_shown(&app->refiner);
    typeface_set_size(app->hud.fonts.text, overlay_text_size(scale));
    if (shown && framebuffer_fits(shown, picture->width, picture->height))
        marks_draw(&app->tools, &app->view, shown, scale, app->hud.fonts.text, picture);
    Sheet sheet = sheet_on(picture, app->hud.fonts.text);
    if (shown) hover_draw(&app->hover, &app->view, &sheet);
    panels_draw(&app->panels, &app->view, &sheet);
    overlay_draw(&app->hud.overlay, &app->hud.fonts, app->messages.layout, scale, picture);
    app->outbox.repaint = false;
}

void app_end_frame(App *app, double now) {
    const Refiner *refiner = &app->refiner;
    if (app->outbox.new_view)
        frame_meter_add(&app->hud.meter, now - refiner->started_at, &refiner->shown.stats, now);
    app->outbox.new_view = false;
}

Requests app_take_requests(App *app) {
    Outbox *outbox = &app->outbox;
    Requests requests = {outbox->title,
                         app->controls.captured,
                         outbox->toggle_full_screen,
                         outbox->printed ? outbox->flags.text : NULL,
                         outbox->saved ? app->screenshots.saved : NULL,
                         app->panels.typing != TYPING_NOTHING};
    outbox->toggle_full_screen = outbox->printed = outbox->saved = false;
    return requests;
}

double app_idle_timeout(const App *app) {
    const double soon = 0.01, now_and_then = 0.05, seldom = 0.5;
    const Loader *loader = &app->opener.loader;
    if (querier_is_busy(&app->inbox.querier) || refiner_is_behind(&app->refiner)) return 0;
    if (loader_is_busy(loader) || hover_is_busy(&app->hover) || app->inbox.waiting.count > 0 ||
        app->screenshots.first || !refiner_is_finished(&app->refiner) ||
        view_state_is_animating(&app->view) || (app->view.model && model_awaits_pages(app->view.model)))
        return soon;
    if (loader->discarded || (app->view.model && model_is_preparing(app->view.model))) return now_and_then;
    return app->opener.settings.watch ? WATCH_POLL_SECONDS : seldom;
}
