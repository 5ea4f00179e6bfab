// The platform: a window to put pictures in, and its keyboard and mouse.
#pragma once

#include "render/renderer.h"
#include "viewer/input.h"

typedef struct Window Window;

// Shrinks, keeping its shape, if it would not fit the screen. NULL when there is no display.
Window *window_open(int width, int height, Error *error);
void window_close(Window *window);

typedef struct {
    int width, height;    // in pixels, each at least 1
    double text_scale;    // 1 on an ordinary display, 2 where pixels are half as wide
    double frame_seconds; // the display's period
    bool hidden;          // nothing that is drawn would be seen
    bool paces_itself;    // presenting waits for the display
} WindowState;

WindowState window_state(Window *window);

// False when there are no more events for now.
bool window_poll(Window *window, Event *event);
// The keys that are down, and any that were tapped since the last call.
Held window_held(Window *window);
// Returns when an event comes, or after so many seconds.
void window_wait(double seconds);
// Looks for a request to close, and leaves all events for later.
bool window_is_closing(void);

// Lends the memory of the next picture, whose every pixel must be written before window_present().
bool window_lock(Window *window, int width, int height, Picture *picture, Error *error);
void window_present(Window *window);

// These cost nothing when there is no change.
void window_set_title(Window *window, const char *title);
void window_set_captured(Window *window, bool captured);

void window_toggle_full_screen(Window *window);
void window_copy_text(const char *text);
