#include "viewer/commands.h"

#include "viewer/overlay/readings.h"
#include "viewer/panels/timeline.h"
#include "viewer/tools/fields.h"
#include "viewer/tools/parts.h"
#include "viewport/quantities.h"

static const double quit_seconds = 3;
// Esc takes its turn behind a query that is younger than this, so that what it does never depends on a race.
static const double slow_query_seconds = 0.2;

static void ask_to_quit(App *app) {
    Quitting *quitting = &app->quitting;
    quitting->confirmed |= app->now < quitting->asked_until;
    app->messages.note_until = 0;
    if (quitting->confirmed) return;
    messages_say(&app->messages, "Press %s again to quit", keys_name(app->messages.layout, ACTION_QUIT).text);
    quitting->asked_until = app->messages.note_until = app->now + quit_seconds;
}

static bool is_query_slow(const App *app) {
    const Querier *querier = &app->inbox.querier;
    return querier_is_busy(querier) && !querier->job.progress.cancelled &&
           app->now - app->inbox.asked_at >= slow_query_seconds;
}

static bool has_work_to_cancel(const App *app) {
    // Before the first built-in scene, Esc is meant for the mouse that it will capture.
    bool load =
        loader_is_awaited(&app->opener.loader) && (app->view.model || app->opener.paths.files.count > 0);
    return load || screenshots_are_due(&app->screenshots) || is_query_slow(app);
}

static void cancel_work(App *app) {
    if (screenshots_are_due(&app->screenshots)) {
        screenshots_cancel(&app->screenshots);
        messages_say(&app->messages, "Cancelled the screenshot");
        return;
    }
    if (is_query_slow(app)) {
        job_cancel(&app->inbox.querier.job);
        messages_say(&app->messages, "Cancelled");
    } else {
        opener_cancel(&app->opener);
    }
    app->inbox.waiting.count = 0; // they were meant for what will now not come
}

// One step back at a time, but the mouse is always set free.
static void escape(App *app) {
    bool was_captured = app->controls.captured;
    app->controls.captured = false;
    if (has_work_to_cancel(app)) {
        cancel_work(app);
    } else if (was_captured) {
        if (app->view.model && app->hint_until == app->messages.note_until) app_hint(app);
    } else if (app->hud.show_help) {
        app->hud.show_help = false;
    } else if (*app->messages.problem.message && app->view.model) {
        app->messages.problem.message[0] = '\0';
    } else if (app->tools.ruler.line.count > 0 || !app->view.model) {
        app->tools.ruler.line.count = 0;
    } else if (app->view.model->poser.selected_count > 0) {
        parts_select(app->view.model, NO_PART_INDEX, false);
    } else {
        app->panels.parts.is_shown = false;
    }
}

static NamedView named_view(Action action) {
    return action == ACTION_VIEW_FRONT ? VIEW_FRONT : action == ACTION_VIEW_RIGHT ? VIEW_RIGHT : VIEW_TOP;
}

static void change_look(ViewState *state, Action action, Messages *messages) {
    Look *look = &state->request.frame.look;
    if (action == ACTION_NEXT_ENGINE) {
        look_choose_engine(look, (look->engine + 1) % ENGINE_COUNT);
        messages_say(messages, "Engine: %s", engine_names[look->engine]);
    } else if (action == ACTION_NEXT_PROJECTION) {
        if (look->projection == PROJECTION_ANGULAR) look->engine = state->chosen_engine;
        state->chosen_engine = look->engine;
        look_choose_projection(look, (look->projection + 1) % PROJECTION_COUNT);
        messages_say(messages, "Projection: %s", projection_names[look->projection]);
    } else if (action == ACTION_NEXT_STYLE) {
        look->style = (look->style + 1) % STYLE_COUNT;
        messages_say(messages, "Style: %s", style_names[look->style]);
    } else {
        look->shading = look->shading < SHADING_SUN ? look->shading + 1
                                                    : SHADING_AUTO; // overhangs have a key of their own
        messages_say(messages, "Shading: %s", shading_names[look->shading]);
    }
}

static void change_lighting(FrameRequest *request, Action action, Messages *messages) {
    SceneryRequest *scenery = &request->scenery;
    if (action == ACTION_NEXT_CHANNEL) {
        request->frame.channel = (request->frame.channel + 1) % CHANNEL_COUNT;
        messages_say(messages, "Channel: %s", channel_names[request->frame.channel]);
    } else if (action == ACTION_GROUND_SHADOW) {
        scenery->ground_shadow = !scenery->ground_shadow;
        messages_say(messages, "Shadow on the ground: %s", scenery->ground_shadow ? "on" : "off");
    } else {
        bool was_lit = scenery->hdri_ambient;
        scenery->hdri_ambient = !scenery->hdri_skybox;
        scenery->hdri_skybox = was_lit && !scenery->hdri_skybox;
        messages_say(messages, "Panorama: %s",
                     scenery->hdri_skybox    ? "as light and background"
                     : scenery->hdri_ambient ? "as light"
                                             : "off");
    }
}

