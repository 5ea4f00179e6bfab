// Joins the app to a front end and to the clock.
#pragma once

#include "viewer/app.h"
#include "viewer/input/keyboard.h"

typedef struct {
    App *app;
    const Frontend *frontend;
    void *self; // the front end's
    Keyboard keyboard;
    double last_start; // of a frame
    double next_due;   // when the next picture may be begun
    bool was_idle;
} Loop;

// It must be closed even on failure.
bool loop_open(Loop *loop, const Settings *settings, const Frontend *frontend, Error *error);
// False if a reader is stuck: see app_destroy().
bool loop_close(Loop *loop);
// Takes input, presents what is new, and waits until there may be more to do.
bool loop_run_frame(Loop *loop, Error *error);
