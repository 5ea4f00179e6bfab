// One frame: list the draws, draw the tiles in parallel, then any effect that needs the whole picture.
#include "render/renderer.h"

#include "base/clock.h"
#include "base/memory.h"
#include "geometry/pages/paged_walk.h"
#include "geometry/pages/pager.h"
#include "render/frame/page_choice.h"
#include "render/pipeline/outlines.h"
#include "render/pipeline/splat_pass.h"
#include "render/tile/loans.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const frame_step_names[FRAME_STEP_COUNT] = {"serial", "geometry", "visibility", "shading",
                                                        "effects"};

enum { ROWS_PER_TASK = 32 };

struct Renderer {
    Pool *pool;
    Simd simd;
    const Kernels *kernels;
    PageChoice pages;
    DrawList draws;
    OutlineRoom outlines;
    SplatPass splats;

    Ramp ramps[RAMP_COUNT];
    float *depth;         // for effects that need it when the caller does not
    uint8_t *disc_widths; // as in Frame
    bool *tiles_with_discs;
    size_t depth_capacity, disc_capacity, tile_capacity;
    Worker *workers[]; // one for each thread of the pool
};

static const Kernels *kernels_for(Simd simd) {
#if defined(__x86_64__)
    if (simd == SIMD_SSE2) return &kernels_sse2;
    if (simd == SIMD_AVX2) return &kernels_avx2;
    if (simd == SIMD_AVX512) return &kernels_avx512;
#elif defined(__aarch64__)
    if (simd == SIMD_NEON) return &kernels_neon;
#endif
    (void)simd;
    return &kernels_scalar;
}

Renderer *renderer_create(Pool *pool, Simd simd, Error *error) {
    if (!cpu_supports(simd)) {
        error_set(error, "this processor does not have %s", simd_names[simd]);
        return NULL;
    }
    Renderer *renderer = memory_zeroed(1, sizeof *renderer + (size_t)pool_size(pool) * sizeof(Worker *));
    bool complete = renderer != NULL;
    if (complete) {
        renderer->pool = pool;
        renderer->simd = simd == SIMD_AUTO ? cpu_widest_simd() : simd;
        renderer->kernels = kernels_for(renderer->simd);
        for (RampKind kind = 0; kind < RAMP_COUNT; kind++) ramp_init(&renderer->ramps[kind], kind, 0, 1);
    }
    for (int i = 0; complete && i < pool_size(pool); i++) {
        renderer->workers[i] = worker_create();
        complete = renderer->workers[i] != NULL;
    }
    if (complete) return renderer;
    renderer_destroy(renderer);
    error_out_of_memory(error);
    return NULL;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer) return;
    for (int i = 0; i < pool_size(renderer->pool); i++) worker_destroy(renderer->workers[i]);
    page_choice_release(&renderer->pages);
    draw_list_release(&renderer->draws);
    free(renderer->outlines.memory);
    splat_pass_release(&renderer->splats);
    free(renderer->depth);
    free(renderer->disc_widths);
    free(renderer->tiles_with_discs);
    free(renderer);
}

Simd renderer_simd(const Renderer *renderer) { return renderer->simd; }

// A frame in the making.
typedef struct {
    Renderer *renderer;
    Frame frame;

    FrameStats stats;
    double lap_start;
    const PixelBox *picked; // as in PageSearch
} Job;

// Counts the time since the last lap towards a step.
static double lap(Job *job, FrameStep step) {
    double now = clock_seconds(), seconds = now - job->lap_start;
    job->stats.seconds[step] += seconds;
    job->lap_start = now;
    return seconds;
}

// From here on the frame's snapshot is one that has the pages as instances.
static bool choose_pages(Job *job, Error *error) {
    enum { LEAST_LOANS = 1 << 20, MOST_LOANS = 16 << 20 };
    Renderer *renderer = job->renderer;
    Frame *frame = &job->frame;
    PageSearch search = {frame->snapshot, frame->def, &frame->view, job->picked};
    if (!page_choice_search(&renderer->pages, &search)) return error_out_of_memory(error);
    lap(job, FRAME_STEP_SERIAL);
    frame->loan_bytes = (size_t)clamp(
        (double)pager_limit(frame->snapshot->pager) / 4 / pool_size(renderer->pool), LEAST_LOANS, MOST_LOANS);
    frame->snapshot = &renderer->pages.snapshot;
    return page_choice_gather(&renderer->pages, &search, renderer->pool, error);
}

