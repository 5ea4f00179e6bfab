#include "viewer/drawing/refiner.h"

#include "base/memory.h"
#include "viewer/overlay/canvas.h"

#include <string.h>

// Longer than the gaps in a slow drag of the mouse.
static const double rest_seconds = 0.12;
static const double fade_seconds = 0.25;

bool refiner_init(Refiner *refiner, Pool *pool, Simd simd, Error *error) {
    *refiner = (Refiner){.pool = pool, .renderer = renderer_create(pool, simd, error)};
    return refiner->renderer;
}

void refiner_release(Refiner *refiner) {
    refiner_forget(refiner);
    if (refiner->renderer) renderer_destroy(refiner->renderer);
    free(refiner->shown.picture.pixels);
    free(refiner->shown.depth);
    free(refiner->spare.picture.pixels);
    free(refiner->spare.depth);
}

void refiner_interrupt(Refiner *refiner) { job_stop(&refiner->job); }

void refiner_forget(Refiner *refiner) {
    refiner_interrupt(refiner);
    refiner->order.prepared = NULL;
    snapshot_release(refiner->snapshot);
    refiner->snapshot = NULL;
}

static bool same_vector(Vec3 a, Vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

// Compares what can change while a model is shown.
static bool same_frame(const FrameDef *a, const FrameDef *b) {
    return same_vector(a->camera.position, b->camera.position) &&
           same_vector(a->camera.focal_point, b->camera.focal_point) &&
           same_vector(a->camera.view_up, b->camera.view_up) &&
           a->camera.view_angle == b->camera.view_angle &&
           same_vector(a->section.normal, b->section.normal) && a->section.offset == b->section.offset &&
           a->look.engine == b->look.engine && a->look.projection == b->look.projection &&
           a->look.style == b->look.style && a->look.shading == b->look.shading;
}

static bool serves(const Refiner *refiner, const Order *order) {
    const Order *old = &refiner->order;
    bool same_light = old->passes[PASS_LIT].shadows == order->passes[PASS_LIT].shadows &&
                      old->passes[PASS_LIT].ambient_occlusion == order->passes[PASS_LIT].ambient_occlusion;
    return old->prepared == order->prepared && refiner->revision == order->prepared->scene->revision &&
           old->width == order->width && old->height == order->height &&
           same_frame(&old->passes[PASS_QUICK], &order->passes[PASS_QUICK]) && same_light &&
           (refiner->shown.picture.depth || !order->needs_depth);
}

static bool provide_rays(const Refiner *refiner, const FrameDef *frame, Error *error) {
    return !frame_casts_rays(frame) ||
           snapshot_build_rays(refiner->snapshot, refiner->pool, frame->progress, error);
}

static bool take_snapshot(Refiner *refiner, const Order *order, const FrameDef *frame, Error *error) {
    snapshot_release(refiner->snapshot);
    refiner->snapshot = prepared_scene_snapshot(order->prepared, refiner->pool, error);
    return refiner->snapshot && provide_rays(refiner, frame, error);
}

static bool draw(Refiner *refiner, Framebuffer *framebuffer, const FrameDef *frame, bool with_depth,
                 Error *error) {
    const Order *order = &refiner->order;
    size_t area = (size_t)order->width * order->height;
    if (!ARRAY_RESERVE(framebuffer->picture.pixels, framebuffer->pixel_capacity, area) ||
        (with_depth && !ARRAY_RESERVE(framebuffer->depth, framebuffer->depth_capacity, area)))
        return error_out_of_memory(error);
    framebuffer->picture = (Picture){order->width, order->height, framebuffer->picture.pixels,
                                     .depth = with_depth ? framebuffer->depth : NULL};
    return provide_rays(refiner, frame, error) &&
           renderer_draw(refiner->renderer, refiner->snapshot, frame, &framebuffer->picture,
                         &framebuffer->stats, error);
}

// Runs on the job's thread, but with the renderer's pool.
static bool draw_next_pass(void *context, Pool *no_pool, Progress *progress, Error *error) {
    (void)no_pool;
    Refiner *refiner = context;
    FrameDef frame = refiner->order.passes[refiner->pass + 1];
    frame.progress = progress;
    return draw(refiner, &refiner->spare, &frame, true, error);
}

static Painted start_over(Refiner *refiner, const Order *order, double now, Error *error) {
    refiner_interrupt(refiner);
    refiner->order = *order;
    refiner->revision = order->prepared->scene->revision;
    refiner->pass = PASS_QUICK;
    refiner->given_up = false;
    refiner->changed_at = now;
    refiner->fade = 0;
    if (take_snapshot(refiner, order, &order->passes[PASS_QUICK], error) &&
        draw(refiner, &refiner->shown, &order->passes[PASS_QUICK], order->needs_depth, error))
        return PAINTED_NEW_VIEW;
    refiner_forget(refiner);
    return PAINTED_FAILURE;
}

// Sharper edges can simply appear, but shadows would startle.
static void show_next_pass(Refiner *refiner, double now) {
    Framebuffer old = refiner->shown;
    refiner->shown = refiner->spare;
    refiner->spare = old;
    refiner->pass++;
    refiner->fade = refiner->pass == PASS_LIT;
    refiner->fade_ends = now + fade_seconds;
}

Painted refiner_update(Refiner *refiner, const Order *order, double now, Error *error) {
    if (!serves(refiner, order)) return start_over(refiner, order, now, error);
    refiner->order.last_pass = order->last_pass;
    if (refiner->fade > 0) {
        refiner->fade = fmax((refiner->fade_ends - now) / fade_seconds, 0);
        return PAINTED_BETTER;
    }
    JobState state = job_poll(&refiner->job);
    if (state == JOB_FAILED) {
        refiner->given_up = true;
        *error = refiner->job.error;
        return PAINTED_FAILURE;
    }
    if (state == JOB_SUCCEEDED) {
        show_next_pass(refiner, now);
        return PAINTED_BETTER;
    }
    if (state == JOB_IDLE && refiner_is_resting(refiner, now) && !refiner_is_finished(refiner))
        job_start(&refiner->job, (JobDef){.run = draw_next_pass, .context = refiner});
    return PAINTED_NOTHING;
}

bool refiner_draw_direct(Refiner *refiner, const Order *order, Picture *target, Error *error) {
    Framebuffer *framebuffer = &refiner->shown;
    refiner_forget(refiner);
    if (order->needs_depth &&
        !ARRAY_RESERVE(framebuffer->depth, framebuffer->depth_capacity, (size_t)order->width * order->height))
        return error_out_of_memory(error);
    target->depth = order->needs_depth ? framebuffer->depth : NULL;
    return take_snapshot(refiner, order, &order->passes[PASS_QUICK], error) &&
           renderer_draw(refiner->renderer, refiner->snapshot, &order->passes[PASS_QUICK], target,
                         &framebuffer->stats, error);
}

bool refiner_pick(Refiner *refiner, const Order *order, double x, double y, Pick *pick) {
    if (x < 0 || y < 0 || x >= order->width || y >= order->height) return false;
    refiner_interrupt(refiner);
    FrameDef frame = order->passes[PASS_QUICK];
    frame.auto_detail = false; // a measurement should be of the real surface
    return take_snapshot(refiner, order, &frame, &(Error){0}) &&
           renderer_pick(refiner->renderer, refiner->snapshot, &frame, order->width, order->height, (int)x,
                         (int)y, pick);
}

bool refiner_is_resting(const Refiner *refiner, double now) {
    return refiner_has_picture(refiner) && now - refiner->changed_at >= rest_seconds;
}

bool refiner_is_finished(const Refiner *refiner) {
    if (!refiner_has_picture(refiner) || refiner->given_up) return true;
    return refiner->pass >= refiner->order.last_pass && refiner->fade == 0;
}

bool refiner_show(const Refiner *refiner, Picture *target) {
    if (!refiner_has_picture(refiner)) return false;
    uint32_t old_share = (uint32_t)(refiner->fade * 255);
    for (int y = 0; y < target->height; y++) {
        Pixel *row = picture_row(target, y);
        memcpy(row, picture_row(&refiner->shown.picture, y), (size_t)target->width * sizeof *row);
        if (old_share == 0) continue;
        const Pixel *old = picture_row(&refiner->spare.picture, y);
        for (int x = 0, width = target->width; x < width; x++) row[x] = pixel_mix(row[x], old[x], old_share);
    }
    target->depth = refiner->shown.picture.depth;
    return true;
}
