// Choosing what the colours stand for, by keys and in the legend.
#pragma once

#include "viewer/input/event.h"
#include "viewer/tools/tools.h"

// Brings tools->legend up to date. The built-in scenes get one only when a field is chosen.
void fields_describe(Tools *tools, const ViewState *state);

void fields_run(Tools *tools, ViewState *state, Action action, Messages *messages);

// What ACTION_WARP, ACTION_LESS_WARP or ACTION_MORE_WARP asks for. False, with a message, if there is nothing
// to do.
bool fields_next_warp(const Model *model, Action action, const char **name, double *scale,
                      Messages *messages);

// A click switches a label off or on, or brings the nearer end of a ramp to the value there. The wheel moves
// that end, and a right click undoes it all. Returns whether the event was on the legend.
bool fields_use_mouse(Tools *tools, ViewState *state, const Event *event, int text_size, Messages *messages);
