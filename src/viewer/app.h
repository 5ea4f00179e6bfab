// The viewer without its front end: events and time go in, and pictures come out.
//
// It only joins its parts, none of which knows of it. All that is here runs on the event thread, which
// neither poses nor draws, and waits for other threads only until the frame's deadline.
#pragma once

#include "viewer/drawing/refiner.h"
#include "viewer/drawing/screenshots.h"
#include "viewer/frontend.h"
#include "viewer/input/controls.h"
#include "viewer/input/event_queue.h"
#include "viewer/models/opener.h"
#include "viewer/overlay/hud.h"
#include "viewer/panels/panels.h"
#include "viewer/tools/hover.h"

// Events act in the order that they came, so those after a query wait for its answer.
typedef struct {
    EventQueue waiting;
    Querier querier;
    Event asking; // whose query that is
    double asked_at;
    uint32_t pressed_part;
} Inbox;

typedef struct {
    double asked_until; // a second press before then confirms it
    bool confirmed;     // it then waits only for screenshots
    bool done;
    int status;
} Quitting;

// What the front end has yet to be told.
typedef struct {
    char title[sizeof(ModelName) + 16];
    bool toggle_full_screen, printed, saved;
    RequestFlags flags;
    bool repaint;
    bool new_view; // is among what is to be painted
} Outbox;

typedef struct {
    double now;      // in seconds
    double deadline; // by clock_seconds()
    Inbox inbox;
    Opener opener;
    ViewState view;
    ViewState kept;    // of the user's own model, while a built-in scene is shown; otherwise without a model
    double hint_until; // the note is the first hint for as long as it ends at this time
    Controls controls;
    bool is_flying; // through the user's own model
    Tools tools;
    Panels panels;
    Hover hover;
    Refiner refiner;
    Screenshots screenshots;
    Messages messages;
    Hud hud;
    Quitting quitting;
    Outbox outbox;
} App;

// Starts to load what the settings name. What they point to must outlive the app.
App *app_create(const Settings *settings, const Display *display, double now, Error *error);
// False if a reader is stuck, so that the process must end without waiting for its threads.
bool app_destroy(App *app);

// Says which keys there are, for the mouse as it now is.
void app_hint(App *app);
// Shows the user's own model again, as it was left.
void app_return_to_model(App *app);

// One frame is these in turn.

// Until the deadline the frame may wait for an answer or a picture. What comes later is left to a later
// frame.
void app_begin_frame(App *app, const Display *display, double now, double deadline);
// Takes any number of events.
void app_receive(App *app, const Event *event);
// Acts on one of them. False if none can act yet.
bool app_dispatch(App *app);
// Returns whether there is something new to paint.
bool app_update(App *app, const Held *held, double seconds);
void app_paint(App *app, const Picture *picture);
// `now` is when the next frame could begin.
void app_end_frame(App *app, double now);

// Call this after each dispatch and update. The texts last until the next.
Requests app_take_requests(App *app);
// How many seconds may pass before the next frame, if there is no input. It is 0 while a query or a new
// picture is under way, since the frame itself then waits.
double app_idle_timeout(const App *app);
