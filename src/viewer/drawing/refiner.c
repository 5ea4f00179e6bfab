#include "viewer/drawing/refiner.h"

#include "base/clock.h"
#include "base/memory.h"

// Longer than the gaps in a slow drag of the mouse.
static const double rest_seconds = 0.12;
static const double fade_seconds = 0.25;

bool refiner_init(Refiner *refiner, int threads, Simd simd, Error *error) {
    Drawer *drawer = &refiner->drawer;
    drawer->pool = pool_create(threads);
    drawer->viewport = viewport_create(drawer->pool, simd, error);
    return drawer->viewport && job_keep_thread(&refiner->job, error);
}

void refiner_release(Refiner *refiner) {
    Drawer *drawer = &refiner->drawer;
    job_release(&refiner->job);
    snapshot_release(drawer->snapshot);
    viewport_destroy(drawer->viewport);
    pool_destroy(drawer->pool);
    framebuffer_release(&drawer->spare);
    framebuffer_release(&refiner->shown);
}

// The last snapshot is let go first, so that the next can have its memory.
static void take_snapshot(Drawer *drawer, Error *error) {
    snapshot_release(drawer->snapshot);
    if (drawer->new_model) memory_trim();
    drawer->snapshot = poser_snapshot(drawer->poser, drawer->viewport, &drawer->spare.request, error);
    drawer->poser->users--;
}

static bool draw_pass(void *context, Pool *no_pool, Progress *progress, Error *error) {
    (void)no_pool;
    Drawer *drawer = context;
    if (drawer->poser) take_snapshot(drawer, error);
    return drawer->snapshot && framebuffer_draw(&drawer->spare, drawer->viewport, drawer->snapshot,
                                                drawer->with_depth, progress, error);
}

static void start_pass(Refiner *refiner, Pass pass) {
    Drawer *drawer = &refiner->drawer;
    drawer->poser = pass == PASS_QUICK ? refiner->plan.poser : NULL;
    if (drawer->poser) drawer->poser->users++;
    // A still view has depth in any case, so that turning on a tool does not start it over.
    drawer->with_depth = refiner->plan.needs_depth || pass != PASS_QUICK;
    drawer->new_model = refiner->forgotten;
    drawer->spare.request = refiner->plan.passes[pass];
    refiner->forgotten = false;
    refiner->drawing = pass;
    refiner->fade = 0;
    job_start(&refiner->job, (JobDef){.run = draw_pass, .context = drawer});
}

static bool same_look(const PassPlan *a, const PassPlan *b) {
    return a->poser == b->poser && requests_share_look(&a->passes[PASS_LIT], &b->passes[PASS_LIT]);
}

static bool same_pictures(const PassPlan *a, const PassPlan *b) {
    return same_look(a, b) && a->edits == b->edits &&
           requests_share_view(&a->passes[PASS_QUICK], &b->passes[PASS_QUICK]);
}

// Whether the passes that have been started are those that are wanted.
static bool is_on_course(const Refiner *refiner) {
    bool has_depth = refiner->plan.needs_depth || refiner->pass != PASS_QUICK;
    return same_pictures(&refiner->plan, &refiner->wanted) && (has_depth || !refiner->wanted.needs_depth);
}

bool refiner_is_drawing_new_view(const Refiner *refiner) {
    return refiner->job.started && refiner->drawing == PASS_QUICK;
}

// A better pass gives way to any change. A quick one must not, or steady motion would never get a picture. It
// is given up only for another look, or for a view that has come to rest, and for that not twice running.
static void abandon_if_stale(Refiner *refiner, double now) {
    if (refiner->drawing != PASS_QUICK) {
        if (!is_on_course(refiner) || refiner->drawing > refiner->wanted.last_pass) job_cancel(&refiner->job);
    } else if (!same_look(&refiner->plan, &refiner->wanted)) {
        job_cancel(&refiner->job);
    } else if (!is_on_course(refiner) && now - refiner->changed_at >= rest_seconds &&
               !refiner->abandoned_last) {
        refiner->abandoned_last = true;
        job_cancel(&refiner->job);
    }
}

