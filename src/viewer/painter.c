#include "viewer/painter.h"

#include "base/memory.h"
#include "viewer/canvas.h"

#include <string.h>

// Longer than the gaps in a slow drag of the mouse.
static const double rest_seconds = 0.12;
static const double fade_seconds = 0.25;

bool painter_init(Painter *painter, Pool *pool, Simd simd, Error *error) {
    *painter = (Painter){.renderer = renderer_create(pool, simd, error)};
    return painter->renderer;
}

void painter_release(Painter *painter) {
    painter_forget(painter);
    if (painter->renderer) renderer_destroy(painter->renderer);
    free(painter->shown.picture.pixels);
    free(painter->shown.depth);
    free(painter->spare.picture.pixels);
    free(painter->spare.depth);
}

void painter_interrupt(Painter *painter) { job_stop(&painter->job); }

void painter_forget(Painter *painter) {
    painter_interrupt(painter);
    painter->order.stage = NULL;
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

static bool serves(const Painter *painter, const Order *order) {
    const Order *old = &painter->order;
    bool same_light = old->passes[PASS_LIT].shadows == order->passes[PASS_LIT].shadows &&
                      old->passes[PASS_LIT].ambient_occlusion == order->passes[PASS_LIT].ambient_occlusion;
    return old->stage == order->stage && painter->revision == order->stage->scene->revision &&
           old->width == order->width && old->height == order->height &&
           same_frame(&old->passes[PASS_QUICK], &order->passes[PASS_QUICK]) && same_light &&
           (painter->shown.picture.depth || !order->needs_depth);
}

static bool draw(Painter *painter, Sheet *sheet, const FrameDef *frame, bool with_depth, Error *error) {
    const Order *order = &painter->order;
    size_t area = (size_t)order->width * order->height;
    if (!ARRAY_RESERVE(sheet->picture.pixels, sheet->pixel_capacity, area) ||
        (with_depth && !ARRAY_RESERVE(sheet->depth, sheet->depth_capacity, area)))
        return error_out_of_memory(error);
    sheet->picture = (Picture){order->width, order->height, sheet->picture.pixels,
                               .depth = with_depth ? sheet->depth : NULL};
    return renderer_draw(painter->renderer, order->stage, frame, &sheet->picture, &sheet->stats, error);
}

// Runs on the job's thread, but with the renderer's pool.
static bool draw_next_pass(void *context, Pool *no_pool, Progress *progress, Error *error) {
    (void)no_pool;
    Painter *painter = context;
    FrameDef frame = painter->order.passes[painter->pass + 1];
    frame.progress = progress;
    return draw(painter, &painter->spare, &frame, true, error);
}

static Painted start_over(Painter *painter, const Order *order, double now, Error *error) {
    painter_interrupt(painter);
    painter->order = *order;
    painter->revision = order->stage->scene->revision;
    painter->pass = PASS_QUICK;
    painter->given_up = false;
    painter->changed_at = now;
    painter->fade = 0;
    if (draw(painter, &painter->shown, &order->passes[PASS_QUICK], order->needs_depth, error))
        return PAINTED_NEW_VIEW;
    painter_forget(painter);
    return PAINTED_FAILURE;
}

// Sharper edges can simply appear, but shadows would startle.
static void show_next_pass(Painter *painter, double now) {
    Sheet old = painter->shown;
    painter->shown = painter->spare;
    painter->spare = old;
    painter->pass++;
    painter->fade = painter->pass == PASS_LIT;
    painter->fade_ends = now + fade_seconds;
}

Painted painter_update(Painter *painter, const Order *order, double now, Error *error) {
    if (!serves(painter, order)) return start_over(painter, order, now, error);
    painter->order.last_pass = order->last_pass;
    if (painter->fade > 0) {
        painter->fade = fmax((painter->fade_ends - now) / fade_seconds, 0);
        return PAINTED_BETTER;
    }
    JobState state = job_poll(&painter->job);
    if (state == JOB_FAILED) {
        painter->given_up = true;
        *error = painter->job.error;
        return PAINTED_FAILURE;
    }
    if (state == JOB_SUCCEEDED) {
        show_next_pass(painter, now);
        return PAINTED_BETTER;
    }
    if (state == JOB_IDLE && painter_is_resting(painter, now) && !painter_is_finished(painter))
        job_start(&painter->job, (JobDef){.run = draw_next_pass, .context = painter});
    return PAINTED_NOTHING;
}

bool painter_draw_fleeting(Painter *painter, const Order *order, Picture *target, Error *error) {
    Sheet *sheet = &painter->shown;
    painter_forget(painter);
    if (order->needs_depth &&
        !ARRAY_RESERVE(sheet->depth, sheet->depth_capacity, (size_t)order->width * order->height))
        return error_out_of_memory(error);
    target->depth = order->needs_depth ? sheet->depth : NULL;
    return renderer_draw(painter->renderer, order->stage, &order->passes[PASS_QUICK], target, &sheet->stats,
                         error);
}

bool painter_pick(Painter *painter, const Order *order, double x, double y, Pick *pick) {
    if (x < 0 || y < 0 || x >= order->width || y >= order->height) return false;
    painter_interrupt(painter);
    FrameDef frame = order->passes[PASS_QUICK];
    frame.auto_detail = false; // a measurement should be of the real surface
    return renderer_pick(painter->renderer, order->stage, &frame, order->width, order->height, (int)x, (int)y,
                         pick);
}

bool painter_is_resting(const Painter *painter, double now) {
    return painter_has_picture(painter) && now - painter->changed_at >= rest_seconds;
}

bool painter_is_finished(const Painter *painter) {
    if (!painter_has_picture(painter) || painter->given_up) return true;
    return painter->pass >= painter->order.last_pass && painter->fade == 0;
}

bool painter_show(const Painter *painter, Picture *target) {
    if (!painter_has_picture(painter)) return false;
    uint32_t old_share = (uint32_t)(painter->fade * 255);
    for (int y = 0; y < target->height; y++) {
        Pixel *row = picture_row(target, y);
        memcpy(row, picture_row(&painter->shown.picture, y), (size_t)target->width * sizeof *row);
        if (old_share == 0) continue;
        const Pixel *old = picture_row(&painter->spare.picture, y);
        for (int x = 0, width = target->width; x < width; x++) row[x] = pixel_mix(row[x], old[x], old_share);
    }
    target->depth = painter->shown.picture.depth;
    return true;
}
