// Turns keys that go down and up into commands, and into the actions that are held during a frame.
#pragma once

#include "viewer/input/event.h"

typedef struct {
    bool down[KEY_COUNT];
    bool tapped[KEY_COUNT]; // went down since the last frame
} Keyboard;

// Every event goes through here. A command's key becomes EVENT_COMMAND; false if there is nothing to pass on.
bool keyboard_translate(Keyboard *keyboard, Event *event);
// Call this once a frame. A tap between two frames is held for one.
Held keyboard_take_held(Keyboard *keyboard);
