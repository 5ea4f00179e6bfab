// The slider at the bottom of the window, for a simulation's steps and for any animation that is paused.
#pragma once

#include "viewer/input/event.h"
#include "viewer/view_state.h"
#include "viewport/figure/typeface.h"
#include "viewport/figure/widgets.h"

// Empty unless it is shown. `left` is what a panel takes of the window.
Box timeline_box(const ViewState *state, Cell cell, int left);
void timeline_draw(const ViewState *state, int left, const Sheet *sheet);
// For a press within its box, the drag that follows, or the wheel.
void timeline_use_mouse(ViewState *state, Cell cell, int left, const Event *event);

// Pauses, and goes on or back by a step or a frame.
void timeline_step(ViewState *state, int direction);
// Lets so many seconds of the clock pass.
void timeline_play(ViewState *state, double seconds);
