// Fast while moving, beautiful when still. A view that has changed is drawn at once in its quickest form.
// When it rests, better forms are drawn one after another on another thread, and take its place.
#pragma once

#include "render/renderer.h"
#include "viewer/job.h"

typedef enum { PASS_QUICK, PASS_SHARP, PASS_LIT, PASS_COUNT } Pass;

// What should be on the screen.
typedef struct {
    Stage *stage;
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
} Sheet;

// It must stay where it is.
typedef struct {
    Renderer *renderer;
    Order order;       // that `shown` belongs to; without a stage when nothing is shown
    uint32_t revision; // of the scene then
    Sheet shown;
    Sheet spare; // the job's target, and after that the picture that is fading out
    Pass pass;   // of `shown`
    Job job;
    bool given_up; // a better pass failed, and is not tried again for this view
    double changed_at, fade_ends;
    double fade; // the share of `spare` in what is on the screen
} Painter;

typedef enum { PAINTED_NOTHING, PAINTED_NEW_VIEW, PAINTED_BETTER, PAINTED_FAILURE } Painted;

bool painter_init(Painter *painter, Pool *pool, Simd simd, Error *error);
void painter_release(Painter *painter);

// Call this every frame, with the scene posed. `now` is in seconds.
Painted painter_update(Painter *painter, const Order *order, double now, Error *error);
// Instead of an update, for a view that will have changed by the next frame: nothing of it is kept, which
// saves copying it. The target is lent depth, if the order needs any.
bool painter_draw_fleeting(Painter *painter, const Order *order, Picture *target, Error *error);
// Frees the stage and the pool for other uses, within milliseconds. The next update carries on.
void painter_interrupt(Painter *painter);
// Also forgets the stage, so that it may be destroyed.
void painter_forget(Painter *painter);

// What is shown at a point of the picture.
bool painter_pick(Painter *painter, const Order *order, double x, double y, Pick *pick);

static inline bool painter_has_picture(const Painter *painter) { return painter->order.stage; }
bool painter_is_resting(const Painter *painter, double now);
// Whether further updates would change nothing.
bool painter_is_finished(const Painter *painter);
// Copies what is shown into a picture of the same size, and lends it any depth. False if nothing is shown.
bool painter_show(const Painter *painter, Picture *target);
