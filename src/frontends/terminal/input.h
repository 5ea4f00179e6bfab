// From a terminal's reports to the viewer's events.
#pragma once

#include "frontends/terminal/reports.h"

// Zeroed at first.
typedef struct {
    double scale[2]; // the picture's pixels to one of the mouse's units
    bool wants_text, has_releases;
    double x, y, pressed_at;      // of the mouse
    double held_until[KEY_COUNT]; // 0 unless its release is for us to make up
    Event queue[4];
    int queued;
} TerminalInput;

// Only when the queue is empty.
void terminal_input_take(TerminalInput *input, const Report *report, double now);
bool terminal_input_poll(TerminalInput *input, double now, Event *event);