// Fails if a tile could not borrow one.
static bool return_pages(Renderer *renderer, Error *error) {
    bool ok = true;
    for (int i = 0; i < pool_size(renderer->pool); i++) {
        Loans *loans = &renderer->workers[i]->tile.loans;
        loans_return(&renderer->workers[i]->tile);
        if (loans->has_failed) *error = loans->error;
        ok &= !loans->has_failed;
        loans->has_failed = false;
    }
    page_choice_finish(&renderer->pages);
    return ok;
}

static bool prepare(Job *job, const Snapshot *snapshot, const FrameDef *def, Picture picture, Error *error) {
    Pool *pool = job->renderer->pool;
    DrawList *draws = &job->renderer->draws;
    job->lap_start = clock_seconds();
    job->frame = frame_create(snapshot, def, draws, picture);
    job->frame.ramps = job->renderer->ramps;
    lap(job, FRAME_STEP_SERIAL);

    if (snapshot->pager && !choose_pages(job, error)) return false;
    snapshot = job->frame.snapshot;
    if (!draw_list_prepare(draws, snapshot, def, &job->frame.view, pool)) return error_out_of_memory(error);
    lap(job, FRAME_STEP_GEOMETRY);
    draw_list_sort(draws, snapshot->instance_count);
    lap(job, FRAME_STEP_SERIAL);
    PixelBox box = job->picked ? *job->picked : (PixelBox){0, 0, picture.width, picture.height};
    if (!draw_list_assign_tiles(draws, &job->frame.view, pool) ||
        !splat_choose(&job->renderer->splats.choice, &job->frame, box))
        return error_out_of_memory(error);

    lap(job, FRAME_STEP_GEOMETRY);
    frame_plan(&job->frame);
    return true;
}

static void draw_tile(void *context, size_t index, int thread) {
    const Job *job = context;
    if (progress_cancelled(job->frame.def->progress)) return;
    double start = clock_seconds();
    // From the middle row outwards. The cheap tiles tend to come last, and leave no worker waiting long.
    int columns = job->frame.draws->tile_columns, turn = (int)index / columns;
    int row = job->frame.draws->tile_rows / 2 + (turn % 2 ? -(turn + 1) / 2 : turn / 2);
    Worker *worker = job->renderer->workers[thread];
    tile_place(&worker->tile, &job->frame, (int)index % columns, row);
    job->renderer->kernels->draw_tile(worker);
    worker->busy_seconds += clock_seconds() - start;
}

// Fails when out of memory.
static bool draw_tiles(Job *job) {
    Renderer *renderer = job->renderer;
    int workers = pool_size(renderer->pool);
    for (int i = 0; i < workers; i++) {
        renderer->workers[i]->tile.stats = (FrameStats){0};
        renderer->workers[i]->busy_seconds = 0;
        renderer->workers[i]->blender.out_of_memory = false;
    }
    pool_run(renderer->pool, (size_t)renderer->draws.tile_columns * renderer->draws.tile_rows, draw_tile,
             job);

    // Each tile goes through both steps, so the wall time is shared out as the workers' own time was.
    double busy = 0, visibility = 0;
    bool complete = true;
    for (int i = 0; i < workers; i++) {
        const Tile *tile = &renderer->workers[i]->tile;
        complete &= !renderer->workers[i]->blender.out_of_memory;
        busy += renderer->workers[i]->busy_seconds;
        visibility += tile->stats.seconds[FRAME_STEP_VISIBILITY];
        job->stats.clusters += tile->stats.clusters;
        job->stats.primitives += tile->stats.primitives;
    }
    double moved = lap(job, FRAME_STEP_SHADING) * (busy > 0 ? visibility / busy : 0);
    job->stats.seconds[FRAME_STEP_SHADING] -= moved;
    job->stats.seconds[FRAME_STEP_VISIBILITY] += moved;
    return complete;
}

static void light_eye_dome(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Job *job = context;
    job->renderer->kernels->eye_dome_rows(&job->frame, (int)begin, (int)end);
}

static bool provide_depth(Job *job, Error *error) {
    Renderer *renderer = job->renderer;
    Picture *picture = &job->frame.picture;
    if (picture->depth) return true;
    size_t area = (size_t)picture->width * picture->height;
    if (area > renderer->depth_capacity) {
        free(renderer->depth);
        renderer->depth = memory_aligned(area, sizeof *renderer->depth); // so that tiles can stream into it
        renderer->depth_capacity = renderer->depth ? area : 0;
    }
    if (!renderer->depth) return error_out_of_memory(error);
    picture->depth = renderer->depth;
    job->frame.needs_hits |= !job->frame.has_one_layer;
    return true;
}