static void direct_job(Refiner *refiner, double now) {
    if (refiner->job.started) {
        abandon_if_stale(refiner, now);
    } else if (!is_on_course(refiner)) {
        refiner->plan = refiner->wanted;
        refiner->started_at = now;
        refiner->pass = PASS_QUICK;
        refiner->given_up = false;
        start_pass(refiner, PASS_QUICK);
    } else if (refiner_is_resting(refiner, now) && refiner->fade == 0 && !refiner_is_finished(refiner)) {
        start_pass(refiner, refiner->pass + 1);
    }
}

static void show_spare(Refiner *refiner, double now) {
    Framebuffer old = refiner->shown;
    refiner->shown = refiner->drawer.spare;
    refiner->drawer.spare = old;
    refiner->showing = SHOWN_THIS_MODEL;
    refiner->pass = refiner->drawing;
    refiner->abandoned_last = false;
    // Sharper edges can simply appear, but shadows would startle.
    refiner->fade = refiner->pass == PASS_LIT;
    refiner->fade_ends = now + fade_seconds;
}

static Drawn collect(Refiner *refiner, double now, Error *error) {
    bool quick = refiner->drawing == PASS_QUICK;
    switch (job_poll(&refiner->job)) {
    case JOB_SUCCEEDED:
        show_spare(refiner, now);
        return quick ? DRAWN_NEW_VIEW : DRAWN_BETTER;
    case JOB_FAILED:
        refiner->given_up = true;
        if (quick) refiner->showing = SHOWN_NOTHING; // the last picture would pass for this view
        *error = refiner->job.error;
        return DRAWN_FAILURE;
    case JOB_CANCELLED:
        if (quick) refiner->plan.poser = NULL;
        return DRAWN_NOTHING;
    default:
        return DRAWN_NOTHING;
    }
}

Drawn refiner_update(Refiner *refiner, const PassPlan *plan, double now, double deadline, Error *error) {
    if (!same_pictures(plan, &refiner->wanted)) refiner->changed_at = now;
    refiner->wanted = *plan;
    if (refiner->fade > 0 && is_on_course(refiner)) {
        refiner->fade = fmax((refiner->fade_ends - now) / fade_seconds, 0);
        return DRAWN_BETTER;
    }
    // It goes round a second time if a pass had to be stopped first.
    for (;;) {
        direct_job(refiner, now);
        if (refiner_is_behind(refiner)) job_wait(&refiner->job, deadline - clock_seconds());
        Drawn drawn = collect(refiner, now, error);
        if (drawn != DRAWN_NOTHING || refiner->job.started || !refiner_is_behind(refiner)) return drawn;
    }
}

void refiner_forget(Refiner *refiner) {
    job_cancel(&refiner->job);
    refiner->plan.poser = refiner->wanted.poser = NULL;
    refiner->forgotten = true;
    if (refiner->showing == SHOWN_THIS_MODEL) refiner->showing = SHOWN_OTHER_MODEL;
}

bool refiner_is_behind(const Refiner *refiner) {
    return refiner_is_drawing_new_view(refiner) || !is_on_course(refiner);
}

bool refiner_is_resting(const Refiner *refiner, double now) {
    return !refiner_is_behind(refiner) && now - refiner->changed_at >= rest_seconds;
}

bool refiner_is_finished(const Refiner *refiner) {
    return !refiner->job.started && !refiner_is_behind(refiner) && refiner->fade == 0 &&
           (refiner->given_up || refiner->pass >= refiner->wanted.last_pass);
}

const Framebuffer *refiner_shown(const Refiner *refiner) {
    return refiner->showing == SHOWN_THIS_MODEL ? &refiner->shown : NULL;
}

const Snapshot *refiner_snapshot(const Refiner *refiner) {
    return refiner->plan.poser && !refiner_is_drawing_new_view(refiner) ? refiner->drawer.snapshot : NULL;
}

bool refiner_show(const Refiner *refiner, const Picture *target) {
    if (refiner->showing == SHOWN_NOTHING) return false;
    framebuffer_copy(&refiner->shown, target);
    if (refiner->fade > 0 && framebuffer_fits(&refiner->shown, target->width, target->height))
        framebuffer_blend(&refiner->drawer.spare, refiner->fade, target);
    return true;
}
