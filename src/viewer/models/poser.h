// Shares a prepared scene among threads. Posing can be slow, so the event thread never does it, nor waits for
// it: it leaves its edits here, and whichever thread next wants a snapshot applies them first.
#pragma once

#include "base/lock.h"
#include "viewport/parts.h"
#include "viewport/viewport.h"

enum { POSER_MAX_STEPS = 64, POSER_MAX_UNDOS = 32 };

typedef struct {
    PreparedScene *prepared; // not owned
    Lock *scene_lock;        // held while posing
    atomic_int users;        // jobs that may yet pose, for whom it must stay

    // Only the event thread writes these, so it reads them freely.
    uint32_t edits;  // grows with each
    uint8_t *states; // for each part: PART_HIDDEN and the like
    size_t hidden_count, selected_count;
    uint8_t *undos[POSER_MAX_UNDOS]; // earlier states, the latest last
    size_t undo_count;

    Lock *edit_lock; // held for moments, over `states` and the following
    bool parts_changed;
    Steering steps[POSER_MAX_STEPS];
    size_t step_count;
} Poser;

// It must be released even on failure.
bool poser_init(Poser *poser, PreparedScene *prepared, Error *error);
void poser_release(Poser *poser);

// For the event thread.

void poser_steer(Poser *poser, Steering steering);
// The states may be changed between these two.
void poser_begin_edit(Poser *poser, bool may_be_undone);
void poser_end_edit(Poser *poser);
// The selection stays. False if there is nothing to undo.
bool poser_undo(Poser *poser);
// Hides what is hidden in an earlier load of the same files, if that has the same parts.
void poser_hide_like(Poser *poser, const Poser *old);

// For the others.

const Snapshot *poser_snapshot(Poser *poser, Viewport *viewport, const FrameRequest *request, Error *error);
Camera poser_named_view(Poser *poser, const FrameRequest *request, NamedView view, Pool *pool);

// The request's camera, moved to show the parts that are selected, or else all that are shown.
Camera poser_selection_view(Poser *poser, const FrameRequest *request, Pool *pool);
// The camera that the settings give for a clip, in a picture of the request's size.
Camera poser_first_view(Poser *poser, const FrameRequest *request, Settings settings, size_t clip,
                        Pool *pool);
