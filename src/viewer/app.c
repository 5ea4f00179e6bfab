#include "viewer/app.h"

#include "base/printable.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double message_seconds = 3;
// A model that opens within this time gets the keys that were typed meanwhile.
static const double type_ahead_seconds = 0.25;

static bool start(App *app, Error *error) {
    const Settings *settings = &app->settings;
    ModelPaths source;
    if (!model_paths_from(&source, settings->files, settings->file_count, error)) return false;
    source.scene = settings->scene;
    opening_request(app, &source);
    app->pool = pool_create(settings->threads);
    app->fonts = (OverlayFonts){typeface_create(error), typeface_create(error)};
    return app->fonts.text && app->fonts.help &&
           refiner_init(&app->refiner, app->pool, settings->simd, error);
}

App *app_create(const Settings *settings, double now, Error *error) {
    App *app = calloc(1, sizeof *app);
    if (!app) {
        error_out_of_memory(error);
        return NULL;
    }
    app->settings = *settings;
    strcpy(app->title, "swoop");
    app_begin_frame(app, now, settings->resolution[0], settings->resolution[1], 1);
    if (start(app, error)) return app;
    app_destroy(app);
    return NULL;
}

bool app_destroy(App *app) {
    if (!loader_stop(&app->loader)) return false;
    refiner_release(&app->refiner);
    model_destroy(app->model);
    model_paths_release(&app->paths);
    typeface_destroy(app->fonts.text);
    typeface_destroy(app->fonts.help);
    pool_destroy(app->pool);
    free(app);
    return true;
}

void app_say(App *app, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(app->message.message, sizeof app->message.message, format, arguments);
    va_end(arguments);
    printable_clean(app->message.message);
    app->message_until = app->now + message_seconds + 0.03 * (double)strlen(app->message.message);
}

void app_complain(App *app, const Error *error) {
    app->problem = *error;
    printable_clean(app->problem.message);
    printable_report("", error->message);
}

// A quality that the user has named holds at all times. Otherwise it depends on the view being still.
static FrameDef frame_for_pass(const App *app, Pass pass) {
    const Settings *settings = &app->model->settings;
    FrameDef frame = app->shot.frame;
    if (pass == PASS_QUICK && !settings->given[OPTION_ANTI_ALIASING]) frame.anti_aliased = false;
    if (pass == PASS_QUICK && !settings->given[OPTION_DETAIL]) frame.auto_detail = true;
    bool solid = frame.look.style == STYLE_SOLID || frame.look.style == STYLE_EDGES;
    bool exact = frame.look.shading != SHADING_AUTO && frame.look.shading != SHADING_PBR;
    bool lit = pass == PASS_LIT && app->effects && app->lit_surfaces && solid;
    // The simple shadings are formulas that people rely on, so they get no effects unasked.
    frame.ambient_occlusion =
        lit && (settings->given[OPTION_AMBIENT_OCCLUSION] ? settings->ambient_occlusion : !exact);
    frame.shadows = lit && (settings->given[OPTION_SHADOWS] ? settings->shadows : !exact);
    return frame;
}

static bool has_effects(const FrameDef *frame) { return frame->ambient_occlusion || frame->shadows; }

// Until the ray scene is built, the rasterizer stands in for the ray engine and the effects wait.
static Order current_order(const App *app) {
    const Model *model = app->model;
    Order order = {.prepared = model->prepared,
                   .width = app->shot.width,
                   .height = app->shot.height,
                   .needs_depth = marks_need_depth(app)};
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        Look *look = &order.passes[pass].look;
        order.passes[pass] = frame_for_pass(app, pass);
        if (look->engine == ENGINE_RAY && !model->has_rays) look_choose_engine(look, ENGINE_RASTER);
    }
    order.last_pass = has_effects(&order.passes[PASS_LIT]) && model->has_rays ? PASS_LIT : PASS_SHARP;
    return order;
}

FrameRequest app_best_shot(const App *app) {
    FrameRequest shot = app->shot;
    shot.frame = frame_for_pass(app, PASS_LIT);
    return shot;
}

FrameDef app_drawn_frame(const App *app) { return current_order(app).passes[PASS_QUICK]; }

View app_view(const App *app) {
    FrameDef frame = app_drawn_frame(app);
    return view_create(&frame.camera, frame.look.projection, app->shot.width, app->shot.height,
                       app->model->prepared->bounds);
}

bool app_pick(App *app, double x, double y, Pick *pick) {
    Order order = current_order(app);
    return refiner_pick(&app->refiner, &order, x, y, pick);
}

bool app_is_animating(const App *app) {
    return app->model && app->model->scene->animator_count > 0 && !app->paused && !app->screenshot_due;
}

void app_begin_frame(App *app, double now, int width, int height, double text_scale) {
    app->repaint |= width != app->shot.width || height != app->shot.height || text_scale != app->text_scale;
    app->now = now;
    app->shot.width = width;
    app->shot.height = height;
    app->text_scale = text_scale;
}

