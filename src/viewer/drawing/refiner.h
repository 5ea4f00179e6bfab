// Fast while moving, beautiful when still. A view that has changed is drawn in its quickest form. When it
// rests, better forms are drawn one after another, and take its place.
//
// All of them are posed and drawn on the refiner's own thread, into the spare of two framebuffers, so the
// event thread always has the other to show. The functions here are the event thread's.
#pragma once

#include "viewer/drawing/framebuffer.h"
#include "viewer/drawing/passes.h"
#include "viewer/job.h"

// The job's while it runs.
typedef struct {
    Pool *pool;
    Viewport *viewport;
    Poser *poser; // for a quick pass; the others are drawn from the same snapshot
    const Snapshot *snapshot;
    bool with_depth;
    bool new_model;    // so the last may be freed with its snapshot
    Framebuffer spare; // between jobs, the picture that is fading out
} Drawer;

// It must stay where it is.
typedef struct {
    Job job;
    Drawer drawer;

    PassPlan wanted;     // the latest
    double changed_at;   // when that last differed from the one before
    PassPlan plan;       // of the last quick pass that was started; without a poser if it is void
    double started_at;   // that pass
    Pass drawing;        // by the job
    bool abandoned_last; // no quick pass has been finished since one was given up for a later view
    bool forgotten;      // no pass has been started since the model changed
    bool given_up;       // a pass failed, and is not tried again for this view

    Framebuffer shown;
    enum { SHOWN_NOTHING, SHOWN_OTHER_MODEL, SHOWN_THIS_MODEL } showing;
    Pass pass;
    double fade, fade_ends; // the share of the spare in what is on the screen
} Refiner;

typedef enum { DRAWN_NOTHING, DRAWN_NEW_VIEW, DRAWN_BETTER, DRAWN_FAILURE } Drawn;

// It must be released even on failure.
bool refiner_init(Refiner *refiner, int threads, Simd simd, Error *error);
void refiner_release(Refiner *refiner);

// Call this every frame. It waits for a new view's first picture until clock_seconds() reaches the deadline,
// so that a quick frame is shown as soon as if it had been drawn here, and a slow one holds nothing up.
Drawn refiner_update(Refiner *refiner, const PassPlan *plan, double now, double deadline, Error *error);
// The next plan is of another model. The last picture stays until there is a new one.
void refiner_forget(Refiner *refiner);

bool refiner_is_drawing_new_view(const Refiner *refiner);
// Whether a picture of the latest view is still to come.
bool refiner_is_behind(const Refiner *refiner);
bool refiner_is_resting(const Refiner *refiner, double now);
// Whether further updates would change nothing.
bool refiner_is_finished(const Refiner *refiner);

// The last picture of this model, and the snapshot that it shows. Either may be NULL, the snapshot also
// while the next is being taken. They last until the next update.
const Framebuffer *refiner_shown(const Refiner *refiner);
const Snapshot *refiner_snapshot(const Refiner *refiner);
// Fills the target with the last picture. False if there is none.
bool refiner_show(const Refiner *refiner, const Picture *target);
