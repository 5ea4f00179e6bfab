#include "viewer/loop.h"

#include "base/clock.h"

// After a stall, such as the machine sleeping, nothing leaps farther than this.
static const double longest_step_seconds = 1;
// How long a frame waits for other threads. A key that just misses one frame is on the screen after at most
// two such waits and two presentations, which must fit in 50 ms.
static const double longest_wait_seconds = 0.01;

bool loop_open(Loop *loop, const Settings *settings, const Frontend *frontend, Error *error) {
    *loop = (Loop){.frontend = frontend, .was_idle = true};
    loop->self = frontend->open(settings, error);
    if (!loop->self) return false;
    Display display = frontend->display(loop->self);
    loop->app = app_create(settings, &display, clock_seconds(), error);
    return loop->app;
}

// The front end goes first, so that quitting looks instant however much there is to free.
bool loop_close(Loop *loop) {
    if (loop->self) loop->frontend->close(loop->self);
    return !loop->app || app_destroy(loop->app);
}

static void pass_requests_on(Loop *loop) {
    Requests requests = app_take_requests(loop->app);
    loop->frontend->follow(loop->self, &requests);
}

static void dispatch(Loop *loop) {
    while (app_dispatch(loop->app)) pass_requests_on(loop);
}

static Held take_input(Loop *loop) {
    for (Event event; loop->frontend->poll(loop->self, &event);) {
        bool is_typed = event.kind == EVENT_KEY_DOWN && loop->app->panels.typing != TYPING_NOTHING;
        if (!is_typed && !keyboard_translate(&loop->keyboard, &event)) continue;
        app_receive(loop->app, &event);
        dispatch(loop);
    }
    dispatch(loop);
    Held held = keyboard_take_held(&loop->keyboard);
    if (loop->frontend->sticks) held.sticks = loop->frontend->sticks(loop->self);
    return held;
}

// Each picture is due one period after the last, so that sleeping a little too long does not lower the rate.
static void pace(Loop *loop, double period) {
    double now = clock_seconds();
    loop->next_due = fmax(loop->next_due + period, now - period / 2);
    thread_sleep(loop->next_due - now);
}

static bool present(Loop *loop, Error *error) {
    Picture picture;
    if (!loop->frontend->lock(loop->self, &picture, error)) return false;
    app_paint(loop->app, &picture);
    loop->frontend->present(loop->self);
    return true;
}

bool loop_run_frame(Loop *loop, Error *error) {
    App *app = loop->app;
    Display display = loop->frontend->display(loop->self);
    double now = clock_seconds();
    // The time spent waiting for a key is not time for which it was held.
    double seconds =
        loop->was_idle ? display.frame_seconds : fmin(now - loop->last_start, longest_step_seconds);
    if (loop->was_idle) loop->next_due = now;
    loop->last_start = now;

    app_begin_frame(app, &display, now, now + longest_wait_seconds);
    Held held = take_input(loop);
    if (app->quitting.done) return true;
    bool owes_work = app->screenshots.first || app->quitting.confirmed || app->inbox.waiting.count > 0 ||
                     querier_is_busy(&app->inbox.querier);
    if (display.hidden && !owes_work) {
        loop->frontend->wait(loop->self, longest_step_seconds);
        loop->was_idle = true;
        return true;
    }
    bool changed = app_update(app, &held, seconds);
    pass_requests_on(loop);
    if (app->quitting.done) return true;
    if (changed && !present(loop, error)) return false;

    // Showing only a new overlay over a picture that is being replaced is no reason to pause.
    double timeout = app_idle_timeout(app);
    if (app->outbox.new_view || (changed && timeout > 0)) pace(loop, display.frame_seconds);
    app_end_frame(app, clock_seconds());
    loop->was_idle = !changed && timeout > 0;
    if (loop->was_idle) loop->frontend->wait(loop->self, timeout);
    return true;
}