static bool prepare_eye_dome(Job *job, Error *error) {
    Renderer *renderer = job->renderer;
    size_t tiles = (size_t)renderer->draws.tile_columns * renderer->draws.tile_rows;
    if (!ARRAY_RESERVE(renderer->disc_widths, renderer->disc_capacity, tiles * TILE_PIXELS) ||
        !ARRAY_RESERVE(renderer->tiles_with_discs, renderer->tile_capacity, tiles))
        return error_out_of_memory(error);
    job->frame.disc_widths = renderer->disc_widths;
    job->frame.tiles_with_discs = memset(renderer->tiles_with_discs, 0, tiles * sizeof(bool));
    return provide_depth(job, error);
}

// They were taken from a squeezed scene, and brought back as directions are. Each step tilted them the same
// way.
static void straighten_normals(const Frame *frame) {
    double squeeze = 1 + frame->def->lens.narrowing;
    Vec3 right = vec3_normalize(affine_column(&frame->view.to_scene, 0));
    for (size_t i = 0; i < (size_t)frame->picture.width * (size_t)frame->picture.height; i++) {
        Vec3 normal = vec3_from_floats(frame->picture.normals + 3 * i);
        if (vec3_length(normal) == 0) continue;
        vec3_to_floats(vec3_normalize(vec3_add_scaled(
                           normal, right, vec3_dot(normal, right) * (1 / (squeeze * squeeze) - 1))),
                       frame->picture.normals + 3 * i);
    }
}

static bool draw_frame(Renderer *renderer, const Snapshot *snapshot, const FrameDef *def,
                       const Picture *picture, FrameStats *stats, Error *error) {
    Job job = {.renderer = renderer};
    if (!prepare(&job, snapshot, def, *picture, error)) return false;
    bool eye_dome = renderer->draws.contents & HOLDS_UNLIT_CLOUD &&
                    (def->look.shading == SHADING_AUTO || def->look.shading == SHADING_PBR);
    if (eye_dome && !prepare_eye_dome(&job, error)) return false;
    bool has_splats = renderer->splats.choice.block_count > 0;
    if (has_splats && (renderer->draws.count > 0 || job.frame.needs_hits) && !provide_depth(&job, error))
        return false;
    Crew crew = {renderer->pool, renderer->kernels, renderer->workers};
    LightMap *light_map = NULL;
    if (effects_are_wanted(&job.frame)) {
        job.frame.light_map = light_map = effects_make_light_map(&crew, &job.frame);
        if (!light_map) return error_out_of_memory(error);
        lap(&job, FRAME_STEP_EFFECTS);
    }
    bool complete = draw_tiles(&job);
    light_map_destroy(light_map);
    if (complete && def->outlines && renderer->draws.contents & HOLDS_EDGES)
        complete = outlines_draw(&crew, &job.frame, &renderer->outlines);
    if (!complete) return error_out_of_memory(error);
    if (eye_dome && !progress_cancelled(def->progress))
        pool_run_ranges(renderer->pool, (size_t)picture->height, ROWS_PER_TASK, light_eye_dome, &job);
    lap(&job, FRAME_STEP_EFFECTS);
    if (has_splats && !splat_pass_draw(&renderer->splats, &crew, &job.frame, &job.stats))
        return error_out_of_memory(error);
    lap(&job, FRAME_STEP_SHADING);
    if (progress_cancelled(def->progress)) return error_set(error, "cancelled");
    if (picture->normals && def->lens.narrowing != 0) straighten_normals(&job.frame);
    if (stats) *stats = job.stats;
    return true;
}

bool renderer_draw(Renderer *renderer, const Snapshot *snapshot, const FrameDef *def, const Picture *picture,
                   FrameStats *stats, Error *error) {
    bool ok = draw_frame(renderer, snapshot, def, picture, stats, error);
    return return_pages(renderer, error) && ok;
}

