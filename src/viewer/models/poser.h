// Shares a prepared scene among threads. Posing can be slow, so the event thread never does it, nor waits for
// it: it leaves its edits here, and whichever thread next wants a snapshot applies them first.
#pragma once

#include "base/lock.h"
#include "viewport/viewport.h"

enum { POSER_MAX_STEPS = 64 };

typedef struct {
    PreparedScene *prepared; // not owned
    Lock *scene_lock;        // held while posing
    atomic_int users;        // jobs that may yet pose, for whom it must stay

    // Only the event thread writes these, so it reads them freely.
    uint32_t edits; // grows with each
    bool *hidden;   // for each part
    size_t hidden_count;

    Lock *edit_lock; // held for moments, over `hidden` and the following
    bool parts_changed;
    Steering steps[POSER_MAX_STEPS];
    size_t step_count;
} Poser;

// It must be released even on failure.
bool poser_init(Poser *poser, PreparedScene *prepared, Error *error);
void poser_release(Poser *poser);

// For the event thread.

void poser_steer(Poser *poser, Steering steering);
// Hides the part, or all the others.
void poser_hide(Poser *poser, size_t part, bool others);
void poser_show_all(Poser *poser);
// Hides what is hidden in an earlier load of the same files, if that has the same parts.
void poser_hide_like(Poser *poser, const Poser *old);

// For the others.

const Snapshot *poser_snapshot(Poser *poser, Viewport *viewport, const FrameRequest *request, Error *error);
Camera poser_named_view(Poser *poser, const FrameRequest *request, NamedView view, Pool *pool);

// The camera that the settings give for a clip, in a picture of the request's size.
Camera poser_first_view(Poser *poser, const FrameRequest *request, Settings settings, size_t clip,
                        Pool *pool);
