// How events reach the parts that act on them.
#include "viewer/commands.h"
#include "viewer/tools/fields.h"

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

static void act(App *app, const Event *event, const Answer *answer) {
    if (event->kind == EVENT_COMMAND)
        commands_run(app, event->action, answer);
    else if (event->kind == EVENT_FOCUS_LOST)
        app->controls.captured = false;
    else if (app->view.model)
        controls_mouse(&app->controls, &app->view, event, answer, &app->messages);
}

static void ask(App *app, const Event *event, Query query) {
    FrameRequest request = query.kind == QUERY_PICK ? view_state_plan(&app->view).passes[PASS_QUICK]
                                                    : view_state_best(&app->view);
    // The user points at the pose that is being shown, which also saves making another.
    const PassPlan *drawn = &app->refiner.plan;
    if (query.kind == QUERY_PICK && drawn->poser && drawn->passes[PASS_QUICK].clip == request.clip)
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

// A press on the legend keeps its drag and its release from the camera.
static bool use_legend(App *app, const Event *event) {
    if (event->kind == EVENT_MOTION || event->kind == EVENT_RELEASE) return app->inbox.is_on_legend;
    bool is_used = fields_use_mouse(&app->tools, &app->view, event,
                                    overlay_text_size(app->controls.text_scale), &app->messages);
    if (event->kind == EVENT_PRESS || event->kind == EVENT_DOUBLE_CLICK) app->inbox.is_on_legend = is_used;
    app->outbox.repaint |= is_used;
    return is_used;
}

bool app_dispatch(App *app) {
    if (querier_is_busy(&app->inbox.querier)) return take_answer(app);
    if (loader_is_awaited(&app->opener.loader) && app->now - app->opener.asked_at < type_ahead_seconds)
        return false;
    Event event;
    if (!event_queue_pop(&app->inbox.waiting, &event)) return false;
    if (app->view.model && !app->controls.captured && use_legend(app, &event)) return true;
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