// The pixel's depth is that of a section's plane if the shader has found the inside of a solid there.
static void describe_surface(const Frame *frame, const Vec3 corners[3], Pick *pick) {
    const View *view = &frame->view;
    Vec3 in_view = affine_point(&view->from_scene, pick->position);
    Vec3 sight = affine_direction(&view->to_scene,
                                  view->projection == PROJECTION_ORTHOGRAPHIC ? (Vec3){0, 0, 1} : in_view);
    Vec3 normal =
        vec3_normalize(vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0])));
    double off_face = vec3_dot(normal, vec3_sub(corners[0], pick->position)),
           slack = 0.05 * fabs(view_pixel_size(view, in_view.z));
    pick->normal = vec3_dot(normal, sight) > 0 ? vec3_scale(normal, -1) : normal;
    for (const Section *cut = frame->cuts; fabs(off_face) > slack && cut < frame->cuts + frame->cut_count;
         cut++) {
        double off_cut = vec3_dot(cut->normal, pick->position) - cut->offset;
        if (fabs(off_cut) > 0.05 * view_pixel_size(view, view->focal_distance)) continue;
        pick->is_cap = true;
        pick->normal = cut->normal;
        pick->position = vec3_add_scaled(pick->position, cut->normal, -off_cut);
    }
}

static Pick describe_pick(const Job *job, Primitive primitive, Vec3 on_ray) {
    const Frame *frame = &job->frame;
    const Draw *draw = draw_list_at(frame->draws, primitive.rank);
    const Instance *instance = &frame->snapshot->instances[draw->instance];
    const SnapshotMesh *mesh = &frame->snapshot->meshes[instance->mesh];
    int index = (int)primitive.index;
    Pick pick = {.position = on_ray, .instance = draw->instance};
    if (draw->drawn_as == PRIMITIVE_POINTS) {
        pick.position = affine_point(&instance->transform, cluster_vertex(primitive.cluster, index));
        pick.fields = values_of_vertex(mesh, primitive.cluster, index);
    } else {
        Vec3 corners[3];
        values_corners(instance, primitive.cluster, index, corners);
        if (draw->drawn_as == PRIMITIVE_TRIANGLES) describe_surface(frame, corners, &pick);
        pick.fields = values_at(frame->snapshot, draw->instance, primitive.cluster, index, on_ray);
        for (size_t i = 0; pick.is_cap && i < COUNT_OF(pick.fields.values); i++) pick.fields.values[i] = NAN;
    }
    if (mesh->page) pick.instance = job->renderer->pages.placements[mesh->page->placement].instance;
    return pick;
}

static Picked pick_in_tile(Job *job, int x, int y, Pick *pick) {
    Worker *worker = job->renderer->workers[0];
    tile_place(&worker->tile, &job->frame, x / TILE_WIDTH, y / TILE_HEIGHT);
    job->renderer->kernels->draw_tile(worker);
    int place = TILE_PLACE(x % TILE_WIDTH, y % TILE_HEIGHT);
    if (!worker->shows_anything || worker->hits.nearness[place] == NEARNESS_NONE) return PICKED_NOTHING;
    const View *view = &job->frame.view;
    *pick =
        describe_pick(job, worker->hits.primitives[place],
                      view_unproject(view, x + 0.5, y + 0.5, view_depth(view, worker->hits.nearness[place])));
    return PICKED_SURFACE;
}

// `behind` and `pick` are what the meshes gave.
static Picked pick_splat(Job *job, int x, int y, Picked behind, Pick *pick, Error *error) {
    Renderer *renderer = job->renderer;
    const View *view = &job->frame.view;
    float limit =
        behind == PICKED_SURFACE ? (float)affine_point(&view->from_scene, pick->position).z : INFINITY;
    SplatHit hit;
    if (!splat_pass_pick(&renderer->splats, &(Crew){renderer->pool, renderer->kernels, renderer->workers},
                         &job->frame, x, y, limit, &hit)) {
        error_out_of_memory(error);
        return PICK_FAILED;
    }
    if (hit.found)
        *pick =
            (Pick){.position = view_unproject(view, x + 0.5, y + 0.5, hit.depth), .instance = hit.instance};
    return hit.found ? PICKED_SURFACE : behind;
}

Picked renderer_pick(Renderer *renderer, const Snapshot *snapshot, const FrameDef *def, int width, int height,
                     int x, int y, Pick *pick, Error *error) {
    if (x < 0 || x >= width || y < 0 || y >= height) return PICKED_NOTHING;
    FrameDef centre_only = *def;
    centre_only.anti_aliased = centre_only.ambient_occlusion = centre_only.shadows = false;
    Job job = {.renderer = renderer, .picked = &(PixelBox){x, y, x + 1, y + 1}};
    Picked picked = prepare(&job, snapshot, &centre_only, (Picture){.width = width, .height = height}, error)
                        ? pick_in_tile(&job, x, y, pick)
                        : PICK_FAILED;
    if (picked != PICK_FAILED && renderer->splats.choice.block_count > 0)
        picked = pick_splat(&job, x, y, picked, pick, error);
    return return_pages(renderer, error) ? picked : PICK_FAILED;
}