void app_handle(App *app, const Event *event) {
    switch (event->kind) {
    case EVENT_KEY_DOWN:
    case EVENT_KEY_UP:
        break;
    case EVENT_COMMAND:
        commands_run(app, event);
        break;
    case EVENT_PRESS:
    case EVENT_DOUBLE_CLICK:
    case EVENT_RELEASE:
    case EVENT_MOTION:
    case EVENT_WHEEL:
        if (app->model) controls_mouse(app, event);
        break;
    case EVENT_DROP:
        opening_drop(app, event->paths, event->path_count);
        break;
    case EVENT_FOCUS_LOST:
        app->captured = false;
        break;
    case EVENT_EXPOSED:
        app->repaint = true;
        break;
    case EVENT_CLOSE:
        app->quit = true;
        break;
    }
}

static void animate(App *app, double seconds) {
    Scene *scene = app->model->scene;
    if (app_is_animating(app)) app->shot.seconds += seconds;
    bool posed =
        scene->posed && scene->posed_clip == app->shot.clip && scene->posed_seconds == app->shot.seconds;
    if (posed || scene->animator_count == 0) return;
    refiner_interrupt(&app->refiner);
    scene_pose(scene, app->shot.clip, app->shot.seconds, app->pool);
}

// Each costs time and memory, so none starts before it is needed.
static void prepare(App *app) {
    Model *model = app->model;
    Error error;
    FrameDef best = frame_for_pass(app, PASS_LIT);
    if (frame_for_pass(app, PASS_QUICK).auto_detail) model_ask_for_detail(model);
    bool still =
        !app_is_animating(app) && (app->screenshot_due || refiner_is_resting(&app->refiner, app->now));
    if (best.look.engine == ENGINE_RAY || (still && has_effects(&best))) model_ask_for_rays(model);
    if (!model_poll(model, &error)) app_complain(app, &error);

    // A moving scene is measured once, and again whenever it stops.
    MeshStatistics *statistics = &app->model->statistics;
    bool due = !app_is_animating(app) || !(statistics->findings.known || statistics->job.started);
    app->repaint |= app->show_defects && statistics->job.finished && statistics->job.started;
    bool wanted = (app->show_statistics || app->show_defects) && due;
    if (mesh_statistics_poll(statistics, &error) &&
        (!wanted || mesh_statistics_request(statistics, model->prepared, app->settings.threads, &error)))
        return;
    app->show_statistics = app->show_defects = false;
    app_complain(app, &error);
}

static void complain_once(App *app, const Error *error) {
    if (strcmp(error->message, app->problem.message) != 0) app_complain(app, error);
}

static void draw(App *app) {
    // The frames of an animation are drawn later, straight into the window's memory.
    if (app_is_animating(app)) {
        app->repaint = app->drew_new_view = true;
        return;
    }
    Order order = current_order(app);
    Error error;
    Painted painted = refiner_update(&app->refiner, &order, app->now, &error);
    app->drew_new_view = painted == PAINTED_NEW_VIEW;
    app->repaint |= painted != PAINTED_NOTHING;
    if (painted == PAINTED_FAILURE) complain_once(app, &error);
    if (app->screenshot_due && refiner_is_finished(&app->refiner) && !app->model->rays_job.started) {
        app->screenshot_due = false;
        if (refiner_has_picture(&app->refiner)) commands_save_screenshot(app);
    }
}

bool app_update(App *app, const Held *held, double seconds) {
    if (!app->screenshot_due) opening_update(app);
    if (app->model) {
        if (!app->screenshot_due) controls_hold(app, held, seconds);
        animate(app, seconds);
        prepare(app);
        draw(app);
    }
    Overlay overlay;
    hud_compose(app, &overlay);
    app->repaint |= memcmp(&overlay, &app->overlay, sizeof overlay) != 0;
    app->overlay = overlay;
    return app->repaint;
}

static bool paint_model(App *app, Picture *picture) {
    if (!app_is_animating(app)) return refiner_show(&app->refiner, picture);
    Order order = current_order(app);
    Error error;
    if (refiner_draw_direct(&app->refiner, &order, picture, &error)) return true;
    complain_once(app, &error);
    return false;
}

void app_paint(App *app, Picture *picture) {
    if (paint_model(app, picture)) {
        marks_draw_guides(app, picture);
        marks_draw_tools(app, picture);
    } else {
        Pixel background = pixel_from_colour(app->settings.look.background) | 0xff000000;
        canvas_fill(picture, (Box){0, 0, picture->width, picture->height}, 0, background);
    }
    overlay_draw(&app->overlay, &app->fonts, app->layout, app->text_scale, picture);
    app->repaint = false;
}

bool app_defers_input(const App *app) {
    return app->screenshot_due ||
           (loader_is_busy(&app->loader) && app->now - app->asked_at < type_ahead_seconds);
}

double app_idle_timeout(const App *app) {
    const double soon = 0.01, now_and_then = 0.05, seldom = 0.5;
    const Model *model = app->model;
    if (loader_is_busy(&app->loader) || !refiner_is_finished(&app->refiner) || app_is_animating(app))
        return soon;
    if (model && model_is_preparing(model)) return now_and_then;
    return app->settings.watch ? WATCH_POLL_SECONDS : seldom;
}