// There must be a clip.
static size_t neighbouring_clip(const ViewState *state, Action action) {
    size_t count = scene_clip_count(state->model->scene);
    return (state->request.clip + (action == ACTION_NEXT_CLIP ? 1 : count - 1)) % count;
}

// The first view is now that of the new clip. The camera follows, unless the user has moved it.
static void step_clip(ViewState *state, Action action, const Answer *answer, Messages *messages) {
    FrameRequest *request = &state->request;
    size_t count = scene_clip_count(state->model->scene);
    if (count == 0) {
        messages_say(messages, "This model has no animation");
        return;
    }
    Camera *first = &state->model->first_request.frame.camera;
    if (count > 1 && camera_equals(&request->frame.camera, first)) request->frame.camera = answer->camera;
    if (count > 1) *first = answer->camera;
    request->clip = neighbouring_clip(state, action);
    request->seconds = 0;
    messages_say(messages, "Clip %zu of %zu  %s", request->clip + 1, count,
                 model_clip(state->model, request->clip)->name);
}

// A legend that only explains the meshes' own colours is saved on request, or with a scale bar.
static Figure figure_to_save(const App *app) {
    Figure figure = tools_figure(&app->tools, &app->view);
    if (!*app->view.request.frame.colouring.name && !app->view.model->settings.scalar_bar &&
        !figure.scale_bar)
        figure.legend = (Legend){0};
    return figure;
}

static void print_measurement(App *app) {
    if (app->tools.ruler.line.count == 0) {
        messages_say(&app->messages, "First mark a point with %s",
                     keys_name(app->messages.layout, ACTION_MARK).text);
        return;
    }
    app->outbox.flags = readings_to_text(&app->tools, app->view.model);
    app->outbox.printed = true;
    messages_say(&app->messages, "Printed and copied the measurement");
}

static void print_view(App *app) {
    const Model *model = app->view.model;
    FrameRequest best = view_state_best(&app->view);
    best.figure = figure_to_save(app);
    Settings settings = model->settings;
    bool names_parts = parts_describe(model->scene, model->poser.states, &settings);
    app->outbox.flags = frame_request_to_flags(&best, &settings, model->scene);
    app->outbox.printed = true;
    messages_say(&app->messages, "Printed and copied the view%s",
                 names_parts ? "" : ", but not the hidden parts, which are too many to list");
}

static void take_screenshot(App *app, const Answer *answer) {
    Error error;
    FrameRequest request = answer->request;
    request.figure = figure_to_save(app);
    if (!screenshots_add(&app->screenshots, app->view.model, answer->snapshot, &request,
                         refiner_shown(&app->refiner), &error))
        messages_complain(&app->messages, &error);
}

// What they make would pass for the whole model's.
static bool needs_whole_model(Action action) {
    return action == ACTION_MARK || action == ACTION_EXTEND_LINE || action == ACTION_HIDE ||
           action == ACTION_ISOLATE || action == ACTION_SCREENSHOT || action == ACTION_WALL ||
           action == ACTION_PEAK;
}

static void change_warp(App *app, Action action) {
    const char *name;
    double scale;
    if (fields_next_warp(app->view.model, action, &name, &scale, &app->messages))
        opener_warp(&app->opener, name, scale);
}

static bool opens_panel(Action action) {
    return action == ACTION_PARTS || action == ACTION_FIND || action == ACTION_TYPE_SECTION;
}

static void run_on_model(App *app, Action action, const Answer *answer) {
    ViewState *state = &app->view;
    FrameRequest *request = &state->request;
    switch (action) {
    case ACTION_CAPTURE:
        app->controls.captured = true;
        break;
    case ACTION_RESET_VIEW:
        request->frame.camera = state->model->first_request.frame.camera;
        app->controls.speed = 1;
        break;
    case ACTION_VIEW_FRONT:
    case ACTION_VIEW_RIGHT:
    case ACTION_VIEW_TOP:
        request->frame.camera = answer->camera;
        messages_say(&app->messages, "View: %s", view_names[named_view(action)]);
        break;
    case ACTION_VIEW_OPPOSITE:
        request->frame.camera = camera_turned(&request->frame.camera, PI);
        break;
    case ACTION_NEXT_ENGINE:
    case ACTION_NEXT_STYLE:
    case ACTION_NEXT_SHADING:
    case ACTION_NEXT_PROJECTION:
        change_look(state, action, &app->messages);
        break;
    case ACTION_NEXT_CHANNEL:
    case ACTION_NEXT_ENVIRONMENT:
    case ACTION_GROUND_SHADOW:
        change_lighting(request, action, &app->messages);
        break;
    case ACTION_EFFECTS:
        state->effects = !state->effects;
        messages_say(&app->messages, "Ambient occlusion and shadows: %s",
                     state->effects ? "when still" : "off");
        break;
    case ACTION_PAUSE:
        state->paused = !state->paused;
        break;
    case ACTION_PREVIOUS_CLIP:
    case ACTION_NEXT_CLIP:
        step_clip(state, action, answer, &app->messages);
        break;
    case ACTION_FRAME:
        request->frame.camera = answer->camera;
        break;
    case ACTION_PARTS:
    case ACTION_FIND:
    case ACTION_TYPE_SECTION:
        app->controls.captured = false;
        panels_open(&app->panels, state, action);
        break;
    case ACTION_STEP_BACK:
    case ACTION_STEP_ON:
        timeline_step(state, action == ACTION_STEP_ON ? 1 : -1);
        break;
    case ACTION_WARP:
    case ACTION_LESS_WARP:
    case ACTION_MORE_WARP:
        change_warp(app, action);
        break;
    case ACTION_PRINT_VIEW:
        print_view(app);
        break;
    case ACTION_PRINT_MEASUREMENT:
        print_measurement(app);
        break;
    case ACTION_SCREENSHOT:
        take_screenshot(app, answer);
        break;
    default:
        tools_run(&app->tools, state, action, answer, &app->messages);
    }
}

