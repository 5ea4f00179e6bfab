// What the viewer needs of a window, a terminal or a browser: events in, and pictures and requests out.
// A front end knows nothing of what the events mean. All of its functions are called from one thread.
#pragma once

#include "render/renderer.h"
#include "viewer/input/event.h"

typedef struct Settings Settings;

// The text scale of a display whose pictures have letters, as picture.h describes them.
#define LETTERS_SCALE 0.1

typedef struct {
    int width, height;       // in pixels, each at least 1
    double text_scale;       // 1 on an ordinary display, 2 where pixels are half as wide
    double frame_seconds;    // the least time from one picture to the next
    bool hidden;             // nothing that is drawn would be seen
    const KeyLayout *layout; // lasts until the front end closes; NULL for a US keyboard
} Display;

typedef struct {
    const char *title;
    bool captured;           // the mouse is hidden, and gives only its motion
    bool toggle_full_screen; // once
    const char *copied;      // once: text for the clipboard and stdout, or NULL
    const char *saved;       // once: the path of a new screenshot, or NULL
    bool wants_text;         // as well as keys
} Requests;

typedef struct Frontend {
    // Returns the `self` of the others, or NULL. The settings' resolution is a wish.
    void *(*open)(const Settings *settings, Error *error);
    void (*close)(void *self);
    Display (*display)(void *self);

    bool (*poll)(void *self, Event *event);   // false when there are no more for now
    Sticks (*sticks)(void *self);             // may be NULL
    void (*wait)(void *self, double seconds); // returns early if there may be input

    // Lends the memory of the next picture, in a size of its own choice. Every pixel is then written.
    bool (*lock)(void *self, Picture *picture, Error *error);
    void (*present)(void *self);
    void (*follow)(void *self, const Requests *requests); // cheap when they have not changed
} Frontend;
