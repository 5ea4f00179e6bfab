// All that lies over the picture and takes the mouse or the keyboard: the parts, the timeline, the legend,
// and a line for typing.
#pragma once

#include "viewer/panels/parts_panel.h"

#include "viewer/input/event.h"
#include "viewer/input/keys.h"
#include "viewer/messages.h"
#include "viewer/tools/tools.h"
#include "viewer/view_state.h"
#include "viewport/figure/widgets.h"

#include <stdbool.h>

typedef enum { TYPING_NOTHING, TYPING_SEARCH, TYPING_PLANE } Typing;
typedef enum { GRIP_NONE, GRIP_PARTS, GRIP_TIMELINE, GRIP_LEGEND } Grip;

typedef struct {
    PartsPanel parts;
    Typing typing;
    char plane[ENTRY_SIZE];
    Grip grip; // what the last press was on, which keeps its drag and its release from the camera
    int text_size;
} Panels;

// The pixels that they take at the left and at the bottom.
int panels_left(const Panels *panels, const ViewState *state);
int panels_bottom(const Panels *panels, const ViewState *state);
bool panels_cover(const Panels *panels, const ViewState *state, double x, double y);
void panels_draw(const Panels *panels, const ViewState *state, const Sheet *sheet);

// For ACTION_PARTS, ACTION_FIND and ACTION_TYPE_SECTION.
void panels_open(Panels *panels, const ViewState *state, Action action);
// Returns whether the event was theirs. It then becomes a command, if it was a press on a button.
bool panels_use_mouse(Panels *panels, Tools *tools, ViewState *state, Event *event, Messages *messages);
// For text, and for the keys that edit it.
void panels_type(Panels *panels, ViewState *state, const Event *event, Messages *messages);