bool commands_is_urgent(const App *app, Action action) {
    if (action == ACTION_RELEASE) return has_work_to_cancel(app);
    if (action == ACTION_QUIT) return is_query_slow(app);
    return action == ACTION_HELP || action == ACTION_STATISTICS || action == ACTION_FULL_SCREEN ||
           (opens_panel(action) && app->view.model);
}

Query commands_query(const App *app, const Event *event) {
    const FrameRequest *request = &app->view.request;
    bool is_captured = app->controls.captured;
    double x = is_captured ? request->width / 2.0 : event->x,
           y = is_captured ? request->height / 2.0 : event->y;
    bool points = is_captured || !panels_cover(&app->panels, &app->view, x, y);
    switch (event->action) {
    case ACTION_MARK:
    case ACTION_EXTEND_LINE:
        return points
                   ? tools_mark_query(&app->tools, &app->view, event->action, x, y, app->controls.text_scale)
                   : (Query){.kind = QUERY_NONE};
    case ACTION_HIDE:
    case ACTION_ISOLATE:
    case ACTION_SEE_THROUGH:
    case ACTION_SECTION_ON_FACE:
        return (Query){points ? QUERY_PICK : QUERY_NONE, x, y, .reach = PICK_REACH};
    case ACTION_WALL:
        return (Query){points ? QUERY_WALL : QUERY_NONE, .x = x, .y = y};
    case ACTION_PEAK:
        return (Query){QUERY_PEAK, .colouring = *request->frame.colouring.name
                                                    ? request->frame.colouring
                                                    : colouring_of_meshes(app->view.model->scene)};
    case ACTION_FRAME:
        return (Query){.kind = QUERY_SELECTION_VIEW};
    case ACTION_VIEW_FRONT:
    case ACTION_VIEW_RIGHT:
    case ACTION_VIEW_TOP:
        return (Query){QUERY_FRAMING, .view = named_view(event->action)};
    case ACTION_PREVIOUS_CLIP:
    case ACTION_NEXT_CLIP:
        if (scene_clip_count(app->view.model->scene) < 2) return (Query){.kind = QUERY_NONE};
        return (Query){QUERY_FIRST_VIEW, .settings = &app->view.model->settings,
                       .clip = neighbouring_clip(&app->view, event->action)};
    case ACTION_SCREENSHOT:
        return (Query){.kind = QUERY_SNAPSHOT};
    default:
        return (Query){.kind = QUERY_NONE};
    }
}

void commands_run(App *app, Action action, const Answer *answer) {
    if (action != ACTION_QUIT) app->quitting.asked_until = 0;
    app->outbox.repaint = true;
    if (action >= ACTION_SCENE_1 && action <= ACTION_SCENE_5) {
        opener_open_scene(&app->opener, (BuiltinScene)(action - ACTION_SCENE_1));
        return;
    }
    switch (action) {
    case ACTION_RELEASE:
        escape(app);
        break;
    case ACTION_PREVIOUS_FILE:
    case ACTION_NEXT_FILE:
        opener_browse(&app->opener, action == ACTION_NEXT_FILE ? 1 : -1);
        break;
    case ACTION_OWN_MODEL:
        app_return_to_model(app);
        break;
    case ACTION_RELOAD:
        opener_reload(&app->opener);
        break;
    case ACTION_HELP:
        app->hud.show_help = !app->hud.show_help;
        break;
    case ACTION_STATISTICS:
        app->hud.show_statistics = !app->hud.show_statistics;
        break;
    case ACTION_FULL_SCREEN:
        app->outbox.toggle_full_screen = !app->outbox.toggle_full_screen;
        break;
    case ACTION_QUIT:
        ask_to_quit(app);
        break;
    default:
        if (app->view.model && app->view.model->is_likeness && needs_whole_model(action))
            messages_say(&app->messages, "Not until it has loaded");
        else if (app->view.model)
            run_on_model(app, action, answer);
    }
}
