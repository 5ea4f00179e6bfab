// The loop that joins the app to a front end and to the clock.
#include "viewer/viewer.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/printable.h"
#include "viewer/app.h"
#include "viewer/frontend.h"
#include "viewer/input/keyboard.h"

#include <stdlib.h>

// After a stall, such as the machine sleeping, nothing leaps farther than this.
static const double longest_step_seconds = 1;

typedef struct {
    App *app;
    const Frontend *frontend;
    void *self; // the front end's
    Keyboard keyboard;
    double last_start; // of a frame
    double deadline;   // when the next one is due
    bool was_idle;
} Loop;

static void follow_app(Loop *loop) {
    App *app = loop->app;
    loop->frontend->follow(loop->self, &(Requests){app->title, app->captured, app->toggle_full_screen,
                                                   .copied = *app->printed.text ? app->printed.text : NULL});
    app->toggle_full_screen = false;
    app->printed.text[0] = '\0';
}

static Held take_input(Loop *loop) {
    App *app = loop->app;
    for (Event event; !app->quit && !app_defers_input(app) && loop->frontend->poll(loop->self, &event);) {
        if (keyboard_translate(&loop->keyboard, &event)) app_handle(app, &event);
        follow_app(loop);
    }
    Held held = keyboard_take_held(&loop->keyboard);
    held.sticks = loop->frontend->sticks(loop->self);
    return held;
}

// Deadlines follow each other, so that sleeping a little too long does not lower the rate.
static void pace(Loop *loop, double period) {
    double now = clock_seconds();
    loop->deadline = fmax((loop->was_idle ? loop->last_start : loop->deadline) + period, now - period / 2);
    thread_sleep(loop->deadline - now);
}

static void idle(const Loop *loop) {
    double timeout = app_idle_timeout(loop->app);
    if (app_defers_input(loop->app))
        thread_sleep(timeout); // the events that are waiting would end the wait at once
    else
        loop->frontend->wait(loop->self, timeout);
}

static bool run_frame(Loop *loop, Error *error) {
    App *app = loop->app;
    Display state = loop->frontend->display(loop->self);
    app->layout = state.layout;
    double now = clock_seconds();
    // The time spent waiting for a key is not time for which it was held.
    double seconds =
        loop->was_idle ? state.frame_seconds : fmin(now - loop->last_start, longest_step_seconds);
    loop->last_start = now;

    app_begin_frame(app, now, state.width, state.height, state.text_scale);
    Held held = take_input(loop);
    if (app->quit) return true;
    if (state.hidden && !app_defers_input(app)) {
        loop->frontend->wait(loop->self, longest_step_seconds);
        loop->was_idle = true;
        return true;
    }
    bool changed = app_update(app, &held, seconds);
    follow_app(loop);
    if (changed) {
        Picture picture;
        if (!loop->frontend->lock(loop->self, &picture, error)) return false;
        if (picture.width == state.width && picture.height == state.height) app_paint(app, &picture);
        loop->frontend->present(loop->self);
        pace(loop, state.frame_seconds);
        if (app->drew_new_view)
            frame_meter_add(&app->meter, clock_seconds() - now, &app->refiner.shown.stats, now);
    } else if (!app->quit) {
        idle(loop);
    }
    loop->was_idle = !changed;
    return true;
}

int viewer_run(const Settings *settings, const Frontend *frontend) {
    memory_stay_lean();
    Error error;
    Loop loop = {.frontend = frontend,
                 .self = frontend->open(settings->resolution[0], settings->resolution[1], &error),
                 .was_idle = true};
    if (loop.self) {
        Display state = frontend->display(loop.self);
        Settings fitted = *settings;
        fitted.resolution[0] = state.width;
        fitted.resolution[1] = state.height;
        loop.app = app_create(&fitted, clock_seconds(), &error);
    }
    bool ok = loop.app;
    while (ok && !loop.app->quit) ok = run_frame(&loop, &error);
    if (!ok) printable_report("", error.message);
    int status = ok ? loop.app->status : 1;

    // The window goes first, so that quitting looks instant however much there is to free.
    if (loop.self) frontend->close(loop.self);
    if (loop.app && !app_destroy(loop.app)) _Exit(status);
    return status;
}
