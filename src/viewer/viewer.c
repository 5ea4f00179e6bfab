// The loop that joins the app to the window and to the clock.
#include "viewer/viewer.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/printable.h"
#include "viewer/app.h"
#include "viewer/gamepad.h"
#include "viewer/window.h"

#include <stdio.h>
#include <stdlib.h>

// After a stall, such as the machine sleeping, nothing leaps farther than this.
static const double longest_step_seconds = 1;
// Sticks send no events, so they are looked at this often.
static const double stick_poll_seconds = 0.04;

typedef struct {
    App *app;
    Window *window;
    Gamepads *gamepads;
    double last_start; // of a frame
    double deadline;   // when the next one is due
    bool was_idle;
} Loop;

static void follow_app(Loop *loop) {
    App *app = loop->app;
    window_set_title(loop->window, app->title);
    window_set_captured(loop->window, app->captured);
    if (app->toggle_full_screen) window_toggle_full_screen(loop->window);
    app->toggle_full_screen = false;
    if (*app->printed.text) {
        window_copy_text(app->printed.text);
        puts(app->printed.text);
        fflush(stdout);
        app->printed.text[0] = '\0';
    }
}

static Held take_input(Loop *loop) {
    App *app = loop->app;
    for (Event event; !app->quit && !app_defers_input(app) && window_poll(loop->window, &event);) {
        app_handle(app, &event);
        follow_app(loop);
    }
    if (app_defers_input(app)) app->quit |= window_is_closing();
    Held held = window_held(loop->window);
    held.sticks = gamepads_read(loop->gamepads);
    return held;
}

// Deadlines follow each other, so that sleeping a little too long does not lower the rate.
static void pace(Loop *loop, const WindowState *state) {
    // Where presenting waits for the display, this only guards against its not doing so.
    double period = state->paces_itself ? state->frame_seconds / 2 : state->frame_seconds,
           now = clock_seconds();
    loop->deadline = fmax((loop->was_idle ? loop->last_start : loop->deadline) + period, now - period / 2);
    thread_sleep(loop->deadline - now);
}

static void idle(const Loop *loop) {
    double patience = app_patience(loop->app);
    if (gamepads_count(loop->gamepads) > 0) patience = fmin(patience, stick_poll_seconds);
    if (app_defers_input(loop->app))
        thread_sleep(patience); // the events that are waiting would end window_wait() at once
    else
        window_wait(patience);
}

static bool run_frame(Loop *loop, Error *error) {
    App *app = loop->app;
    WindowState state = window_state(loop->window);
    double now = clock_seconds();
    // The time spent waiting for a key is not time for which it was held.
    double seconds =
        loop->was_idle ? state.frame_seconds : fmin(now - loop->last_start, longest_step_seconds);
    loop->last_start = now;

    app_begin_frame(app, now, state.width, state.height, state.text_scale);
    Held held = take_input(loop);
    if (app->quit) return true;
    if (state.hidden && !app_defers_input(app)) {
        window_wait(longest_step_seconds);
        loop->was_idle = true;
        return true;
    }
    bool changed = app_update(app, &held, seconds);
    follow_app(loop);
    if (changed) {
        Picture picture;
        if (!window_lock(loop->window, state.width, state.height, &picture, error)) return false;
        app_paint(app, &picture);
        window_present(loop->window);
        pace(loop, &state);
        if (app->drew_new_view)
            frame_meter_add(&app->meter, clock_seconds() - now, &app->painter.shown.stats, now);
    } else if (!app->quit) {
        idle(loop);
    }
    loop->was_idle = !changed;
    return true;
}

int viewer_run(const Settings *settings) {
    memory_stay_lean();
    Error error;
    Loop loop = {.window = window_open(settings->resolution[0], settings->resolution[1], &error),
                 .was_idle = true};
    if (loop.window) {
        WindowState state = window_state(loop.window);
        Settings fitted = *settings;
        fitted.resolution[0] = state.width;
        fitted.resolution[1] = state.height;
        loop.app = app_create(&fitted, clock_seconds(), &error);
    }
    bool ok = loop.app;
    if (ok) loop.gamepads = gamepads_open();
    while (ok && !loop.app->quit) ok = run_frame(&loop, &error);
    if (!ok) printable_report("", error.message);
    int status = ok ? loop.app->status : 1;

    // The window goes first, so that quitting looks instant however much there is to free.
    gamepads_close(loop.gamepads);
    window_close(loop.window);
    if (loop.app && !app_destroy(loop.app)) _Exit(status);
    return status;
}
