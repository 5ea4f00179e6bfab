// From SDL's events to the viewer's.
#pragma once

#include "base/folder.h"
#include "frontends/window/sdl.h"
#include "viewer/input/event.h"

typedef struct {
    const Sdl *sdl;
    double pixels_per_point; // SDL gives mouse positions in points
    bool wants_text;         // and so keys that repeat
    bool captured;
    KeyLayout layout;

    // As of the last event handed out. SDL's own state is that of the last event received.
    SDL_Point cursor;
    Button button;
    bool shift;
    PathList dropped;
    bool drop_complete;
} EventReader;

// SDL's video must have started.
EventReader event_reader_create(const Sdl *sdl, SDL_Point cursor);
void event_reader_release(EventReader *reader);
// False when there are no more events for now.
bool event_reader_poll(EventReader *reader, Event *event);
