#include "viewport/viewport.h"

#include "viewport/slices.h"

#include "base/clock.h"
#include "base/memory.h"
#include "geometry/pages/pager.h"
#include "render/frame/frame.h"
#include "render/guides/guides.h"

#include <assert.h>

struct Viewport {
    Pool *pool;
    Renderer *renderer;
    Slices slices;
    Scenery scenery;
    Typeface *typeface; // made for the first figure
    float *depth;       // for the guides, when the caller wants none
    size_t depth_capacity;
};

Viewport *viewport_create(Pool *pool, Simd simd, Error *error) {
    Viewport *viewport = memory_zeroed(1, sizeof *viewport);
    if (!viewport) {
        error_out_of_memory(error);
        return NULL;
    }
    viewport->pool = pool;
    viewport->renderer = renderer_create(pool, simd, error);
    if (viewport->renderer) return viewport;
    free(viewport);
    return NULL;
}

void viewport_destroy(Viewport *viewport) {
    if (!viewport) return;
    renderer_destroy(viewport->renderer);
    slices_release(&viewport->slices);
    scenery_release(&viewport->scenery);
    typeface_destroy(viewport->typeface);
    free(viewport->depth);
    free(viewport);
}

Simd viewport_simd(const Viewport *viewport) { return renderer_simd(viewport->renderer); }

const Snapshot *viewport_pose(Viewport *viewport, PreparedScene *prepared, const FrameRequest *request,
                              Error *error) {
    scene_pose(prepared->scene, request->clip, request->seconds, viewport->pool);
    return prepared_scene_snapshot(prepared, viewport->pool, error);
}

static bool provide_winding(const Viewport *viewport, const Snapshot *snapshot, const FrameDef *frame,
                            Error *error) {
    return !frame_def_is_cut(frame) ||
           snapshot_mend_winding(snapshot, viewport->pool, frame->progress, error);
}

static bool draw_figure(Viewport *viewport, const Snapshot *snapshot, const FrameRequest *request,
                        const Picture *picture, Error *error) {
    if (figure_is_empty(&request->figure)) return true;
    if (!viewport->typeface) viewport->typeface = typeface_create(error);
    if (!viewport->typeface) return false;
    typeface_set_size(viewport->typeface, figure_text_size(picture->width, picture->height));
    View view = frame_def_view(&request->frame, picture->width, picture->height, snapshot->bounds);
    figure_draw(&request->figure, &view, viewport->typeface, picture);
    return true;
}

bool viewport_draw(Viewport *viewport, const Snapshot *snapshot, const FrameRequest *request,
                   const Picture *picture, FrameStats *stats, Error *error) {
    assert(picture->width == request->width && picture->height == request->height);
    Picture target = *picture;
    if ((request->grid || request->contours > 0) && !target.depth) {
        if (!ARRAY_RESERVE(viewport->depth, viewport->depth_capacity, (size_t)target.width * target.height))
            return error_out_of_memory(error);
        target.depth = viewport->depth;
    }
    double start = clock_seconds();
    if (!provide_winding(viewport, snapshot, &request->frame, error)) return false;
    const Snapshot *sliced = slices_add(&viewport->slices, snapshot, &request->frame, viewport->pool, error);
    FrameDef frame = request->frame;
    if (!sliced || !scenery_provide(&viewport->scenery, &request->scenery, viewport->renderer, sliced,
                                    viewport->pool, &frame, error))
        return false;
    double preparing_seconds = clock_seconds() - start;
    if (!renderer_draw(viewport->renderer, sliced, &frame, &target, stats, error)) return false;
    if (stats) stats->seconds[FRAME_STEP_GEOMETRY] += preparing_seconds;

    GuidesDef guides = {.grid = request->grid,
                        .axes = request->axis,
                        .contour_step = request->contours,
                        .pool = viewport->pool,
                        .up = snapshot->up,
                        .bounds = snapshot->bounds};
    guides_draw(&guides, &request->frame, &target);
    return draw_figure(viewport, snapshot, request, &target, error);
}

Picked viewport_pick(Viewport *viewport, const Snapshot *snapshot, const FrameRequest *request, int x, int y,
                     Pick *pick, Error *error) {
    FrameDef frame = request->frame;
    frame.auto_detail = frame.ambient_occlusion = frame.shadows = false;
    if (!provide_winding(viewport, snapshot, &frame, error)) return PICK_FAILED;
    const Snapshot *sliced = slices_add(&viewport->slices, snapshot, &frame, viewport->pool, error);
    Picked picked = sliced ? renderer_pick(viewport->renderer, sliced, &frame, request->width,
                                           request->height, x, y, pick, error)
                           : PICK_FAILED;
    if (picked == PICKED_SURFACE) pick->is_cap |= pick->instance >= snapshot->instance_count;
    if (picked == PICKED_SURFACE) pick->instance = slices_owner(&viewport->slices, snapshot, pick->instance);
    if (!progress_cancelled(frame.progress)) return picked;
    error_set(error, "cancelled");
    return PICK_FAILED;
}

bool viewport_complete(Viewport *viewport, PreparedScene *prepared, const FrameRequest *request,
                       Error *error) {
    const FrameDef *frame = &request->frame;
    const Snapshot *snapshot = viewport_pose(viewport, prepared, request, error);
    bool ok =
        snapshot &&
        (!frame->auto_detail || snapshot_build_detail(snapshot, viewport->pool, frame->progress, error)) &&
        provide_winding(viewport, snapshot, frame, error);
    snapshot_release(snapshot);
    return ok;
}

// Terrain is made into clusters, and COPC is decoded, each time that a page is loaded.
static bool pages_load_quickly(const Snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->mesh_count; i++) {
        const PagedMesh *mesh = paged_mesh(snapshot->meshes[i].paged);
        const PageTree *tree = mesh && mesh->tree_count > 0 ? mesh->trees[0] : NULL;
        if (tree && (tree->shape.kind != PRIMITIVE_POINTS || tree->is_additive)) return false;
    }
    return true;
}

// Each page can then take the place of an earlier one: memory that is in the cache, and that the system need
// not hand out and clear. That outweighs loading some twice, but not going over all of them again for a
// shadow.
void viewport_expect_one_frame(Viewport *viewport, PreparedScene *prepared, const FrameRequest *request) {
    enum { BYTES_PER_THREAD = 32 << 20 };
    Error ignored; // drawing will meet it again
    const Snapshot *snapshot = viewport_pose(viewport, prepared, request, &ignored);
    size_t few = (size_t)pool_size(viewport->pool) * BYTES_PER_THREAD;
    if (snapshot && snapshot->pager && pager_limit(snapshot->pager) > few && pages_load_quickly(snapshot) &&
        !request->frame.shadows && !request->frame.ambient_occlusion && !request->scenery.ground_shadow)
        pager_set_limit(snapshot->pager, few);
    snapshot_release(snapshot);
}

bool viewport_render(Viewport *viewport, PreparedScene *prepared, const FrameRequest *request,
                     const Picture *picture, FrameStats *stats, Error *error) {
    double start = clock_seconds();
    if (!viewport_complete(viewport, prepared, request, error)) return false;
    // Another snapshot than the one just completed, if that gained detail levels.
    const Snapshot *snapshot = viewport_pose(viewport, prepared, request, error);
    double preparing_seconds = clock_seconds() - start;
    bool ok = snapshot && viewport_draw(viewport, snapshot, request, picture, stats, error);
    if (ok && stats) stats->seconds[FRAME_STEP_GEOMETRY] += preparing_seconds;
    snapshot_release(snapshot);
    return ok;
}
