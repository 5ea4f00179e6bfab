// Fast while moving, beautiful when still. A view that has changed is drawn at once in its quickest form.
// When it rests, better forms are drawn one after another on another thread, and take its place.
#pragma once

#include "geometry/prepared/prepared_scene.h"
#include "render/renderer.h"
#include "viewer/job.h"

typedef enum { PASS_QUICK, PASS_SHARP, PASS_LIT, PASS_COUNT } Pass;

// What should be on the screen.
typedef struct {
    PreparedScene *prepared;
    FrameDef passes[PASS_COUNT]; // the same view, in rising quality
    Pass last_pass;              // how far to go, for now
    int width, height;
    bool needs_depth;
} Order;

typedef struct {
    Picture picture;
    float *depth; // room for it, whether or not the picture has any
    size_t pixel_capacity, depth_capacity;
    FrameStats stats;
} Framebuffer;

// It must stay where it is.
typedef struct {
    Renderer *renderer;
    Pool *pool;
    const Snapshot *snapshot;
    Order order;       // that `shown` belongs to; without a prepared scene when nothing is shown
    uint32_t revision; // of the scene then
    Framebuffer shown;
    Framebuffer spare; // the job's target, and after that the picture that is fading out
    Pass pass;         // of `shown`
    Job job;
    bool given_up; // a better pass failed, and is not tried again for this view
    double changed_at, fade_ends;
    double fade; // the share of `spare` in what is on the screen
} Refiner;

typedef enum { PAINTED_NOTHING, PAINTED_NEW_VIEW, PAINTED_BETTER, PAINTED_FAILURE } Painted;

bool refiner_init(Refiner *refiner, Pool *pool, Simd simd, Error *error);
void refiner_release(Refiner *refiner);

// Call this every frame, with the scene posed. `now` is in seconds.
Painted refiner_update(Refiner *refiner, const Order *order, double now, Error *error);
// Instead of an update, for a view that will have changed by the next frame: nothing of it is kept, which
// saves copying it. The target is lent depth, if the order needs any.
bool refiner_draw_direct(Refiner *refiner, const Order *order, Picture *target, Error *error);
// Frees the prepared scene and the pool for other uses, within milliseconds. The next update carries on.
void refiner_interrupt(Refiner *refiner);
// Also forgets the prepared scene, so that it may be destroyed.
void refiner_forget(Refiner *refiner);

// What is shown at a point of the picture.
bool refiner_pick(Refiner *refiner, const Order *order, double x, double y, Pick *pick);

static inline bool refiner_has_picture(const Refiner *refiner) { return refiner->order.prepared; }
bool refiner_is_resting(const Refiner *refiner, double now);
// Whether further updates would change nothing.
bool refiner_is_finished(const Refiner *refiner);
// Copies what is shown into a picture of the same size, and lends it any depth. False if nothing is shown.
bool refiner_show(const Refiner *refiner, Picture *target);
