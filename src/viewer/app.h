// The viewer without its window: events and time go in, and pictures come out. All of it runs on one thread.
//
//   app.c       the frame: jobs, the clock, and what to ask of the refiner
//   opening.c   which model is shown
//   commands.c  keys that act once
//   controls.c  the mouse, and keys and sticks that are held
//   hud.c       what the overlay says
//   marks.c     what the tools draw into the picture
#pragma once

#include "render/frame/view.h"
#include "viewer/drawing/refiner.h"
#include "viewer/input/event.h"
#include "viewer/models/loader.h"
#include "viewer/models/watch.h"
#include "viewer/overlay/frame_meter.h"
#include "viewer/overlay/overlay.h"

typedef struct {
    Vec3 points[2];
    int count;
} Ruler;

typedef struct {
    Settings settings;
    Pool *pool;
    Refiner refiner;
    OverlayFonts fonts;
    double now; // in seconds
    double text_scale;
    const KeyLayout *layout;

    ModelPaths paths; // the last that was asked for, even if it could not be opened
    Loader loader;
    double asked_at;
    Watch watch;
    Model *model; // NULL until the first has loaded

    FrameRequest shot; // as the user has changed it; its size is the window's
    bool paused;
    bool effects;      // ambient occlusion and shadows when still
    bool lit_surfaces; // whether the model has any that they could fall on
    double speed;      // a factor on the model's flying speed
    double grab_depth; // of the point that a pan holds on to
    double dragged;    // pixels since a button was pressed
    bool steering;     // in the last frame
    Ruler ruler;
    bool show_defects, show_statistics, show_help;
    bool screenshot_due; // everything stands still until the best picture is ready
    double quit_asked_until;

    FrameMeter meter;
    bool drew_new_view;     // in the last update
    Error message, problem; // a problem stays until a model opens
    double message_until;
    Overlay overlay;
    bool repaint;

    // For the window to follow. It clears the requests that it has carried out.
    char title[sizeof(ModelName) + 16];
    bool captured;
    bool toggle_full_screen;
    RequestFlags printed; // a request to print and copy, unless empty
    bool quit;
    int status;
} App;

// Starts to load what the settings name. What they point to must outlive the app.
App *app_create(const Settings *settings, double now, Error *error);
// False if a reader is stuck, so that the process must end without waiting for its threads.
bool app_destroy(App *app);

// One frame is these four in turn. The last is needed only if app_update() returns true.
void app_begin_frame(App *app, double now, int width, int height, double text_scale);
void app_handle(App *app, const Event *event);
bool app_update(App *app, const Held *held, double seconds);
void app_paint(App *app, Picture *picture);

// Input should stay queued for now: it is meant for a model that is about to appear, or would spoil a
// screenshot.
bool app_defers_input(const App *app);
// How many seconds may pass before the next update, if there is no input.
double app_idle_timeout(const App *app);

// The rest is for the files listed above.

void app_say(App *app, const char *format, ...) PRINTF_LIKE(2);
// Shows it, and reports it on stderr.
void app_complain(App *app, const Error *error);
// The shot with the quality that a still view ends at.
FrameRequest app_best_shot(const App *app);
// What a moving view is really drawn from, and its mapping to the picture.
FrameDef app_drawn_frame(const App *app);
View app_view(const App *app);
// What is shown at a point of the picture.
bool app_pick(App *app, double x, double y, Pick *pick);
bool app_is_animating(const App *app);

// Takes over the source.
void opening_request(App *app, ModelPaths *source);
void opening_drop(App *app, const char *const *paths, size_t count);
void opening_browse(App *app, int direction);
void opening_reload(App *app);
void opening_update(App *app);

void commands_run(App *app, const Event *event);
void commands_save_screenshot(App *app);

void controls_mouse(App *app, const Event *event);
void controls_hold(App *app, const Held *held, double seconds);

void hud_compose(const App *app, Overlay *overlay);

extern const Colour fault_colours[2], section_colour, ruler_colour;
bool marks_need_depth(const App *app);
// Where a point of the scene is in the picture. False if it is outside.
bool marks_place(const View *view, Vec3 point, Vec3 *at);
void marks_draw_guides(const App *app, const Picture *picture);
void marks_draw_tools(const App *app, const Picture *picture);
