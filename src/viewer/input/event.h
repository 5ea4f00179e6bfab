// What the user does, in terms that every front end can give.
#pragma once

#include "viewer/input/keys.h"

typedef enum { BUTTON_NONE, BUTTON_LEFT, BUTTON_MIDDLE, BUTTON_RIGHT } Button;

typedef enum {
    EVENT_KEY_DOWN, // not repeated while the key is held
    EVENT_KEY_UP,
    EVENT_COMMAND, // what the viewer makes of a key; a front end with buttons may send it too
    EVENT_PRESS,
    EVENT_DOUBLE_CLICK, // of the left button, instead of its second press
    EVENT_RELEASE,
    EVENT_MOTION,
    EVENT_HOVER, // the free cursor has moved, with no button held
    EVENT_WHEEL,
    EVENT_DROP,
    EVENT_FOCUS_LOST,
    EVENT_EXPOSED,
    EVENT_CLOSE,
    EVENT_TEXT // only while the viewer asks for it
} EventKind;

typedef struct {
    EventKind kind;
    Action action;
    Button button; // pressed, released, or held during a motion
    bool shift;
    double x, y; // of the cursor, in the picture's pixels
    // In pixels, or counts for a captured mouse. For the wheel, dy is notches away from the user.
    double dx, dy;
    const char *const *paths; // dropped together; valid until the next event
    size_t path_count;
    Key key;
    char text[32]; // UTF-8
} Event;

// Each from -1 to 1, and exactly 0 at rest.
typedef struct {
    double right, forward;      // the first stick
    double look_right, look_up; // the second
    double rise;                // the triggers
    double roll;                // the shoulder buttons, clockwise
} Sticks;

// What is held during one frame.
typedef struct {
    bool keys[ACTION_FIRST_COMMAND];
    Sticks sticks;
} Held;
