// The mouse, and keys and sticks that are held.
#pragma once

#include "viewer/drawing/query.h"
#include "viewer/input/event.h"
#include "viewer/messages.h"
#include "viewer/view_state.h"

typedef struct {
    bool captured;     // the mouse
    double speed;      // a factor on the model's flying speed
    double grab_depth; // of the point that a pan holds on to
    double dragged;    // pixels since a button was pressed
    double text_scale; // the display's: a finer one has more pixels to a movement of the hand
    double clearance;  // the depth of what lies ahead; 0 if that is not known
    double cursor[2];  // where the free cursor was last seen; negative before that
} Controls;

// What a mouse event needs to know, which controls_mouse() is then given.
Query controls_query(const Controls *controls, const ViewState *state, const Event *event);
void controls_mouse(Controls *controls, ViewState *state, const Event *event, const Answer *answer,
                    Messages *messages);
// Whether it is the release of the left button, after no drag.
bool controls_is_click(const Controls *controls, const Event *event);

void controls_hold(const Controls *controls, ViewState *state, const Held *held, double seconds);
