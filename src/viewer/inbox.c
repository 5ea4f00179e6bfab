// How events reach the parts that act on them.
#include "viewer/commands.h"
#include "viewer/tools/parts.h"

// A model that opens within this time gets the keys that were typed meanwhile.
static const double type_ahead_seconds = 0.25;

void app_receive(App *app, const Event *event) {
    switch (event->kind) {
    case EVENT_DROP:
        opener_open_files(&app->opener, event->paths, event->path_count);
        break;
    case EVENT_HOVER:
        app->controls.cursor[0] = event->x;
        app->controls.cursor[1] = event->y;
        break;
    case EVENT_KEY_DOWN:
    case EVENT_TEXT:
        if (app->panels.typing != TYPING_NOTHING)
            panels_type(&app->panels, &app->view, event, &app->messages);
        app->outbox.repaint = true;
        break;
    case EVENT_EXPOSED:
        app->outbox.repaint = true;
        break;
    case EVENT_CLOSE:
        app->quitting.done = true;
        break;
    default:
        if (event->kind == EVENT_COMMAND && commands_is_urgent(app, event->action))
            commands_run(app, event->action, &(Answer){0});
        else
            event_queue_push(&app->inbox.waiting, event);
    }
}

// A click selects what its press was on.
static void use_mouse(App *app, const Event *event, const Answer *answer) {
    Model *model = app->view.model;
    if (event->kind == EVENT_PRESS) app->inbox.pressed_part = answer->hit ? answer->part : NO_PART_INDEX;
    if (event->kind == EVENT_DOUBLE_CLICK) app->inbox.pressed_part = parts_first_selected(model);
    bool is_click = !app->controls.captured && controls_is_click(&app->controls, event);
    controls_mouse(&app->controls, &app->view, event, answer, &app->messages);
    if (!is_click || model_is_built_in(model) || model->is_likeness || model->scene->part_count < 2 ||
        model->scene->map.is_map)
        return;
    parts_select(model, app->inbox.pressed_part, event->shift);
    if (app->inbox.pressed_part != NO_PART_INDEX)
        parts_panel_reveal(&app->panels.parts, &app->view, typeface_cell(app->panels.text_size),
                           app->inbox.pressed_part);
    app->outbox.repaint = true;
}

static void act(App *app, const Event *event, const Answer *answer) {
    if (event->kind == EVENT_COMMAND)
        commands_run(app, event->action, answer);
    else if (event->kind == EVENT_FOCUS_LOST)
        app->controls.captured = false;
    else if (app->view.model)
        use_mouse(app, event, answer);
}

static void ask(App *app, const Event *event, Query query) {
    FrameRequest request = query_is_at_cursor(query.kind) ? view_state_plan(&app->view).passes[PASS_QUICK]
                                                          : view_state_best(&app->view);
    // The user points at the pose that is being shown, which also saves making another.
    const PassPlan *drawn = &app->refiner.plan;
    if (query_is_at_cursor(query.kind) && drawn->poser && drawn->passes[PASS_QUICK].clip == request.clip)
        request.seconds = drawn->passes[PASS_QUICK].seconds;
    app->inbox.asking = *event;
    app->inbox.asked_at = app->now;
    querier_ask(&app->inbox.querier, query, &app->view.model->poser, &request);
}

static bool take_answer(App *app) {
    Inbox *inbox = &app->inbox;
    Answer answer = {0};
    JobState state = querier_poll(&inbox->querier, app->deadline, &answer);
    if (state == JOB_SUCCEEDED) act(app, &inbox->asking, &answer);
    if (state == JOB_FAILED) messages_complain_once(&app->messages, &inbox->querier.job.error);
    snapshot_release(answer.snapshot);
    return state != JOB_RUNNING;
}

bool app_dispatch(App *app) {
    if (querier_is_busy(&app->inbox.querier)) return take_answer(app);
    if (loader_is_awaited(&app->opener.loader) && app->now - app->opener.asked_at < type_ahead_seconds)
        return false;
    Event event;
    if (!event_queue_pop(&app->inbox.waiting, &event)) return false;
    if (app->view.model && !app->controls.captured &&
        panels_use_mouse(&app->panels, &app->tools, &app->view, &event, &app->messages)) {
        app->outbox.repaint = true;
        if (event.kind != EVENT_COMMAND) return true;
    }
    Query query = {.kind = QUERY_NONE};
    if (app->view.model)
        query = event.kind == EVENT_COMMAND ? commands_query(app, &event)
                                            : controls_query(&app->controls, &app->view, &event);
    if (query.kind == QUERY_NONE)
        act(app, &event, &(Answer){0});
    else
        ask(app, &event, query);
    return true;
}
