// What a terminal sends: keys, the mouse, and answers to questions. The forms are those of xterm's "Control
// Sequences" and of kitty's keyboard protocol.
#pragma once

#include "viewer/input/event.h"

typedef enum {
    REPORT_OTHER,
    REPORT_EVENT,   // of the mouse, whose place counts from 1, or of the focus
    REPORT_STROKE,  // a key, of which no release will come. Any text is in the event too
    REPORT_KEY,     // likewise, but the event says whether it went down or up
    REPORT_REPEAT,  // of such a key
    REPORT_CONTROL, // Ctrl with the letter in numbers[0]
    REPORT_READY,
    REPORT_ATTRIBUTES, // numbers[0]: it has sixels
    REPORT_CELL_SIZE,  // numbers: the width and the height
    REPORT_PIXEL_MOUSE,
    REPORT_KITTY_PICTURES,
    REPORT_ITERM_PICTURES,
} ReportKind;

typedef struct {
    ReportKind kind;
    Event event;
    int numbers[2];
} Report;

// Returns how many bytes the first report takes, or 0 if more must come. With `is_all`, none will.
size_t report_parse(const char *bytes, size_t size, bool is_all, Report *report);
